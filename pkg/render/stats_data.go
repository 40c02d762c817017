package render

import (
	"encoding/csv"
	"encoding/json"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
)

// A field is a value under its name. Numbers are kept as JSON has them.
type field struct {
	name, value string // empty if unknown
	isText      bool
}

// keyFields says which group a row is.
func (v *statsView) keyFields(g filters.Group) []field {
	text := func(name, value string) field { return field{name, v.line(value, 1000), true} }
	if r := g.Run; r != nil {
		return []field{
			{name: "run", value: g.Key}, text("session_id", r.Session), text("cli", r.Agent), text("status", string(r.Status)),
			text("model", r.Model), text("project", r.Project), text("started", timestamp(r.Started)),
			text("file", r.Source), {name: "line", value: strconv.Itoa(r.Line)},
		}
	}
	if v.by == "" {
		return nil
	}
	return []field{text(string(v.by), g.Key)}
}

func (v *statsView) groups() []filters.Group {
	if v.by == "" {
		return []filters.Group{{Totals: v.Totals()}}
	}
	return v.Groups()
}

func (v *statsView) printJSON() {
	if v.by == filters.ByTool {
		for _, tool := range v.Tools() {
			tool.Tool = v.name(tool.Tool)
			line, _ := json.Marshal(tool) // Plain fields cannot fail.
			v.println(string(line))
		}
		return
	}
	for _, g := range v.groups() {
		var o object
		for _, f := range v.keyFields(g) {
			if f.isText {
				o.text(f.name, f.value)
			} else {
				o.raw(f.name, f.value)
			}
		}
		for i := range g.Models {
			g.Models[i].Model = v.name(g.Models[i].Model)
		}
		line, _ := json.Marshal(g.Totals) // Its numbers are finite.
		if len(o.b) > 0 {
			line[0] = ','
		}
		v.println(string(o.b), string(line))
	}
}

func (v *statsView) printCSV() {
	var blank []field
	var rows [][]field
	switch v.by {
	case filters.ByTool:
		blank = v.toolFields(filters.ToolTotals{})
		for _, tool := range v.Tools() {
			rows = append(rows, v.toolFields(tool))
		}
	case filters.ByRun:
		blank = v.groupFields(filters.Group{Run: &filters.RunInfo{}})
	default:
		blank = v.groupFields(filters.Group{})
	}
	for _, g := range v.groups() {
		rows = append(rows, v.groupFields(g))
	}
	w := csv.NewWriter(v.w)
	defer w.Flush()
	record := make([]string, len(blank))
	for i, f := range blank {
		record[i] = f.name
	}
	_ = w.Write(record)
	for _, row := range rows {
		for i, f := range row {
			// A spreadsheet would run such text as a formula.
			if record[i] = f.value; f.isText && strings.IndexAny(f.value, "=+-@") == 0 {
				record[i] = "'" + f.value
			}
		}
		_ = w.Write(record)
	}
}

func (v *statsView) groupFields(g filters.Group) []field {
	t := g.Totals
	return append(v.keyFields(g),
		plainField("runs", &t.Runs), plainField("cost_usd", t.CostUSD), plainField("cost_estimated", &t.CostEstimated),
		plainField("runs_without_cost", &t.RunsWithoutCost),
		plainField("input_tokens", &t.Tokens.Input), plainField("cache_write_tokens", &t.Tokens.CacheWrite),
		plainField("cache_read_tokens", &t.Tokens.CacheRead), plainField("output_tokens", &t.Tokens.Output),
		plainField("exact", &t.Exact), plainField("cache_share", t.CacheShare), plainField("duration_ms", t.DurationMS),
		plainField("duration_exact", &t.DurationExact),
		plainField("turns", &t.Turns), plainField("tool_calls", &t.ToolCalls), plainField("tool_calls_exact", &t.ToolCallsExact),
		plainField("failed_calls", &t.FailedCalls), plainField("denied_calls", &t.DeniedCalls), plainField("skipped_calls", &t.SkippedCalls),
		plainField("subagents", &t.Subagents), plainField("retries", &t.Retries), plainField("schema_retries", &t.SchemaRetries),
		plainField("compactions", &t.Compactions))
}

func (v *statsView) toolFields(t filters.ToolTotals) []field {
	return []field{
		{"tool", v.name(t.Tool), true}, plainField("calls", &t.Calls), plainField("failures", &t.Failures), plainField("denials", &t.Denials),
		plainField("skipped", &t.Skipped), plainField("median_ms", t.MedianMS), plainField("p95_ms", t.P95MS),
	}
}

func plainField[T int | int64 | float64 | bool](name string, value *T) field {
	if value == nil {
		return field{name: name}
	}
	text, _ := json.Marshal(*value) // The numbers are finite.
	return field{name: name, value: string(text)}
}
