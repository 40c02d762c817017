package render

import (
	"bufio"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// NewText returns the view of what agents say, as it arrives. It is data, so
// nothing is masked. notes is told when an attempt is abandoned.
func NewText(w *bufio.Writer, style Style, filter filters.Text, notes *Notes) View {
	return &textView{printer: printer{style, w}, filter: filter, notes: notes}
}

type textView struct {
	printer
	filter  filters.Text
	notes   *Notes
	cleaner cleaner
	speaker *runs.Agent // of the block being printed
	midLine bool
}

func (v *textView) Want() events.Want      { return v.filter.Want() }
func (v *textView) Finish(filters.Verdict) {}

func (v *textView) Observe(u *runs.Update) {
	if !v.filter.Picks(u) {
		return
	}
	if u.Kind != runs.Spoke || u.Agent != v.speaker {
		v.endBlock()
	}
	if u.Kind == runs.Abandoned {
		v.notes.At(u.Event.Source, u.Event.Line, "the text above was abandoned, and does not count")
	}
	text := v.cleaner.clean(u.Text)
	if text == "" {
		return
	}
	if v.speaker == nil && u.Agent.Parent != nil {
		v.print(v.paint(agentInk(u.Agent), "["+u.Agent.Label+"]"), " ")
	}
	v.speaker, v.midLine = u.Agent, !strings.HasSuffix(text, "\n")
	if u.Thinking {
		text = v.paint(faint, text)
	}
	v.print(text)
}

func (v *textView) endBlock() {
	if v.midLine {
		v.println()
	}
	v.speaker, v.midLine, v.cleaner = nil, false, cleaner{}
}

// NewTextJSON is [NewText] with a JSON object for each piece of text, each end
// of a block, and each abandoned attempt.
func NewTextJSON(w *bufio.Writer, filter filters.Text) View { return &textJSON{w: w, filter: filter} }

type textJSON struct {
	w      *bufio.Writer
	filter filters.Text
	row    object
}

func (v *textJSON) Want() events.Want      { return v.filter.Want() }
func (v *textJSON) Finish(filters.Verdict) {}

func (v *textJSON) Observe(u *runs.Update) {
	if !v.filter.Picks(u) {
		return
	}
	kind := "text"
	switch {
	case u.Kind == runs.BlockEnded:
		kind = "end"
	case u.Kind == runs.Abandoned:
		kind = "abandoned"
	case u.Thinking:
		kind = "thinking"
	}
	v.row.text("type", kind)
	v.row.text("agent", u.Agent.Label)
	v.row.text("text", u.Text)
	v.row.writeLine(v.w)
}
