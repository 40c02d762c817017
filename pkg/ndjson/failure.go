package ndjson

import (
	"fmt"
	"strconv"
)

const (
	causeNoise  = "text that is not JSON"
	causePrefix = "text in front of a record"
	causeBinary = "the line is not text; it may be compressed, or in another encoding"
	causeCut    = "the record is cut short"
	causeNoHead = "the start of the record is missing"
)

// A mistake is a way for text not to be JSON.
type mistake uint8

const (
	noValue mistake = iota
	noKey
	noColon
	noComma
	rawControl
	badEscape
	tooDeep
)

// A failure says where parsing stopped and why. At the end of the text, the
// reason is always that the text was cut.
type failure struct {
	at  int
	why mistake
}

// cause puts a failure to parse text into words.
func (f failure) cause(text []byte) string {
	if f.at >= len(text) {
		return causeCut
	}
	switch f.why {
	case noValue:
		return "expected a value, found " + quoteToken(text[f.at:])
	case noKey:
		return "expected a key in double quotes, found " + quoteToken(text[f.at:])
	case noColon:
		return "expected a colon, found " + quoteToken(text[f.at:])
	case noComma:
		return "expected a comma or the closing bracket, found " + quoteToken(text[f.at:])
	case rawControl:
		return fmt.Sprintf("a string holds the raw control character U+%04X", text[f.at])
	case badEscape:
		return "a string holds a malformed escape"
	default:
		return fmt.Sprintf("the record nests deeper than the limit of %d", MaxDepth)
	}
}

// quoteToken names the token that text starts with by its first byte. More of
// it could be a secret, which no view would know to mask.
func quoteToken(text []byte) string {
	switch c := text[0]; {
	case c == '"':
		return "a string"
	case c < ' ' || c > '~':
		return fmt.Sprintf("the byte 0x%02x", c)
	default:
		return strconv.QuoteRune(rune(c))
	}
}
