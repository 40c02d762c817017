package term

import (
	"iter"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/pkg/render/internal/cells"
)

// A table lines up cells that are already safe, and may be painted.
type table struct {
	// align has an 'l' or an 'r' for each column.
	align string
	rows  [][]string
}

// headed returns a table that has its first row.
func (s Style) headed(align string, headings ...string) *table {
	for i, heading := range headings {
		headings[i] = s.paint(faint, heading)
	}
	return &table{align: align, rows: [][]string{headings}}
}

func (t *table) add(row ...string) { t.rows = append(t.rows, row) }

// lines lays the table out, and leaves out empty columns. A row of one cell
// stands outside the columns.
func (t *table) lines() iter.Seq[string] {
	return func(yield func(string) bool) {
		widths := t.widths()
		for _, row := range t.rows {
			var line strings.Builder
			for column, cell := range row {
				switch gap := cells.Spaces(widths[column] - cells.Width(cell)); {
				case len(row) == 1:
					line.WriteString(cell)
				case widths[column] == 0:
				case t.align[column] == 'r':
					line.WriteString(gap + cell + "  ")
				default:
					line.WriteString(cell + gap + "  ")
				}
			}
			if !yield(strings.TrimRight(line.String(), " ")) {
				return
			}
		}
	}
}

func (t *table) widths() []int {
	widths := make([]int, len(t.align))
	for _, row := range t.rows {
		for column, cell := range row {
			if len(row) > 1 {
				widths[column] = max(widths[column], cells.Width(cell))
			}
		}
	}
	return widths
}

// width returns that of the table's columns.
func (t *table) width() (total int) {
	for _, width := range t.widths() {
		if width > 0 {
			total += width + 2
		}
	}
	return total - 2
}

// squeeze narrows one column, down to least, until the table fits in width.
func (t *table) squeeze(column, least, width int) {
	room := max(t.widths()[column]-(t.width()-width), least)
	for _, row := range t.rows {
		if len(row) > column && len(row) > 1 && cells.Width(row[column]) > room {
			row[column] = ansi.Truncate(row[column], room, "…")
		}
	}
}

// dropBlankColumns empties each column that has nothing but its head.
func (t *table) dropBlankColumns() {
	for column := range t.align {
		filled := func(row []string) bool { return len(row) > column && row[column] != "" }
		if !slices.ContainsFunc(t.rows[1:], filled) {
			t.dropColumn(column)
		}
	}
}

func (t *table) dropColumn(column int) {
	for _, row := range t.rows {
		if len(row) > max(column, 1) {
			row[column] = ""
		}
	}
}

func (p printer) printTable(t *table) {
	for line := range t.lines() {
		p.println(p.fit(line))
	}
}

// bar draws a share of width cells, to an eighth of one.
func bar(share float64, width int) string {
	eighths := int(min(max(share, 0), 1)*float64(width*8) + 0.5)
	if share > 0 {
		eighths = max(eighths, 1)
	}
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}
