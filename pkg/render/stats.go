package render

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
)

// Format is the form of a view's output.
type Format uint8

// The formats of [NewStats].
const (
	Table Format = iota
	JSON
	CSV
)

// NewStats returns the view of the totals.
func NewStats(w *bufio.Writer, style Style, options filters.StatsOptions, format Format, notes *Notes) View {
	return &statsView{printer{style, w}, filters.NewStats(options), options.By, format, notes}
}

type statsView struct {
	printer
	*filters.Stats
	by     filters.Grouping
	format Format
	notes  *Notes
}

func (v *statsView) Finish(filters.Verdict) {
	switch {
	case v.format == JSON:
		v.printJSON()
	case v.format == CSV:
		v.printCSV()
	case v.by == "":
		v.printSummary(v.Totals())
	case v.by == filters.ByTool:
		v.printTools()
	default:
		v.printGroups()
	}
	if n := v.Undated(); n > 0 {
		v.notes.At("", 0, plural(n, "run")+" left out: the agent gives no times to compare with --since or --until")
	}
}

func (v *statsView) printSummary(t filters.Totals) {
	summary := &table{align: "lrl"}
	add := func(name, value, more string) {
		summary.add(v.paint(faint, name), v.paint(bold, value), more)
	}
	count := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return grouped(int64(n)) + " " + what
	}
	add("Runs", grouped(int64(t.Runs)), join(" · ", pluralIfAny(t.Turns, "turn"), pluralIfAny(t.Subagents, "subagent")))
	add("Cost", totalCost(t), "")
	add("Tokens", totalTokens(t), tokenSplit(t.Tokens))
	add("Cached", percent(t.CacheShare), "")
	add("Time", totalTime(t), "")
	add("Calls", totalCalls(t), join(" · ", count(t.FailedCalls, "failed"), count(t.DeniedCalls, "denied"), count(t.SkippedCalls, "skipped")))
	add("Retries", grouped(int64(t.Retries)), pluralIfAny(t.Compactions, "compaction"))
	if t.SchemaRetries > 0 {
		add("Schema", grouped(int64(t.SchemaRetries)), "sent back for another try")
	}
	v.printTable(summary)

	if len(t.Models) > 0 {
		models := v.headed("lrrl", "Model", "Cost", "Tokens", "")
		var sizes []float64
		for _, m := range t.Models {
			models.add(cmp.Or(v.name(m.Model), unknown), money(m.CostUSD), rounded(m.Tokens.Total()), "")
			sizes = append(sizes, size(t, m.CostUSD, m.Tokens))
		}
		v.println()
		v.printWithBars(models, sizes)
	}
	v.printCaveats(t)
}

func tokenSplit(t events.Tokens) string {
	if t.Total() == 0 {
		return ""
	}
	return fmt.Sprintf("%s in · %s cache write · %s cache read · %s out", rounded(t.Input), rounded(t.CacheWrite), rounded(t.CacheRead), rounded(t.Output))
}

func percent(share *float64) string {
	if share == nil {
		return unknown
	}
	return strconv.Itoa(int(*share*100+0.5)) + "%"
}

// size is what a bar shows: the cost if every model has one, or else the tokens.
func size(all filters.Totals, cost *float64, tokens events.Tokens) float64 {
	if all.CostUSD == nil || slices.ContainsFunc(all.Models, func(m filters.ModelTotals) bool { return m.CostUSD == nil }) {
		return float64(tokens.Total())
	}
	if cost == nil {
		return 0
	}
	return *cost
}

func (v *statsView) printGroups() {
	all := v.Totals()
	heading := map[filters.Grouping]string{filters.ByRun: "Session", filters.ByModel: "Model", filters.ByDay: "Day", filters.ByProject: "Project"}
	t := v.headed("lrrrrrrl", heading[v.by], "Runs", "Cost", "Tokens", "Cached", "Calls", "Time", "")
	if v.by == filters.ByRun {
		t.align, t.rows[0][1] = "llrrrrrl", v.paint(faint, "Status")
	}
	add := func(key, second string, totals filters.Totals) {
		t.add(key, second, totalCost(totals), totalTokens(totals), percent(totals.CacheShare), totalCalls(totals), totalTime(totals), "")
	}
	var sizes []float64
	for _, g := range v.Groups() {
		if sizes = append(sizes, size(all, g.CostUSD, g.Tokens)); g.Run == nil {
			add(cmp.Or(v.name(g.Key), unknown), grouped(int64(g.Runs)), g.Totals)
			continue
		}
		_, statusInk := agentMark(g.Run.Status)
		add(cmp.Or(v.name(g.Run.Session), unknown), v.paint(statusInk, string(g.Run.Status)), g.Totals)
	}
	if v.by == filters.ByRun {
		add(v.paint(bold, "Total"), plural(all.Runs, "run"), all)
	} else {
		add(v.paint(bold, "Total"), grouped(int64(all.Runs)), all)
	}
	if v.by == filters.ByModel {
		// Calls and time belong to runs, not to models.
		for _, row := range t.rows {
			row[5], row[6] = "", ""
		}
	}
	v.printWithBars(t, sizes)
	v.printCaveats(all)
}

func (v *statsView) printTools() {
	t := v.headed("lrrrrrl", "Tool", "Calls", "Failed", "Denied", "Median", "95%", "")
	var sizes []float64
	for _, tool := range v.Tools() {
		t.add(v.name(tool.Tool), grouped(int64(tool.Calls)), grouped(int64(tool.Failures)), grouped(int64(tool.Denials)), millis(tool.MedianMS), millis(tool.P95MS), "")
		sizes = append(sizes, float64(tool.Calls))
	}
	v.printWithBars(t, sizes)
}

func (s Style) headed(align string, headings ...string) *table {
	for i, heading := range headings {
		headings[i] = s.paint(faint, heading)
	}
	return &table{align: align, rows: [][]string{headings}}
}

// printWithBars fills the last column of the rows below the heading with bars.
func (p printer) printWithBars(t *table, sizes []float64) {
	const least, most = 6, 24
	t.squeeze(0, 8, p.columns()-least-2)
	width := min(p.columns()-t.width()-2, most)
	largest := 0.0
	for _, size := range sizes {
		largest = max(largest, size)
	}
	for i, size := range sizes {
		if row := t.rows[i+1]; width >= least && largest > 0 {
			row[len(row)-1] = p.paint(cyan, bar(size/largest, width))
		}
	}
	p.printTable(t)
}

func (p printer) printCaveats(t filters.Totals) {
	for i, caveat := range caveats(t) {
		if i == 0 {
			p.println()
		}
		p.printWrapped("", "  ", faint, caveat)
	}
}

// caveats explains the marks on totals, and what they leave out.
func caveats(t filters.Totals) (lines []string) {
	if t.CostEstimated {
		lines = append(lines, "~ includes an estimate from the price table.")
	}
	if !t.Exact {
		lines = append(lines, "≥ is a lower bound: the input does not account for everything.")
	}
	if t.CostUSD == nil && t.Runs > 0 {
		lines = append(lines, "The agent reported no cost; stats --prices can estimate it.")
	} else if t.RunsWithoutCost > 0 {
		lines = append(lines, fmt.Sprintf("The cost leaves out %s of %s that reported none; stats --prices can estimate it.", plural(t.RunsWithoutCost, "run"), grouped(int64(t.Runs))))
	}
	return lines
}
