package term

import (
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/safe"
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

// wordLength returns how much of text stays together. A flag keeps its quoted
// value if that fits in a row, and scripts without spaces break after any character.
func wordLength(text string, width int) int {
	word, rest, _ := strings.Cut(text[:min(len(text), safe.MaxLineBytes)], " ")
	if strings.HasPrefix(word, "--") && strings.HasPrefix(rest, "'") {
		value, after, closed := strings.Cut(rest[1:], "'")
		tail, _, _ := strings.Cut(after, " ")
		if length := len(word + " ''" + value + tail); closed && length <= width {
			return length
		}
	}
	for i, r := range word {
		if r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) && i > 0 {
			return i
		}
	}
	if len(word) < safe.MaxLineBytes {
		return len(word)
	}
	word, _, _ = strings.Cut(text, " ")
	return len(word)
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
