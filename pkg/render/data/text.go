package data

import (
	"bufio"

	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewText returns the view of an object for each piece of text, each end of a
// block, and each abandoned attempt. Only masker, which may be nil, hides anything.
func NewText(w *bufio.Writer, masker *safe.Masker, filter pick.Text) render.View {
	return &textView{w: w, filter: filter, streams: safe.NewStreams[*runs.Agent](masker)}
}

type textView struct {
	render.Base
	w       *bufio.Writer
	filter  pick.Text
	streams *safe.Streams[*runs.Agent]
	row     object
}

func (v *textView) Want() render.Want { return render.Want{Events: v.filter.Want()} }

func (v *textView) Observe(u *runs.Update) {
	if !v.filter.Picks(u) {
		return
	}
	if u.Kind == runs.Spoke {
		v.writePiece(u, v.streams.Next(u.Agent, u.Text))
		return
	}
	v.writePiece(u, v.streams.End(u.Agent))
	if u.Kind == runs.Abandoned {
		v.write("abandoned", u.Agent, "")
	} else {
		v.write("end", u.Agent, "")
	}
}

func (v *textView) writePiece(u *runs.Update, text string) {
	switch {
	case text == "":
	case u.Thinking:
		v.write("thinking", u.Agent, text)
	default:
		v.write("text", u.Agent, text)
	}
}

func (v *textView) write(kind string, speaker *runs.Agent, text string) {
	v.row.text("type", kind)
	v.row.text("agent", speaker.Label)
	v.row.text("text", text)
	v.row.writeLine(v.w)
}
