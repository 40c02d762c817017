package render

import (
	"bufio"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// NewTrace returns the view of one line for each tool call.
func NewTrace(w *bufio.Writer, style Style, filter filters.Trace) View {
	return &traceView{printer: printer{style, w}, filter: filter}
}

type traceView struct {
	printer
	filter filters.Trace
	line   []byte
}

func (v *traceView) Want() events.Want      { return v.filter.Want() }
func (v *traceView) Finish(filters.Verdict) {}

func (v *traceView) Observe(u *runs.Update) {
	for _, c := range v.filter.Calls(u) {
		st := v.callStep(u.Run, c)
		if c.Outcome.Status == events.CallError && c.Outcome.ExitCode == 0 {
			st.reason = c.Outcome.Output
		}
		v.line = append(v.appendStep(v.line[:0], st, v.columns()), '\n')
		_, _ = v.w.Write(v.line)
	}
}

// NewTraceJSON is [NewTrace] with a JSON object on each line. Its statuses are
// final, so some errors come only at the end of their turn.
func NewTraceJSON(w *bufio.Writer, style Style, filter filters.Trace) View {
	filter.Final = true
	return &traceJSON{printer: printer{style, w}, filter: filter}
}

type traceJSON struct {
	printer
	filter filters.Trace
	row    object
}

func (v *traceJSON) Want() events.Want      { return v.filter.Want() | events.WantInputs }
func (v *traceJSON) Finish(filters.Verdict) {}

func (v *traceJSON) Observe(u *runs.Update) {
	for _, c := range v.filter.Calls(u) {
		v.addCall(&v.row, c)
		v.row.text("session_id", v.name(u.Run.Session))
		v.row.writeLine(v.w)
	}
}

func (s Style) addCall(o *object, c *runs.Call) {
	var input events.JSON
	var subject, failure string
	if !s.NamesOnly {
		input, subject = c.Input, s.text(c.Target)
		if c.Outcome.Status != events.CallOK {
			failure = clipText(s.text(c.Outcome.Output), 2000)
		}
	}
	o.text("id", s.name(c.ID))
	o.text("agent", c.Agent.Label)
	o.text("tool", s.name(c.Tool))
	o.text("kind", string(c.Kind))
	o.value("input", input, s.Masker)
	o.text("subject", subject)
	o.text("status", string(c.Outcome.Status))
	o.numberIf("duration_ms", c.Duration.Milliseconds(), c.Timed)
	o.numberIf("exit_code", int64(c.Outcome.ExitCode), c.Outcome.ExitCode != 0)
	change := c.Changed()
	change.Known = change.Known && c.Outcome.Status == events.CallOK
	o.numberIf("lines_added", int64(change.Added), change.Known)
	o.numberIf("lines_removed", int64(change.Removed), change.Known)
	o.text("error", failure)
	o.number("line", c.Line)
}
