package data

import (
	"bufio"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewTrace returns the view of an object for each tool call. Its statuses are
// final, so some errors come only at the end of their turn.
func NewTrace(w *bufio.Writer, guard safe.Guard, filter pick.Trace) render.View {
	filter.Final = true
	return &traceView{Guard: guard, w: w, filter: filter}
}

type traceView struct {
	render.Base
	safe.Guard
	w      *bufio.Writer
	filter pick.Trace
	row    object
}

func (v *traceView) Want() render.Want {
	return render.Want{Events: v.filter.Want() | events.WantInputs}
}

func (v *traceView) Observe(u *runs.Update) {
	for _, c := range v.filter.Calls(u) {
		addCall(&v.row, v.Guard, c)
		v.row.number("run", u.Run.Number)
		v.row.text("session_id", v.Name(u.Run.Session))
		v.row.writeLine(v.w)
	}
}

func addCall(o *object, g safe.Guard, c *runs.Call) {
	var input events.JSON
	var subject, failure string
	if !g.NamesOnly {
		input = c.Input
		subject = g.Text(c.Target)
		if c.Outcome.Status != events.CallOK {
			failure = g.Excerpt(c.Outcome.Output, 2000, "")
		}
	}
	o.text("id", g.Name(c.ID))
	o.text("agent", c.Agent.Label)
	o.text("tool", g.Name(c.Tool))
	o.text("kind", string(c.Kind))
	o.value("input", input, g.Masker)
	o.text("subject", subject)
	o.text("status", string(c.Outcome.Status))
	o.numberIf("duration_ms", c.Duration.Milliseconds(), c.Timed)
	o.numberIf("exit_code", int64(c.Outcome.ExitCode), c.Outcome.ExitCode != 0)
	added, removed, counted := c.Changed()
	counted = counted && c.Outcome.Status == events.CallOK
	o.numberIf("lines_added", int64(added), counted)
	o.numberIf("lines_removed", int64(removed), counted)
	o.text("error", failure)
	o.number("line", c.Line)
}
