package data

import (
	"bufio"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/runs"
)

// NewText returns the view of an object for each piece of text, each end
// of a block, and each abandoned attempt.
func NewText(w *bufio.Writer, filter filters.Text) render.View {
	return &textView{w: w, filter: filter}
}

type textView struct {
	render.Base
	w      *bufio.Writer
	filter filters.Text
	row    object
}

func (v *textView) Want() render.Want { return render.Want{Events: v.filter.Want()} }

func (v *textView) Observe(u *runs.Update) {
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
