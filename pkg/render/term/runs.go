package term

import (
	"bufio"
	"slices"
	"strconv"
	"time"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/overview"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/listing"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// NewRuns returns the view of a numbered line for each run.
func NewRuns(w *bufio.Writer, style Style) render.View {
	return &runsView{printer: printer{style, w}, Base: listing.New()}
}

type runsView struct {
	listing.Base
	printer
}

func (v *runsView) Finish(filters.Verdict) {
	rows := v.Table.Rows()
	if len(rows) == 0 {
		return
	}
	mixed := slices.ContainsFunc(rows, func(row overview.Row) bool { return row.Agent != rows[0].Agent })
	layout := startLayout(rows)
	t := v.headed("rlllrrrrl",
		"Run", "Started", "Agent", "Verdict", "Time", "Cost", "Calls", "Files", "Prompt or → answer")
	failed := 0
	for _, row := range rows {
		var started, agent string
		if !row.Started.IsZero() {
			started = row.Started.Local().Format(layout)
		}
		if mixed {
			agent = row.Agent
		}
		if row.Outcome == filters.Fail {
			failed++
		}
		t.add(v.paint(bold, strconv.Itoa(row.Number)), v.paint(faint, started), agent,
			v.verdictCell(row.Outcome, row.Cause), phrase.TotalTime(row.Totals), phrase.TotalCost(row.Totals),
			phrase.TotalCalls(row.Totals), strconv.Itoa(len(row.Files)), v.about(row))
	}
	t.dropBlankColumns()
	const calls, files, text, leastText = 6, 7, 8, 12
	for _, column := range []int{files, calls} {
		if t.width()-t.widths()[text]+leastText > v.columns() {
			t.dropColumn(column)
		}
	}
	t.squeeze(text, leastText, v.columns())
	v.printTable(t)

	if len(rows) > 1 {
		summary := phrase.Join(" · ", phrase.Figures(v.Table.Totals()), v.paint(red, phrase.CountIfAny(failed, "failed")))
		v.println()
		v.printWrapped("", "  ", plain, summary)
	}
}

// startLayout gives the year only if the runs differ in it.
func startLayout(rows []overview.Row) string {
	var first, last time.Time
	for _, row := range rows {
		if row.Started.After(last) {
			last = row.Started
		}
		if first.IsZero() || !row.Started.IsZero() && row.Started.Before(first) {
			first = row.Started
		}
	}
	if first.Year() == last.Year() {
		return "Jan _2 15:04"
	}
	return "2006-01-02 15:04"
}

func (v *runsView) about(row overview.Row) string {
	const width = 120
	if row.Prompt != "" {
		return v.Line(row.Prompt, width)
	}
	// An answer may be structured output, which is not for a public log.
	if answer := v.Detail(row.Answer, width); answer != "" {
		return v.paint(faint, "→ ") + answer
	}
	return ""
}
