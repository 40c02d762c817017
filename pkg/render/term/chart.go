package term

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

const (
	chartRows  = 6
	chartLabel = 7 // the cells before the axis
)

// A column of the chart is one reply, or the largest of several.
type column struct {
	tokens            int64
	compacted, missed bool
}

func chartColumns(points []explain.Point, most int) []column {
	columns := make([]column, min(len(points), most))
	for i, p := range points {
		c := &columns[i*len(columns)/len(points)]
		c.tokens = max(c.tokens, p.Tokens.Context())
		c.compacted = c.compacted || p.Compacted
		c.missed = c.missed || p.Missed > 0
	}
	return columns
}

// printContextChart draws the context of each reply, with its compactions and cache misses.
func (p printer) printContextChart(points []explain.Point) {
	if len(points) < 3 {
		return
	}
	room := min(p.columns(), proseColumns) - chartLabel - 2
	columns := chartColumns(points, room)
	step := min(room/len(columns), 3)
	width := max(step-1, 1)
	peak := int64(1)
	for _, c := range columns {
		peak = max(peak, c.tokens)
	}

	p.println()
	p.println(p.paint(bold, "Context per reply"), p.paint(faint, ", in tokens"))
	for row := chartRows - 1; row >= 0; row-- {
		var line strings.Builder
		for _, c := range columns {
			eighths := max(int(c.tokens*chartRows*8/peak), 1) - row*8
			block := [...]string{" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"}[min(max(eighths, 0), 8)]
			line.WriteString(p.paint(c.ink(), strings.Repeat(block, width)) + cells.Spaces(step-width))
		}
		axis := cells.Spaces(chartLabel) + "│"
		if row == chartRows-1 || row == chartRows/2-1 {
			label := phrase.Rounded(peak*int64(row+1)/chartRows) + " "
			axis = cells.Spaces(chartLabel-len(label)) + label + "┤"
		}
		p.println(p.paint(faint, axis), strings.TrimRight(line.String(), " "))
	}
	p.printChartFoot(columns, step, len(points))
}

func (c column) ink() ink {
	switch {
	case c.compacted:
		return magenta
	case c.missed:
		return yellow
	default:
		return blue
	}
}

func (p printer) printChartFoot(columns []column, step, replies int) {
	var axis strings.Builder
	var compaction, miss string
	for _, c := range columns {
		mark := p.paint(faint, "─")
		switch {
		case c.compacted:
			mark = p.paint(c.ink(), "c")
			compaction = mark + " compaction"
		case c.missed:
			mark = p.paint(c.ink(), "m")
			miss = mark + " cache miss"
		}
		axis.WriteString(mark + p.paint(faint, strings.Repeat("─", step-1)))
	}
	p.println(p.paint(faint, cells.Spaces(chartLabel-2)+"0 └"), axis.String())
	last := strconv.Itoa(replies)
	gap := max(len(columns)*step-min(step-1, 1)-len(last)-1, 1)
	p.println(p.paint(faint, cells.Spaces(chartLabel+1)+"1"+cells.Spaces(gap)+last))
	if legend := phrase.Join("   ", compaction, miss); legend != "" {
		p.println(p.fit(cells.Spaces(chartLabel+1) + legend))
	}
}
