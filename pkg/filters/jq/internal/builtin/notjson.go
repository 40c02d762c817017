package builtin

import (
	"fmt"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

const byteOrderMark = "\ufeff"

// notJSON prints as jq's reason why the text is not one JSON value, which a
// filter can catch from fromjson.
type notJSON string

func (text notJSON) String() string {
	d := diagnosis{line: 1}
	rest := strings.TrimPrefix(string(text), byteOrderMark)
	for i := range len(rest) {
		d.column++
		if rest[i] == '\n' {
			d.line, d.column = d.line+1, 0
		}
		if reason := d.take(rest[i]); reason != "" {
			return fmt.Sprintf("%s at line %d, column %d", reason, d.line, d.column)
		}
		if d.values > 1 {
			return extraValues
		}
	}
	switch reason := d.end(); {
	case reason != "":
		return fmt.Sprintf("%s at EOF at line %d, column %d", reason, d.line, d.column)
	case d.values == 0:
		return "Expected JSON value"
	}
	return extraValues
}

const (
	extraValues = "Unexpected extra JSON values"
	notPairs    = "Objects must consist of key:value pairs"
	noSeparator = "Expected separator between values"
)

// A diagnosis reads text byte by byte, and finds fault where jq does. Its
// methods return the reason, or an empty string.
type diagnosis struct {
	line, column int
	// token is the word, or the inside of the string, that is being read.
	token             []byte
	inString, escaped bool
	// open has '[' and '{' for containers, ',' on top of one that has an item,
	// and ':' for a key that awaits its value.
	open  []byte
	depth int
	// pending is the first byte of a value that is yet to be placed, or 0.
	pending byte
	values  int
}

func (d *diagnosis) take(c byte) string {
	if d.inString {
		return d.takeInString(c)
	}
	if !strings.ContainsRune("[]{}:,\" \t\r\n", rune(c)) {
		d.token = append(d.token, c)
		return ""
	}
	if reason := d.endWord(); reason != "" {
		return reason
	}
	switch c {
	case '"':
		d.inString = true
	case '[', '{':
		return d.openContainer(c)
	case ']', '}':
		return d.closeContainer(c)
	case ':':
		return d.colon()
	case ',':
		return d.comma()
	}
	return ""
}

func (d *diagnosis) takeInString(c byte) string {
	if c != '"' || d.escaped {
		d.token = append(d.token, c)
		d.escaped = c == '\\' && !d.escaped
		return ""
	}
	inside := string(d.token)
	d.token, d.inString = d.token[:0], false
	for i := 0; i < len(inside); i++ {
		switch rest := inside[i+1:]; {
		case inside[i] < ' ':
			return "Invalid string: control characters from U+0000 through U+001F must be escaped"
		case inside[i] != '\\':
		case !strings.ContainsRune(`"\/bfnrtu`, rune(rest[0])):
			return "Invalid escape"
		case rest[0] == 'u' && len(rest) < 5:
			return `Invalid \uXXXX escape`
		case rest[0] == 'u' && strings.Trim(rest[1:5], "0123456789abcdefABCDEF") != "":
			return `Invalid characters in \uXXXX escape`
		default:
			i++
		}
	}
	return d.found('"')
}

func (d *diagnosis) endWord() string {
	word := string(d.token)
	d.token = d.token[:0]
	_, isNumber := value.ParseNumber(word)
	switch {
	case word == "":
		return ""
	case isNumber || word == "true" || word == "false" || word == "null":
		return d.found(word[0])
	case word[0] == '\'':
		return `Invalid string literal; expected ", but got '`
	case word[0] == 't' || word[0] == 'f' || strings.HasPrefix(word, "nu"):
		return "Invalid literal"
	}
	return "Invalid numeric literal"
}

func (d *diagnosis) found(first byte) string {
	switch {
	case d.pending != 0:
		return noSeparator
	case len(d.open) == 0:
		d.values++
	default:
		d.pending = first
	}
	return ""
}

// innermost returns the last of open that is not a comma, or 0.
func (d *diagnosis) innermost() (state byte, hasItem bool) {
	open := strings.TrimSuffix(value.View(d.open), ",")
	if open == "" {
		return 0, false
	}
	return open[len(open)-1], len(open) < len(d.open)
}

func (d *diagnosis) openContainer(c byte) string {
	switch {
	case d.depth >= value.MaxDepth:
		return "Exceeds depth limit for parsing"
	case d.pending != 0:
		return noSeparator
	}
	d.open, d.depth = append(d.open, c), d.depth+1
	return ""
}

func (d *diagnosis) colon() string {
	switch state, _ := d.innermost(); {
	case d.pending == 0:
		return "Expected string key before ':'"
	case state != '{':
		return "':' not as part of an object"
	case d.pending != '"':
		return "Object keys must be strings"
	}
	d.open, d.depth, d.pending = append(d.open, ':'), d.depth+1, 0
	return ""
}

// comma places the pending value in its container.
func (d *diagnosis) comma() string {
	switch state, _ := d.innermost(); {
	case d.pending == 0:
		return "Expected value before ','"
	case state == '{':
		return notPairs
	case state == ':':
		d.open, d.depth = d.open[:len(d.open)-1], d.depth-1
	}
	if _, hasItem := d.innermost(); !hasItem {
		d.open = append(d.open, ',')
	}
	d.pending = 0
	return ""
}

func (d *diagnosis) closeContainer(c byte) string {
	state, hasItem := d.innermost()
	switch {
	case c == '}' && d.pending != 0 && state != ':':
		return notPairs
	case c == ']' && state != '[', c == '}' && d.pending == 0 && state != '{':
		return fmt.Sprintf("Unmatched '%c'", c)
	case d.pending != 0:
		d.comma()
	case hasItem && c == ']':
		return "Expected another array element"
	case hasItem:
		return "Expected another key-value pair"
	}
	d.open, d.depth = d.open[:strings.LastIndexAny(value.View(d.open), "[{")], d.depth-1
	return d.found(c)
}

func (d *diagnosis) end() string {
	if d.inString {
		return "Unfinished string"
	}
	reason := d.endWord()
	if reason == "" && len(d.open) > 0 {
		return "Unfinished JSON term"
	}
	return reason
}
