package data

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewStatsJSON returns the view of the totals as one object, or one for each group.
// It feeds stats, and prints its sums at the end.
func NewStatsJSON(w *bufio.Writer, guard safe.Guard, stats *filters.Stats, by filters.Grouping) render.View {
	return &statsView{Guard: guard, w: w, stats: stats, by: by}
}

// NewStatsCSV is [NewStatsJSON] as CSV with a heading.
func NewStatsCSV(w *bufio.Writer, guard safe.Guard, stats *filters.Stats, by filters.Grouping) render.View {
	return &statsView{Guard: guard, w: w, stats: stats, by: by, asCSV: true}
}

type statsView struct {
	render.Base
	safe.Guard
	w     *bufio.Writer
	stats *filters.Stats
	by    filters.Grouping
	asCSV bool
}

func (v *statsView) Want() render.Want      { return render.Want{Events: v.stats.Want()} }
func (v *statsView) Observe(u *runs.Update) { v.stats.Observe(u) }

func (v *statsView) Finish(filters.Verdict) {
	switch {
	case v.asCSV:
		v.printCSV()
	case v.by == filters.ByTool:
		v.printToolsJSON()
	default:
		v.printGroupsJSON()
	}
}

// A field is a value under its name. Numbers are kept as JSON has them.
type field struct {
	name   string
	value  string // empty if unknown
	isText bool
}

func (v *statsView) textField(name, value string) field {
	return field{name: name, value: v.Line(value, 1000), isText: true}
}

func plainField[T int | int64 | float64 | bool](name string, value *T) field {
	if value == nil {
		return field{name: name}
	}
	text, _ := json.Marshal(*value) // The numbers are finite.
	return field{name: name, value: string(text)}
}

// keyFields says which group a row is.
func (v *statsView) keyFields(g filters.Group) []field {
	if r := g.Run; r != nil {
		return []field{
			{name: "run", value: g.Key},
			v.textField("session_id", r.Session),
			v.textField("cli", r.Agent),
			v.textField("status", string(r.Status)),
			v.textField("model", r.Model),
			v.textField("project", r.Project),
			v.textField("started", timestamp(r.Started)),
			v.textField("file", r.Source),
			plainField("line", &r.Line),
		}
	}
	if v.by == "" {
		return nil
	}
	return []field{v.textField(string(v.by), g.Key)}
}

func (v *statsView) groups() []filters.Group {
	if v.by == "" {
		return []filters.Group{{Totals: v.stats.Totals()}}
	}
	return v.stats.Groups()
}

func (v *statsView) printToolsJSON() {
	for _, tool := range v.stats.Tools() {
		tool.Tool = v.Name(tool.Tool)
		line, _ := json.Marshal(tool) // Plain fields cannot fail.
		_, _ = v.w.Write(append(line, '\n'))
	}
}

func (v *statsView) printGroupsJSON() {
	var o object
	for _, g := range v.groups() {
		for _, f := range v.keyFields(g) {
			if f.isText {
				o.text(f.name, f.value)
			} else {
				o.raw(f.name, f.value)
			}
		}
		for i := range g.Models {
			g.Models[i].Model = v.Name(g.Models[i].Model)
		}
		totals, _ := json.Marshal(g.Totals) // Its numbers are finite.
		o.members(totals)
		o.writeLine(v.w)
	}
}

func (v *statsView) printCSV() {
	w := csv.NewWriter(v.w)
	defer w.Flush()
	switch v.by {
	case filters.ByTool:
		writeHeading(w, v.toolFields(filters.ToolTotals{}))
		for _, tool := range v.stats.Tools() {
			writeRecord(w, v.toolFields(tool))
		}
		return
	case filters.ByRun:
		writeHeading(w, v.groupFields(filters.Group{Run: &filters.RunInfo{}}))
	default:
		writeHeading(w, v.groupFields(filters.Group{}))
	}
	for _, g := range v.groups() {
		writeRecord(w, v.groupFields(g))
	}
}

func writeHeading(w *csv.Writer, fields []field) {
	names := make([]string, len(fields))
	for i, f := range fields {
		names[i] = f.name
	}
	_ = w.Write(names)
}

func writeRecord(w *csv.Writer, fields []field) {
	values := make([]string, len(fields))
	for i, f := range fields {
		values[i] = f.value
		// A spreadsheet would run such text as a formula.
		if f.isText && strings.IndexAny(f.value, "=+-@") == 0 {
			values[i] = "'" + f.value
		}
	}
	_ = w.Write(values)
}

func (v *statsView) groupFields(g filters.Group) []field {
	t := g.Totals
	return append(v.keyFields(g),
		plainField("runs", &t.Runs),
		plainField("cost_usd", t.CostUSD),
		plainField("cost_estimated", &t.CostEstimated),
		plainField("runs_without_cost", &t.RunsWithoutCost),
		plainField("input_tokens", &t.Tokens.Input),
		plainField("cache_write_tokens", &t.Tokens.CacheWrite),
		plainField("cache_read_tokens", &t.Tokens.CacheRead),
		plainField("output_tokens", &t.Tokens.Output),
		plainField("exact", &t.Exact),
		plainField("cache_share", t.CacheShare),
		plainField("duration_ms", t.DurationMS),
		plainField("duration_exact", &t.DurationExact),
		plainField("turns", &t.Turns),
		plainField("tool_calls", &t.ToolCalls),
		plainField("tool_calls_exact", &t.ToolCallsExact),
		plainField("failed_calls", &t.FailedCalls),
		plainField("denied_calls", &t.DeniedCalls),
		plainField("skipped_calls", &t.SkippedCalls),
		plainField("subagents", &t.Subagents),
		plainField("retries", &t.Retries),
		plainField("schema_retries", &t.SchemaRetries),
		plainField("compactions", &t.Compactions),
	)
}

func (v *statsView) toolFields(t filters.ToolTotals) []field {
	return []field{
		v.textField("tool", t.Tool),
		plainField("calls", &t.Calls),
		plainField("failures", &t.Failures),
		plainField("denials", &t.Denials),
		plainField("skipped", &t.Skipped),
		plainField("median_ms", t.MedianMS),
		plainField("p95_ms", t.P95MS),
	}
}
