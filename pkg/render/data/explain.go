package data

import (
	"bufio"
	"cmp"
	"maps"
	"slices"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewExplain returns the view of an object for each run, in order. With a pair, it has
// only those two runs.
func NewExplain(w *bufio.Writer, guard safe.Guard, pair *explain.Pair) render.View {
	return &explainView{Guard: guard, w: w, pair: pair, lines: map[int][]byte{}}
}

type explainView struct {
	render.Base
	safe.Guard
	w    *bufio.Writer
	pair *explain.Pair
	// lines are kept by run until the end, as runs do not end in order.
	lines map[int][]byte
}

func (v *explainView) Want() render.Want { return render.Want{Events: explain.Want} }

func (v *explainView) Observe(u *runs.Update) {
	switch {
	case v.pair != nil && u.Kind == runs.RunEnded:
		v.pair.Add(u.Run)
	case u.Kind == runs.RunEnded:
		o := v.object(new(explain.Of(u.Run)))
		v.lines[u.Run.Number] = slices.Concat(v.lines[u.Run.Number], o.b, []byte("}\n"))
	}
}

func (v *explainView) Finish(filters.Verdict) {
	for _, number := range slices.Sorted(maps.Keys(v.lines)) {
		_, _ = v.w.Write(v.lines[number])
	}
	if v.pair == nil {
		return
	}
	a, b, ok := v.pair.Runs()
	if !ok {
		return
	}
	common := explain.Fork(a, b)
	for _, sides := range [][2]*explain.Explanation{{a, b}, {b, a}} {
		e := sides[0]
		o := v.object(e)
		o.number("against", sides[1].Run)
		o.number("common_calls", common)
		if common < len(e.Calls) {
			o.raw("parts_at", "{")
			v.addCall(o, e.Calls[common])
			o.text("status", string(e.Calls[common].Status))
			o.b = append(o.b, '}')
		} else {
			o.raw("parts_at", "null")
		}
		o.writeLine(v.w)
	}
}

func (v *explainView) object(e *explain.Explanation) *object {
	o := new(object)
	o.number("run", e.Run)
	o.text("session_id", v.Name(e.Session))
	o.text("cli", e.CLI)
	addRunTotals(o, e.Totals)
	o.text("summary", phrase.Join(" ", phrase.Diagnosis(v.Guard, e)...))
	o.list("context", len(e.Context), func(i int) {
		p := e.Context[i]
		o.numberIf("tokens", p.Tokens.Context(), true)
		o.numberIf("cache_read", p.Tokens.CacheRead, true)
		o.cost("cost_usd", p.Cost)
		o.flag("compacted", p.Compacted)
		o.flag("cache_miss", p.Missed > 0)
		o.number("line", p.Line)
	})
	o.numberIf("peak_context", e.PeakContext(), len(e.Context) > 0)
	o.list("largest_outputs", len(e.Outputs), func(i int) {
		v.addCall(o, e.Outputs[i].Call)
		o.number("bytes", e.Outputs[i].Bytes)
		o.numberIf("tokens", e.Outputs[i].Tokens, e.Outputs[i].Reply > 0)
	})
	o.list("repeats", len(e.Repeats), func(i int) {
		v.addCall(o, e.Repeats[i].Call)
		o.number("count", e.Repeats[i].Count)
		o.number("failed", e.Repeats[i].Failed)
		o.cost("cost_usd", e.Repeats[i].Cost)
	})
	o.list("subagents", len(e.Subagents), func(i int) {
		s := e.Subagents[i]
		o.text("name", s.Label)
		o.number("tool_calls", s.Calls)
		o.numberIf("tokens", s.Tokens, s.Tokens > 0)
		o.cost("cost_usd", s.Cost)
		o.millisIf("duration_ms", s.Duration, s.Duration > 0)
	})
	o.millisIf("model_ms", e.Time.Model, e.Time.Split)
	o.millisIf("tool_ms", e.Time.Tools, e.Time.Split)
	o.millisIf("subagent_ms", e.Time.Subagents, e.Time.Split)
	o.millisIf("user_ms", e.Time.User, e.Time.Split)
	o.millisIf("retry_ms", e.Time.Retries, e.Time.Retries > 0 || e.Totals.Retries == 0)
	return o
}

func (v *explainView) addCall(o *object, c explain.Call) {
	o.text("agent", cmp.Or(c.Agent, "main"))
	o.text("tool", v.Name(c.Tool))
	o.text("subject", v.UnlessNamesOnly(v.Excerpt(c.Subject, 2000, "")))
	o.number("line", c.Line)
}
