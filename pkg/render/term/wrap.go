package term

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/pkg/render/internal/cells"
)

// minWrap is the narrowest that text is wrapped to.
const minWrap = 10

// wrap breaks a line, which may be painted, into rows that fit the terminal beside a margin.
func (s Style) wrap(line string, margin int) []string {
	if s.Width <= 0 {
		return []string{line}
	}
	return wrapWords(line, max(s.Width-margin, minWrap))
}

// wrapWords breaks a line at spaces only, so that a path, an address or a flag can be
// copied whole. One that is wider than a row is left for the terminal to fold.
func wrapWords(line string, width int) (rows []string) {
	if len(line) <= width {
		return []string{line}
	}
	start := 0 // of the row
	used := 0
	for at := 0; at < len(line); {
		word := len(line) - len(strings.TrimLeft(line[at:], " "))
		end := word + wordLength(line[word:], width)
		wordCells := cells.Width(line[word:end])
		if at > start && end > word && used+word-at+wordCells > width {
			rows = append(rows, line[start:at])
			start = word
			used = wordCells
		} else {
			used += word - at + wordCells
		}
		at = end
	}
	return append(rows, line[start:])
}

// wordLength returns how much of text stays together. A flag keeps its value if
// that fits in a row, and scripts without spaces break after any character.
func wordLength(text string, width int) int {
	if length := flagLength(text); length > 0 && length <= width {
		return length
	}
	for i, r := range text {
		if r == ' ' || i > 0 && r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) {
			return i
		}
	}
	return len(text)
}

// flagLength returns that of a flag with the word or the quoted text after it, or 0 if text starts otherwise.
func flagLength(text string) int {
	if !strings.HasPrefix(text, "--") {
		return 0
	}
	const longest = 200
	text = text[:min(len(text), longest)]
	flag, rest, _ := strings.Cut(text, " ")
	if rest == "" || strings.HasPrefix(rest, "--") || strings.ContainsAny(flag, ",.;") {
		return 0
	}
	quoted := 0
	if rest[0] == '\'' {
		quoted = 1 + strings.IndexByte(rest[1:], '\'')
	}
	tail, _, ended := strings.Cut(rest[quoted:], " ")
	if !ended && len(text) == longest {
		return 0
	}
	return len(flag) + 1 + quoted + len(tail)
}

// wrapHard is wrapWords for a column, which nothing may overrun.
func wrapHard(line string, width int) (rows []string) {
	for _, row := range wrapWords(line, width) {
		if cells.Width(row) > width {
			rows = append(rows, strings.Split(ansi.Hardwrap(row, width, true), "\n")...)
		} else {
			rows = append(rows, row)
		}
	}
	return rows
}
