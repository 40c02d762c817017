package term

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/v2/ast"
	gfm "github.com/yuin/goldmark/v2/extension/ast"

	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/markdown"
)

// A proseTable is a table that an agent wrote. Its first row is the heading.
type proseTable struct {
	cells   [][]string
	isRight []bool // for each column
}

// parseTable returns nil unless the lines are a table and nothing else.
func parseTable(s Style, lines []string) *proseTable {
	if len(lines) < 2 {
		return nil
	}
	var source strings.Builder
	for _, line := range lines {
		source.WriteString(strings.TrimLeft(line, " ") + "\n")
	}
	doc := markdown.Parse(s.Guard, source.String())
	if doc.Root.ChildCount() != 1 || doc.Root.FirstChild().Kind() != gfm.KindTable {
		return nil
	}
	t := new(proseTable)
	_ = ast.Walk(doc.Root, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if entering && (node.Kind() == gfm.KindTableHeader || node.Kind() == gfm.KindTableRow) {
			t.addRow(s, doc, node)
		}
		return ast.WalkContinue, nil
	})
	return t
}

func (t *proseTable) addRow(s Style, doc markdown.Document, row ast.Node) {
	var texts []string
	for node := range row.Children() {
		cellInk := plain
		if cell, ok := node.(*gfm.TableCell); ok && len(t.cells) == 0 {
			cellInk = bold
			t.isRight = append(t.isRight, cell.Alignment == gfm.AlignRight)
		}
		texts = append(texts, s.inline(doc, node, cellInk))
	}
	t.cells = append(t.cells, texts)
}

const (
	columnGap = 2
	minColumn = 4
)

// widths returns those of the columns. The widest give way until the table fits.
func (t *proseTable) widths(width int) []int {
	widths := make([]int, len(t.isRight))
	for _, row := range t.cells {
		for column, cell := range row {
			widths[column] = max(widths[column], min(cells.Width(cell), width), 1)
		}
	}
	total := columnGap * (len(widths) - 1)
	for _, w := range widths {
		total += w
	}
	for ; total > width && slices.Max(widths) > minColumn; total-- {
		widths[slices.Index(widths, slices.Max(widths))]--
	}
	return widths
}

func (t *proseTable) rows(s Style, width int) []string {
	widths := t.widths(width)
	rules := make([]string, len(widths))
	for column, w := range widths {
		rules[column] = strings.Repeat("─", w)
	}
	rows := t.wrapRow(t.cells[0], widths)
	rows = append(rows, s.paint(faint, strings.Join(rules, cells.Spaces(columnGap))))
	for _, row := range t.cells[1:] {
		rows = append(rows, t.wrapRow(row, widths)...)
	}
	return rows
}

// wrapRow returns the lines of one row, whose cells wrap within their columns.
func (t *proseTable) wrapRow(row []string, widths []int) []string {
	columns := make([][]string, len(row))
	height := 0
	for column, cell := range row {
		columns[column] = wrapHard(cell, widths[column])
		height = max(height, len(columns[column]))
	}
	lines := make([]string, height)
	for i := range lines {
		var line strings.Builder
		for column, parts := range columns {
			part := ""
			if i < len(parts) {
				part = parts[i]
			}
			if t.isRight[column] {
				part = cells.PadLeft(part, widths[column])
			}
			line.WriteString(cells.PadRight(part, widths[column]+columnGap))
		}
		lines[i] = strings.TrimRight(line.String(), " ")
	}
	return lines
}
