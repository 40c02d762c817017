package value

import (
	"encoding/json"
	"math/big"
	"slices"
	"strconv"

	"github.com/itchyny/gojq"
)

// maxDepth is jq's limit. Only a filter can build a deeper value, as input has a lower one.
const maxDepth = 10000

// A Style says how JSON is written. The zero value is compact.
type Style struct {
	// Pretty puts each member on a line of its own, indented by Indent.
	Pretty bool
	Indent string
	// SortKeys writes members by key, and ASCII escapes all other characters.
	SortKeys, ASCII bool
	// Colors is nil for plain text.
	Colors *Colors
}

// Colors holds the parameters of terminal colour sequences, such as "1;34",
// for null, false, true, numbers, strings, arrays, objects and keys.
type Colors [8]string

type color int

const (
	nullColor color = iota
	falseColor
	trueColor
	numberColor
	stringColor
	arrayColor
	objectColor
	keyColor
)

// An Encoder writes values as jq does. The zero value is ready to use.
type Encoder struct {
	Style
	// Malformed is set on meeting the fault of [ErrMalformed].
	Malformed bool
	// Spill, if set, is handed what has been appended between the elements of an
	// array, and returns what to go on with. It lets a huge output be written early.
	Spill func(dst []byte) []byte

	decoder Decoder
	keys    keyLog
	margin  []byte // a newline and the deepest indentation so far
}

// Append appends v.
func (e *Encoder) Append(dst []byte, v any) []byte { return e.value(dst, v, 0) }

// AppendText appends the value whose structure ndjson has checked in text.
func (e *Encoder) AppendText(dst, text []byte) []byte { return e.text(dst, text, 0) }

func (e *Encoder) text(dst, text []byte, depth int) []byte {
	if !e.SortKeys && !e.ASCII && e.Colors == nil {
		if done, ok := e.reformat(dst, text, depth); ok {
			return done
		}
	}
	e.decoder.Borrow = true
	e.decoder.Reset()
	v, ok := e.decoder.Parse(text)
	e.Malformed = e.Malformed || !ok
	return e.value(dst, v, depth)
}

func (e *Encoder) value(dst []byte, v any, depth int) []byte {
	if depth > maxDepth {
		return append(dst, "<skipped: too deep>"...)
	}
	switch v := v.(type) {
	case string:
		dst = appendQuoted(e.paint(dst, stringColor), v, e.ASCII)
	case int:
		dst = appendInt(e.paint(dst, numberColor), v)
	case json.Number:
		dst = append(e.paint(dst, numberColor), v...)
	case float64, *big.Int:
		f, _ := gojq.ToFloat64(v)
		dst = AppendFloat(e.paint(dst, numberColor), f)
	case bool:
		c := falseColor
		if v {
			c = trueColor
		}
		dst = strconv.AppendBool(e.paint(dst, c), v)
	case []any:
		return e.array(dst, v, depth)
	case Object:
		return e.object(dst, v, depth)
	default:
		dst = append(e.paint(dst, nullColor), "null"...)
	}
	return e.unpaint(dst)
}

func (e *Encoder) array(dst []byte, array []any, depth int) []byte {
	if len(array) == 0 {
		return e.mark(dst, arrayColor, "[]")
	}
	separator := "["
	for _, element := range array {
		dst = e.newline(e.mark(dst, arrayColor, separator), depth+1)
		if dst, separator = e.value(dst, element, depth+1), ","; e.Spill != nil {
			dst = e.Spill(dst)
		}
	}
	return e.mark(e.newline(dst, depth), arrayColor, "]")
}

func (e *Encoder) object(dst []byte, object Object, depth int) []byte {
	layout := layoutOf(object)
	if layout.text != nil {
		return e.text(dst, layout.text, depth)
	}
	keys := Keys(object)
	if len(keys) == 0 {
		return e.mark(dst, objectColor, "{}")
	}
	if e.SortKeys && len(keys) == len(layout.keys) {
		keys = layout.sortedKeys()
	} else if e.SortKeys {
		keys = slices.Clone(keys)
		slices.Sort(keys)
	}
	separator := "{"
	for _, key := range keys {
		dst = e.newline(e.mark(dst, objectColor, separator), depth+1)
		dst = e.unpaint(appendQuoted(e.paint(dst, keyColor), key, e.ASCII))
		if dst = e.mark(dst, objectColor, ":"); e.Pretty {
			dst = append(dst, ' ')
		}
		dst, separator = e.value(dst, object[key], depth+1), ","
	}
	return e.mark(e.newline(dst, depth), objectColor, "}")
}

func (e *Encoder) newline(dst []byte, depth int) []byte {
	if !e.Pretty {
		return dst
	}
	width := 1 + depth*len(e.Indent)
	if len(e.margin) < width {
		e.widenMargin(width)
	}
	return append(dst, e.margin[:width]...)
}

func (e *Encoder) widenMargin(width int) {
	for e.margin = []byte{'\n'}; len(e.margin) < 2*width-1; {
		e.margin = append(e.margin, e.Indent...)
	}
}

func (e *Encoder) mark(dst []byte, c color, punctuation string) []byte {
	if e.Colors == nil && len(punctuation) == 1 {
		return append(dst, punctuation[0])
	}
	return e.unpaint(append(e.paint(dst, c), punctuation...))
}

func (e *Encoder) paint(dst []byte, c color) []byte {
	if e.Colors == nil {
		return dst
	}
	return append(append(append(dst, "\x1b["...), e.Colors[c]...), 'm')
}

func (e *Encoder) unpaint(dst []byte) []byte {
	if e.Colors == nil {
		return dst
	}
	return append(dst, "\x1b[0m"...)
}
