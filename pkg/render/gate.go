package render

import (
	"bufio"
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// A Gate is the view of the findings and the verdict.
type Gate struct {
	printer
	asJSON bool
	listed listing
	advice string // that of the finding before
}

// NewGate returns the view, which as JSON is one object at the end.
func NewGate(w *bufio.Writer, style Style, asJSON bool) *Gate {
	return &Gate{printer: printer{style, w}, asJSON: asJSON, listed: listing{}}
}

// Want implements [View].
func (g *Gate) Want() events.Want { return 0 }

// Observe implements [View].
func (g *Gate) Observe(*runs.Update) {}

// Finding shows a finding as soon as it is known.
func (g *Gate) Finding(f filters.Finding) {
	if f, shown := g.listed.admit(f); shown && !g.asJSON {
		g.printFinding(f, f.Advice != g.advice)
		g.advice = f.Advice
	}
}

// Finish implements [View].
func (g *Gate) Finish(v filters.Verdict) {
	if g.asJSON {
		g.finishJSON(v)
		return
	}
	for _, line := range g.notChecked(v) {
		g.printWrapped("", "  ", faint, line)
	}
	g.printHeadline(v)
}

func (g *Gate) finishJSON(v filters.Verdict) {
	var o object
	o.text("verdict", string(v.Outcome))
	o.flag("retryable", v.Retryable)
	o.number("failures", v.Failures)
	o.number("warnings", v.Warnings)
	o.list("findings", len(v.Findings), func(i int) {
		f := v.Findings[i]
		o.text("check", string(f.Check))
		o.text("level", string(f.Level))
		o.text("message", g.message(f))
		o.text("advice", g.line(f.Advice, maxDetail))
		o.text("session_id", g.name(f.Session))
		o.text("file", g.place(f.Source, 0))
		o.numberIf("line", int64(f.Line), f.Line > 0)
	})
	skipped := slices.DeleteFunc(slices.Clone(v.Checks), func(c filters.Check) bool { return v.NotChecked[c] == "" })
	o.list("not_checked", len(skipped), func(i int) {
		o.text("check", string(skipped[i]))
		o.text("reason", g.line(v.NotChecked[skipped[i]], maxDetail))
	})
	o.writeLine(g.w)
}
