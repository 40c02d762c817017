package data

import (
	"bufio"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/listing"
	"github.com/streamq/streamq/pkg/render/safe"
)

// NewRuns returns the view of an object for each run, in order.
func NewRuns(w *bufio.Writer, guard safe.Guard) render.View {
	return &runsView{Guard: guard, w: w, Base: listing.New()}
}

type runsView struct {
	listing.Base
	safe.Guard
	w *bufio.Writer
}

func (v *runsView) Finish(filters.Verdict) {
	const width = 1000
	var o object
	for _, row := range v.Table.Rows() {
		o.number("run", row.Number)
		o.text("session_id", v.Name(row.Session))
		o.text("cli", row.Agent)
		o.text("verdict", string(row.Outcome))
		o.text("cause", string(row.Cause))
		o.text("prompt", v.Line(row.Prompt, width))
		o.text("answer", v.Detail(row.Answer, width))
		o.time("started", row.Started)
		addRunTotals(&o, row.Totals)
		o.number("files_changed", len(row.Files))
		o.text("file", v.Text(row.Source))
		o.number("line", row.Line)
		o.writeLine(v.w)
	}
}

func addRunTotals(o *object, t stats.Totals) {
	o.numberIf("duration_ms", t.Duration.Milliseconds(), t.DurationMS != nil)
	o.dollars("cost_usd", t.CostUSD)
	o.flag("cost_estimated", t.CostEstimated)
	o.flag("exact", t.Exact)
	o.numberIf("tool_calls", int64(t.ToolCalls), t.ToolCalls > 0 || t.ToolCallsExact)
}
