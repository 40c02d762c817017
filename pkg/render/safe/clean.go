package safe

import (
	"strings"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/render/internal/cells"
)

// Clean removes all that a terminal would obey: escape sequences, control
// characters but for newline and tab, and the marks that reverse the direction
// of text. A carriage return becomes a newline, and invalid UTF-8 U+FFFD.
func Clean(text string) string {
	var c Cleaner
	return c.Clean(text)
}

// A Cleaner is [Clean] for text that comes in pieces, which may split a sequence.
type Cleaner struct{ state cleanState }

type cleanState uint8

const (
	inText cleanState = iota
	afterReturn
	inEscape
	inControlSequence
	inControlString
)

// Clean returns what is shown of the next piece.
func (c *Cleaner) Clean(text string) string {
	harmless := 0
	for c.state == inText && harmless < len(text) {
		if len(text)-harmless > 8 && cells.IsPrintableASCII(text[harmless:]) {
			harmless += 8
		} else if b := text[harmless]; b-' ' < 0x7f-' ' || b == '\n' || b == '\t' {
			harmless++
		} else if r, size := utf8.DecodeRuneInString(text[harmless:]); size > 1 && !isControl(r) {
			harmless += size
		} else {
			break
		}
	}
	if harmless == len(text) {
		return text
	}
	var out strings.Builder
	out.Grow(len(text))
	out.WriteString(text[:harmless])
	for _, r := range text[harmless:] {
		if r, shown := c.next(r); shown {
			out.WriteRune(r)
		}
	}
	return out.String()
}

// next reads one character. No sequence outlasts its line, nor a short one its
// word, so one that is never closed cannot swallow the text after it.
func (c *Cleaner) next(r rune) (_ rune, shown bool) {
	state := c.state
	c.state = inText
	switch {
	case r == '\n':
		return r, state != afterReturn
	case r == '\r':
		c.state = afterReturn
		return '\n', true
	case r == '\x1b':
		c.state = inEscape
	case state == inControlString:
		if r != '\a' && r != '\u009c' {
			c.state = state
		}
	case r == '\u009b', state == inEscape && r == '[':
		c.state = inControlSequence
	case r == '\u009d', state == inEscape && strings.ContainsRune("]PX^_", r):
		c.state = inControlString
	case state == inEscape && ' ' < r && r <= '/', state == inControlSequence && ' ' < r && r <= '?':
		c.state = state
	case (state == inEscape || state == inControlSequence) && ' ' < r && r <= '~':
	default:
		return r, r == '\t' || !isControl(r)
	}
	return 0, false
}

func isControl(r rune) bool {
	return r < ' ' || 0x7f <= r && r <= 0x9f || 0x202a <= r && r <= 0x202e || 0x2066 <= r && r <= 0x2069
}

// oneLine joins the lines of clean text, and shortens its runs of white space.
func oneLine(text string) string {
	if strings.IndexByte(text, '\n') < 0 && strings.IndexByte(text, '\t') < 0 && !strings.Contains(text, "  ") {
		return strings.TrimSpace(text)
	}
	out := make([]byte, 0, min(len(text), MaxLineBytes))
	for i := 0; i < len(text) && (len(out) < MaxLineBytes || !utf8.RuneStart(text[i])); i++ {
		if b := text[i]; b > ' ' {
			out = append(out, b)
		} else if len(out) > 0 && out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	return strings.TrimSpace(string(out))
}

// MaxLineBytes is more than fits on any line.
const MaxLineBytes = 8 << 10
