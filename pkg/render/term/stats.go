package term

import (
	"bufio"
	"cmp"
	"fmt"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewStats returns the view of the totals. It feeds stats, and prints its sums at the end.
func NewStats(w *bufio.Writer, style Style, stats *filters.Stats, by filters.Grouping) render.View {
	return &statsView{printer: printer{style, w}, stats: stats, by: by}
}

type statsView struct {
	render.Base
	printer
	stats *filters.Stats
	by    filters.Grouping
}

func (v *statsView) Want() render.Want      { return render.Want{Events: v.stats.Want()} }
func (v *statsView) Observe(u *runs.Update) { v.stats.Observe(u) }

func (v *statsView) Finish(filters.Verdict) {
	switch v.by {
	case "":
		v.printSummary(v.stats.Totals())
	case filters.ByTool:
		v.printTools()
	default:
		v.printGroups()
	}
}

func (v *statsView) printSummary(t filters.Totals) {
	summary := &table{align: "lrl"}
	add := func(name, value string, more ...string) {
		summary.add(v.paint(faint, name), v.paint(bold, value), phrase.Join(" · ", more...))
	}
	count := func(n int, what string) string {
		if n == 0 {
			return ""
		}
		return phrase.Grouped(int64(n)) + " " + what
	}
	add("Runs", phrase.Grouped(int64(t.Runs)),
		phrase.PluralIfAny(t.Turns, "turn"), phrase.PluralIfAny(t.Subagents, "subagent"))
	add("Cost", phrase.TotalCost(t))
	add("Tokens", phrase.TotalTokens(t), tokenSplit(t.Tokens))
	add("Cached", phrase.Percent(t.CacheShare))
	add("Time", phrase.TotalTime(t))
	add("Calls", phrase.TotalCalls(t),
		count(t.FailedCalls, "failed"), count(t.DeniedCalls, "denied"), count(t.SkippedCalls, "skipped"))
	add("Retries", phrase.Grouped(int64(t.Retries)), phrase.PluralIfAny(t.Compactions, "compaction"))
	if t.SchemaRetries > 0 {
		add("Schema", phrase.Grouped(int64(t.SchemaRetries)), "sent back for another try")
	}
	v.printTable(summary)

	if len(t.Models) > 0 {
		models := v.headed("lrrl", "Model", "Cost", "Tokens", "")
		var sizes []float64
		for _, m := range t.Models {
			name := cmp.Or(v.Name(m.Model), phrase.Unknown)
			models.add(name, phrase.Money(m.CostUSD), phrase.Rounded(m.Tokens.Total()), "")
			sizes = append(sizes, phrase.Weight(t, m.CostUSD, m.Tokens))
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
	return fmt.Sprintf("%s in · %s cache write · %s cache read · %s out",
		phrase.Rounded(t.Input), phrase.Rounded(t.CacheWrite), phrase.Rounded(t.CacheRead), phrase.Rounded(t.Output))
}

func (v *statsView) printGroups() {
	all := v.stats.Totals()
	heading := map[filters.Grouping]string{
		filters.ByRun: "Session", filters.ByModel: "Model", filters.ByDay: "Day", filters.ByProject: "Project",
	}
	t := v.headed("lrrrrrrl", heading[v.by], "Runs", "Cost", "Tokens", "Cached", "Calls", "Time", "")
	if v.by == filters.ByRun {
		t.align = "llrrrrrl"
		t.rows[0][1] = v.paint(faint, "Status")
	}
	add := func(key, second string, totals filters.Totals) {
		t.add(key, second, phrase.TotalCost(totals), phrase.TotalTokens(totals), phrase.Percent(totals.CacheShare),
			phrase.TotalCalls(totals), phrase.TotalTime(totals), "")
	}
	var sizes []float64
	for _, g := range v.stats.Groups() {
		sizes = append(sizes, phrase.Weight(all, g.CostUSD, g.Tokens))
		if g.Run == nil {
			add(cmp.Or(v.Name(g.Key), phrase.Unknown), phrase.Grouped(int64(g.Runs)), g.Totals)
			continue
		}
		_, statusInk := agentMark(g.Run.Status)
		add(cmp.Or(v.Name(g.Run.Session), phrase.Unknown), v.paint(statusInk, string(g.Run.Status)), g.Totals)
	}
	if v.by == filters.ByRun {
		add(v.paint(bold, "Total"), phrase.Plural(all.Runs, "run"), all)
	} else {
		add(v.paint(bold, "Total"), phrase.Grouped(int64(all.Runs)), all)
	}
	if v.by == filters.ByModel {
		// Calls and time belong to runs, not to models.
		for _, row := range t.rows {
			row[5] = ""
			row[6] = ""
		}
	}
	v.printWithBars(t, sizes)
	v.printCaveats(all)
}

func (v *statsView) printTools() {
	t := v.headed("lrrrrrl", "Tool", "Calls", "Failed", "Denied", "Median", "95%", "")
	var sizes []float64
	for _, tool := range v.stats.Tools() {
		t.add(v.Name(tool.Tool),
			phrase.Grouped(int64(tool.Calls)), phrase.Grouped(int64(tool.Failures)),
			phrase.Grouped(int64(tool.Denials)),
			phrase.Millis(tool.MedianMS), phrase.Millis(tool.P95MS), "")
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
	for i, caveat := range phrase.Caveats(t) {
		if i == 0 {
			p.println()
		}
		p.printWrapped("", "  ", faint, caveat)
	}
}

// NoteUndated adds to a view of stats, in any format, a note on the runs that
// their range of time had to leave out.
func NoteUndated(view render.View, stats *filters.Stats, notes *Notes) render.View {
	return undatedNote{view, stats, notes}
}

type undatedNote struct {
	render.View
	stats *filters.Stats
	notes *Notes
}

func (v undatedNote) Finish(verdict filters.Verdict) {
	v.View.Finish(verdict)
	if n := v.stats.Undated(); n > 0 {
		const why = "the agent gives no times to compare with --since or --until"
		v.notes.At("", 0, phrase.Plural(n, "run")+" left out: "+why)
	}
}
