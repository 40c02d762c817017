package term

import (
	"slices"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/v2/ast"

	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/markdown"
	"github.com/streamq/streamq/pkg/render/safe"
)

// markup lays out Markdown that is still coming. Each line is parsed by itself
// and shown at once; only a table waits, since its last row can widen a column.
type markup struct {
	// fence ends the open block of code. It is empty outside one.
	fence string
	// table holds the lines that are, or may turn out to be, a table.
	table []string
}

// maxTableLines is how many lines may wait. A longer table is laid out in parts.
const maxTableLines = 500

func (m *markup) inCode() bool { return m.fence != "" }

// next takes a line that is safe, and returns the rows that can be shown now.
// Width is that of the text, without any margin.
func (m *markup) next(s Style, line string, width int) []string {
	if m.inCode() {
		return m.codeRows(s, line)
	}
	if !strings.Contains(line, "|") || len(line) > safe.MaxLineBytes {
		return append(m.flush(s, width), m.lineRows(s, line, width)...)
	}
	m.table = append(m.table, line)
	if len(m.table) == 2 && parseTable(s, m.table) == nil {
		first := m.table[0]
		m.table = nil
		return append(m.lineRows(s, first, width), m.next(s, line, width)...)
	}
	if len(m.table) < maxTableLines {
		return nil
	}
	heading := slices.Clone(m.table[:2])
	rows := m.flush(s, width)
	m.table = heading
	return rows
}

// flush returns the rows of the lines that wait.
func (m *markup) flush(s Style, width int) (rows []string) {
	lines := m.table
	m.table = nil
	if table := parseTable(s, lines); table != nil {
		return table.rows(s, width)
	}
	for _, line := range lines {
		rows = append(rows, m.lineRows(s, line, width)...)
	}
	return rows
}

// preview returns the rows for the lines that wait and for an unfinished one, and changes nothing.
func (m markup) preview(s Style, unfinished string, width int) (rows []string) {
	m.table = slices.Clone(m.table)
	if unfinished != "" {
		rows = m.next(s, unfinished, width)
	}
	return append(rows, m.flush(s, width)...)
}

// codeRows sets a line of code off by a bar. It is never wrapped, as that would change it.
func (m *markup) codeRows(s Style, line string) []string {
	text := strings.Trim(line, " >") // The block may stand in a quote.
	if strings.HasPrefix(text, m.fence) && strings.Trim(text, m.fence[:1]) == "" {
		m.fence = ""
		return nil
	}
	return []string{strings.TrimRight(s.paint(faint, "│")+" "+s.paint(cyan, line), " ")}
}

// lineRows lays out a line that is neither in a table nor in code.
func (m *markup) lineRows(s Style, line string, width int) []string {
	text := strings.TrimLeft(line, " ")
	lead := cells.Spaces(min(len(line)-len(text), width/2))
	if text == "" || len(text) > safe.MaxLineBytes {
		return wrapWords(line, width)
	}
	doc := markdown.Parse(s.Guard, text)
	block := doc.Root.FirstChild()
	var hanging strings.Builder // the lead of later rows
	hanging.WriteString(lead)
	for block != nil && block.Kind() != ast.KindParagraph {
		switch b := block.(type) {
		case *ast.CodeBlock:
			if b.CodeBlockKind != ast.CodeBlockKindFenced {
				return wrapWords(line, width)
			}
			opening := text[strings.IndexAny(text, "`~"):]
			m.fence = opening[:len(opening)-len(strings.TrimLeft(opening, opening[:1]))]
			return nil
		case *ast.ThematicBreak:
			return []string{s.paint(faint, strings.Repeat("╌", min(width, 40)))}
		case *ast.Heading:
			if !s.Color {
				return wrapWords(line, width)
			}
			return wrapWords(s.inline(doc, b, bold), width)
		case *ast.Blockquote:
			lead += s.paint(faint, "▏") + " "
			hanging.WriteString(s.paint(faint, "▏") + " ")
		case *ast.List:
			marker := "•"
			if b.IsOrdered() {
				marker = strconv.Itoa(b.Start) + string(b.Marker)
			}
			lead += s.paint(faint, marker) + " "
			hanging.WriteString(cells.Spaces(cells.Width(marker) + 1))
		}
		block = block.FirstChild()
	}
	if block == nil {
		return wrapWords(line, width)
	}
	rows := wrapWords(s.inline(doc, block, plain), max(width-cells.Width(lead), minWrap))
	for i := range rows {
		rows[i] = lead + rows[i]
		lead = hanging.String()
	}
	return rows
}

// inline returns the text of a block on one line, with its emphasis.
func (s Style) inline(doc markdown.Document, parent ast.Node, i ink) string {
	var out strings.Builder
	for node, text := range doc.Children(parent) {
		text = strings.ReplaceAll(expandTabs(text), "\n", " ")
		switch node.(type) {
		case *ast.Strong:
			out.WriteString(s.inline(doc, node, bold))
		case *ast.Emphasis:
			out.WriteString(s.inline(doc, node, italic))
		case *ast.CodeSpan:
			if !s.Color {
				text = "`" + text + "`"
			}
			out.WriteString(s.paintWords(cyan, text))
		case *ast.Link, *ast.Image:
			// The address stays in sight, so that a label cannot lie about it.
			label := s.inline(doc, node, i)
			if shown := ansi.Strip(label); shown != "" && shown != text {
				out.WriteString(label + " ")
				text = "(" + text + ")"
			}
			out.WriteString(s.paintWords(blue, text))
		default:
			out.WriteString(s.paintWords(i, text))
		}
	}
	return out.String()
}

// paintWords paints each word by itself, so that the text can be wrapped.
func (s Style) paintWords(i ink, text string) string {
	if !s.Color || i == plain {
		return text
	}
	words := strings.Split(text, " ")
	for k, word := range words {
		words[k] = s.paint(i, word)
	}
	return strings.Join(words, " ")
}
