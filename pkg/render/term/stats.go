package term

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewStats returns the view of the totals. It feeds sums, and prints them at the end.
func NewStats(w *bufio.Writer, style Style, sums *stats.Stats) render.View {
	return &statsView{printer: printer{style, w}, stats: sums, by: sums.By()}
}

type statsView struct {
	render.Base
	printer
	stats *stats.Stats
	by    []stats.Key
}

func (v *statsView) Want() render.Want      { return render.Want{Events: v.stats.Want()} }
func (v *statsView) Observe(u *runs.Update) { v.stats.Observe(u) }

func (v *statsView) Finish(filters.Verdict) {
	switch {
	case len(v.by) == 0:
		v.printSummary(v.stats.Totals())
	case slices.Contains(v.by, stats.ByTool):
		v.printTools()
	default:
		v.printGroups()
	}
}

func (v *statsView) printSummary(t stats.Totals) {
	summary := &table{align: "lrl"}
	add := func(name, value string, more ...string) {
		summary.add(v.paint(faint, name), v.paint(bold, value), phrase.Join(" · ", more...))
	}
	add("Runs", phrase.Grouped(int64(t.Runs)),
		phrase.PluralIfAny(t.Turns, "turn"), phrase.PluralIfAny(t.Subagents, "subagent"))
	add("Cost", phrase.TotalCost(t))
	add("Tokens", phrase.TotalTokens(t), tokenSplit(t.Tokens))
	add("Cached", phrase.Percent(t.CacheShare))
	add("Time", phrase.TotalTime(t))
	add("Calls", phrase.TotalCalls(t),
		phrase.CountIfAny(t.FailedCalls, "failed"),
		phrase.CountIfAny(t.DeniedCalls, "denied"),
		phrase.CountIfAny(t.SkippedCalls, "skipped"))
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
			models.add(name, phrase.ModelCost(m), phrase.Rounded(m.Tokens.Total()), "")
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

// keyHeadings returns the headings of the columns that say which group a row is.
func (v *statsView) keyHeadings() (headings []string) {
	for _, key := range v.by {
		switch key {
		case stats.ByRun:
			headings = append(headings, "Run", "Session", "Status")
		case stats.ByCLI:
			headings = append(headings, "Agent")
		default:
			headings = append(headings, strings.ToUpper(string(key[:1]))+string(key[1:]))
		}
	}
	return headings
}

func (v *statsView) keyCells(g stats.Group) (row []string) {
	for _, key := range v.by {
		if key != stats.ByRun {
			row = append(row, cmp.Or(v.Name(g.Value(key)), phrase.Unknown))
			continue
		}
		// The start of an id is enough for --run.
		const shown = 8
		session := []rune(cmp.Or(v.Name(g.Run.Session), phrase.Unknown))
		_, statusInk := agentMark(g.Run.Status)
		status := v.paint(statusInk, string(g.Run.Status))
		row = append(row, strconv.Itoa(g.Run.Number), string(session[:min(len(session), shown)]), status)
	}
	return row
}

// keyedTable returns a table with the columns of the keys, those of some figures, and one for bars.
func (v *statsView) keyedTable(figures ...string) *table {
	keys := v.keyHeadings()
	align := strings.Repeat("l", len(keys)) + strings.Repeat("r", len(figures)) + "l"
	return v.headed(align, slices.Concat(keys, figures, []string{""})...)
}

func (v *statsView) printGroups() {
	// A run is always one, and calls and time belong to runs, not to models.
	withRuns, withWork := !slices.Contains(v.by, stats.ByRun), !slices.Contains(v.by, stats.ByModel)
	choose := func(figures ...string) []string {
		if !withWork {
			figures = figures[:len(figures)-2]
		}
		if !withRuns {
			figures = figures[1:]
		}
		return figures
	}
	t := v.keyedTable(choose("Runs", "Cost", "Tokens", "Cached", "Calls", "Time")...)
	add := func(keys []string, of stats.Totals) {
		figures := choose(phrase.Grouped(int64(of.Runs)), phrase.TotalCost(of), phrase.TotalTokens(of),
			phrase.Percent(of.CacheShare), phrase.TotalCalls(of), phrase.TotalTime(of))
		t.add(slices.Concat(keys, figures, []string{""})...)
	}
	all := v.stats.Totals()
	var sizes []float64
	for _, g := range v.stats.Groups() {
		add(v.keyCells(g), g.Totals)
		sizes = append(sizes, phrase.Weight(all, g.CostUSD, g.Tokens))
	}
	total := make([]string, len(v.keyHeadings()))
	total[0] = v.paint(bold, "Total")
	if !withRuns {
		total[1] = phrase.Plural(all.Runs, "run")
	}
	add(total, all)
	v.printWithBars(t, sizes)
	v.printCaveats(all)
}

func (v *statsView) printTools() {
	t := v.keyedTable("Calls", "Failed", "Denied", "Median", "95%")
	var sizes []float64
	for _, g := range v.stats.Groups() {
		tool := g.Tool
		t.add(append(v.keyCells(g),
			phrase.Grouped(int64(tool.Calls)), phrase.Grouped(int64(tool.Failures)),
			phrase.Grouped(int64(tool.Denials)),
			phrase.Millis(tool.MedianMS), phrase.Millis(tool.P95MS), "")...)
		sizes = append(sizes, float64(tool.Calls))
	}
	v.printWithBars(t, sizes)
}

// printWithBars fills the last column of the rows below the heading with bars.
func (p printer) printWithBars(t *table, sizes []float64) {
	const least, most = 6, 24
	for column := range strings.IndexByte(t.align, 'r') {
		t.squeeze(column, 10, p.columns()-least-2)
	}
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

func (p printer) printCaveats(t stats.Totals) {
	for i, caveat := range phrase.Caveats(t) {
		if i == 0 {
			p.println()
		}
		p.printWrapped("", "  ", faint, caveat)
	}
}

// NoteUndated adds to a view of stats, in any format, a note on the runs that
// their range of time had to leave out.
func NoteUndated(view render.View, sums *stats.Stats, notes *Notes) render.View {
	return undatedNote{view, sums, notes}
}

type undatedNote struct {
	render.View
	stats *stats.Stats
	notes *Notes
}

func (v undatedNote) Finish(verdict filters.Verdict) {
	v.View.Finish(verdict)
	if n := v.stats.Undated(); n > 0 {
		const why = "the agent gives no times to compare with --since or --until"
		v.notes.At("", 0, phrase.Plural(n, "run")+" left out: "+why)
	}
}
