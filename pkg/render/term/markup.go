package term

import (
	"strings"

	"github.com/streamq/streamq/pkg/render/internal/cells"
)

// markup formats Markdown lightly, a line at a time, as a parser of whole
// documents cannot while the text is still coming.
type markup struct{ inCode bool }

// format returns the line with its emphasis, and the indent for wrapping it.
func (m *markup) format(s Style, line string) (formatted string, hanging int) {
	if !s.Color {
		return line, 0
	}
	text := strings.TrimLeft(line, " ")
	indent := line[:len(line)-len(text)]
	word, rest, _ := strings.Cut(text, " ")
	switch {
	case strings.HasPrefix(text, "```"):
		m.inCode = !m.inCode
		return s.paint(faint, line), 0
	case m.inCode:
		return s.paint(cyan, line), 0
	case rest != "" && strings.Trim(word, "#") == "":
		return s.paint(bold, rest), 0
	case rest != "" && (word == "-" || word == "*" || word == "+"):
		word = "•"
	case rest != "" && word == ">":
		word = "│"
	case rest == "" || len(word) < 2 || strings.TrimLeft(word, "0123456789") != ".":
		return emphasise(s, line), 0
	}
	return indent + s.paint(faint, word) + " " + emphasise(s, rest), min(len(indent)+cells.Width(word)+1, 12)
}

// emphasise paints `code`, **bold** and *italic*.
func emphasise(s Style, text string) string {
	var out strings.Builder
	for {
		at := strings.IndexAny(text, "`*")
		if at < 0 {
			return out.String() + text
		}
		mark := "*"
		markInk := italic
		if text[at] == '`' {
			mark = "`"
			markInk = cyan
		} else if strings.HasPrefix(text[at:], "**") {
			mark = "**"
			markInk = bold
		}
		inside, after, closed := strings.Cut(text[at+len(mark):], mark)
		// A star beside a space, or inside a word or a path, is only a star.
		isStar := mark != "`" && (strings.TrimSpace(inside) != inside || at > 0 && !strings.ContainsRune(" (", rune(text[at-1])))
		if !closed || inside == "" || isStar {
			out.WriteString(text[:at+len(mark)])
			text = text[at+len(mark):]
			continue
		}
		if mark == "**" {
			inside = strings.ReplaceAll(inside, "`", "")
		}
		out.WriteString(text[:at] + s.paint(markInk, inside))
		text = after
	}
}
