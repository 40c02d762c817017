package render

import (
	"bufio"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/events"
)

// An object builds a JSON object with its keys in a fixed order.
type object struct{ b []byte }

func (o *object) key(name string) {
	if n := len(o.b); n > 0 && o.b[n-1] != '{' {
		o.b = append(o.b, ',')
	} else if n == 0 {
		o.b = append(o.b, '{')
	}
	o.b = append(append(append(o.b, '"'), name...), `":`...)
}

func (o *object) raw(name, value string) {
	o.key(name)
	o.b = append(o.b, value...)
}

// text adds a string, or null for an empty one.
func (o *object) text(name, value string) {
	if value == "" {
		o.raw(name, "null")
		return
	}
	o.key(name)
	o.b = appendString(o.b, value)
}

func (o *object) number(name string, value int) { o.numberIf(name, int64(value), true) }

// numberIf adds a number, or null if it is not known.
func (o *object) numberIf(name string, value int64, known bool) {
	if !known {
		o.raw(name, "null")
		return
	}
	o.key(name)
	o.b = strconv.AppendInt(o.b, value, 10)
}

func (o *object) flag(name string, value bool) { o.raw(name, strconv.FormatBool(value)) }

func (o *object) time(name string, value time.Time) { o.text(name, timestamp(value)) }

func timestamp(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	return t.UTC().Format("2006-01-02T15:04:05.000Z")
}

// value adds an agent's JSON, with the secrets that masker knows hidden.
func (o *object) value(name string, value events.JSON, masker *Masker) {
	o.key(name)
	o.b = appendJSON(o.b, value, masker)
}

// list adds an array of n objects, each filled in by a call of fill.
func (o *object) list(name string, n int, fill func(i int)) {
	o.raw(name, "[")
	for i := range n {
		if i > 0 {
			o.b = append(o.b, ',')
		}
		o.b = append(o.b, '{')
		fill(i)
		o.b = append(o.b, '}')
	}
	o.b = append(o.b, ']')
}

// writeLine ends the object, writes it, and starts the next.
func (o *object) writeLine(w *bufio.Writer) {
	o.b = append(o.b, "}\n"...)
	_, _ = w.Write(o.b)
	o.b = o.b[:0]
}

func appendJSON(dst []byte, value events.JSON, masker *Masker) []byte {
	return value.AppendCompact(dst, func(dst []byte, key, text string) []byte {
		if masker != nil && len(text) >= minSecret && isSecretName(key, false) {
			return appendString(dst, masked)
		}
		// A secret with an escape sequence inside it shows only without that.
		if clean := Clean(text); masker != nil && clean != text && masker.Mask(clean) != clean {
			text = clean
		}
		return appendString(dst, masker.Mask(text))
	})
}

// appendString quotes text. Unlike encoding/json it also escapes what is legal
// in JSON but would be obeyed by a terminal.
func appendString(dst []byte, text string) []byte {
	const hex = "0123456789abcdef"
	dst = append(dst, '"')
	from := 0
	for i := 0; i < len(text); {
		if b := text[i]; b-' ' < 0x7f-' ' && b != '"' && b != '\\' {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(text[i:])
		if size > 1 && !isControl(r) {
			i += size
			continue
		}
		dst = append(dst, text[from:i]...)
		switch r {
		case '"', '\\':
			dst = append(dst, '\\', byte(r))
		case '\n':
			dst = append(dst, `\n`...)
		case '\t':
			dst = append(dst, `\t`...)
		case '\r':
			dst = append(dst, `\r`...)
		default:
			dst = append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
		}
		i += size
		from = i
	}
	return append(append(dst, text[from:]...), '"')
}
