package term

import (
	"bufio"
	"strings"

	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewText returns the view of what agents say, as it arrives. It is data, so only
// masker, which may be nil, hides anything. notes is told when an attempt is abandoned.
func NewText(w *bufio.Writer, style Style, masker *safe.Masker, filter pick.Text, notes *Notes) render.View {
	streams := safe.NewStreams[*runs.Agent](masker)
	return &textView{printer: printer{style, w}, streams: streams, filter: filter, notes: notes}
}

type textView struct {
	render.Base
	printer
	filter  pick.Text
	notes   *Notes
	cleaner safe.Cleaner
	streams *safe.Streams[*runs.Agent]
	speaker *runs.Agent // of the block being printed
	midLine bool
}

func (v *textView) Want() render.Want { return render.Want{Events: v.filter.Want()} }

func (v *textView) Observe(u *runs.Update) {
	if !v.filter.Picks(u) {
		return
	}
	if u.Kind == runs.Spoke {
		v.show(u, v.streams.Next(u.Agent, v.cleaner.Clean(u.Text)))
		return
	}
	v.show(u, v.streams.End(u.Agent))
	v.endBlock()
	v.cleaner = safe.Cleaner{}
	if u.Kind == runs.Abandoned {
		v.notes.At(u.Event.Source, u.Event.Line, "the text above was abandoned, and does not count")
	}
}

func (v *textView) show(u *runs.Update, text string) {
	if text == "" {
		return
	}
	if u.Agent != v.speaker {
		v.endBlock()
		if u.Agent.Parent != nil {
			v.print(v.paint(agentInk(u.Agent), "["+u.Agent.Label+"]"), " ")
		}
	}
	v.speaker = u.Agent
	v.midLine = !strings.HasSuffix(text, "\n")
	if u.Thinking {
		text = v.paint(faint, text)
	}
	v.print(text)
}

func (v *textView) endBlock() {
	if v.midLine {
		v.println()
	}
	v.speaker = nil
	v.midLine = false
}
