package data

import (
	"bufio"
	"slices"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
)

// NewGate returns the view of the verdict and its findings, as one object.
func NewGate(w *bufio.Writer, guard safe.Guard) render.View { return &gateView{Guard: guard, w: w} }

type gateView struct {
	render.Base
	safe.Guard
	w *bufio.Writer
}

// Want asks for the findings so that nothing else shows them. They are taken from the verdict.
func (v *gateView) Want() render.Want { return render.Want{Findings: true} }

func (v *gateView) Finish(verdict filters.Verdict) {
	var o object
	o.text("verdict", string(verdict.Outcome))
	o.flag("retryable", verdict.Retryable)
	o.time("retry_at", verdict.RetryAt.UTC())
	o.number("failures", verdict.Failures)
	o.number("warnings", verdict.Warnings)
	o.list("findings", len(verdict.Findings), func(i int) {
		f := verdict.Findings[i]
		o.text("check", string(f.Check))
		o.text("level", string(f.Level))
		o.text("message", phrase.Finding(v.Guard, f))
		o.text("advice", v.Line(f.Advice, phrase.MaxDetail))
		o.numberIf("run", int64(f.Run), f.Run > 0)
		o.text("session_id", v.Name(f.Session))
		o.text("file", v.Place(f.Source, 0))
		o.numberIf("line", int64(f.Line), f.Line > 0)
	})
	wasMade := func(check filters.Check) bool { return verdict.NotChecked[check] == "" }
	skipped := slices.DeleteFunc(slices.Clone(verdict.Checks), wasMade)
	o.list("not_checked", len(skipped), func(i int) {
		o.text("check", string(skipped[i]))
		o.text("reason", v.Line(verdict.NotChecked[skipped[i]], phrase.MaxDetail))
	})
	o.writeLine(v.w)
}
