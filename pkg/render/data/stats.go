package data

import (
	"bufio"
	"encoding/csv"
	"encoding/json"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewStatsJSON returns the view of the totals as one object, or one for each group.
// It feeds sums, and prints them at the end.
func NewStatsJSON(w *bufio.Writer, guard safe.Guard, sums *stats.Stats) render.View {
	return &statsView{Guard: guard, w: w, stats: sums, by: sums.By()}
}

// NewStatsCSV is [NewStatsJSON] as CSV with a heading.
func NewStatsCSV(w *bufio.Writer, guard safe.Guard, sums *stats.Stats) render.View {
	return &statsView{Guard: guard, w: w, stats: sums, by: sums.By(), asCSV: true}
}

type statsView struct {
	render.Base
	safe.Guard
	w     *bufio.Writer
	stats *stats.Stats
	by    []stats.Key
	asCSV bool
}

func (v *statsView) Want() render.Want      { return render.Want{Events: v.stats.Want()} }
func (v *statsView) Observe(u *runs.Update) { v.stats.Observe(u) }

func (v *statsView) Finish(filters.Verdict) {
	if v.asCSV {
		v.printCSV()
	} else {
		v.printJSON()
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

// keyFields says which group a row is. The tool is among the fields of its totals.
func (v *statsView) keyFields(g stats.Group) (fields []field) {
	if g.Run != nil {
		fields = v.runFields(g.Run)
	}
	for _, key := range v.by {
		if key == stats.ByRun || key == stats.ByTool {
			continue
		}
		value := v.textField(string(key), g.Value(key))
		// A key that a run has too, such as the model, is the group's.
		if at := slices.IndexFunc(fields, func(f field) bool { return f.name == value.name }); at >= 0 {
			fields[at] = value
		} else {
			fields = append(fields, value)
		}
	}
	return fields
}

func (v *statsView) runFields(r *stats.RunInfo) []field {
	return []field{
		plainField("run", &r.Number),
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

func (v *statsView) groups() []stats.Group {
	if len(v.by) == 0 {
		return []stats.Group{{Totals: v.stats.Totals()}}
	}
	return v.stats.Groups()
}

func (v *statsView) printJSON() {
	var o object
	for _, g := range v.groups() {
		for _, f := range v.keyFields(g) {
			if f.isText {
				o.text(f.name, f.value)
			} else {
				o.raw(f.name, f.value)
			}
		}
		o.members(v.totalsJSON(g))
		o.writeLine(v.w)
	}
}

// totalsJSON cannot fail, as all the numbers are finite.
func (v *statsView) totalsJSON(g stats.Group) (text []byte) {
	if g.Tool != nil {
		g.Tool.Tool = v.Name(g.Tool.Tool)
		text, _ = json.Marshal(g.Tool)
		return text
	}
	for i := range g.Models {
		g.Models[i].Model = v.Name(g.Models[i].Model)
	}
	text, _ = json.Marshal(g.Totals)
	return text
}

func (v *statsView) printCSV() {
	w := csv.NewWriter(v.w)
	defer w.Flush()
	var blank stats.Group
	if slices.Contains(v.by, stats.ByRun) {
		blank.Run = new(stats.RunInfo)
	}
	if slices.Contains(v.by, stats.ByTool) {
		blank.Tool = new(stats.ToolTotals)
	}
	writeHeading(w, v.groupFields(blank))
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

func (v *statsView) groupFields(g stats.Group) []field {
	if g.Tool != nil {
		return append(v.keyFields(g), v.toolFields(g.Tool)...)
	}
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

func (v *statsView) toolFields(t *stats.ToolTotals) []field {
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
