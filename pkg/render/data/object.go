// Package data holds the views for programs: JSON lines, CSV and bare answers.
// Their keys and columns are a documented format.
package data

import (
	"bufio"
	"math"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/safe"
)

// An object builds a JSON object with its keys in a fixed order.
type object struct{ b []byte }

// next begins a member.
func (o *object) next() {
	if len(o.b) == 0 {
		o.b = append(o.b, '{')
	} else if o.b[len(o.b)-1] != '{' {
		o.b = append(o.b, ',')
	}
}

func (o *object) key(name string) {
	o.next()
	o.b = append(o.b, '"')
	o.b = append(o.b, name...)
	o.b = append(o.b, `":`...)
}

// members adds those of another object, which is not empty.
func (o *object) members(other []byte) {
	o.next()
	o.b = append(o.b, other[1:len(other)-1]...)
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
	o.b = safe.AppendString(o.b, value)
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

// dollars adds an amount, or null for nil.
func (o *object) dollars(name string, usd *float64) {
	if usd == nil {
		o.raw(name, "null")
		return
	}
	o.raw(name, strconv.FormatFloat(*usd, 'f', -1, 64))
}

func (o *object) millisIf(name string, d time.Duration, known bool) {
	o.numberIf(name, d.Milliseconds(), known)
}

func (o *object) cost(name string, c events.Cost) {
	if !c.Known {
		o.dollars(name, nil)
		return
	}
	o.dollars(name, new(math.Round(c.USD*1e6)/1e6))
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
func (o *object) value(name string, value events.JSON, masker *safe.Masker) {
	o.key(name)
	o.b = safe.AppendJSON(o.b, value, masker)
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

// longText is text for a value of any length. What is built so far goes to w
// piece by piece, so that the value is never copied whole.
func (o *object) longText(w *bufio.Writer, name, value string) {
	const pieceBytes = 64 << 10
	if len(value) <= pieceBytes {
		o.text(name, value)
		return
	}
	o.key(name)
	_, _ = w.Write(append(o.b, '"'))
	for value != "" {
		end := min(pieceBytes, len(value))
		for more := 1; more < utf8.UTFMax && end < len(value) && !utf8.RuneStart(value[end]); more++ {
			end++
		}
		o.b = safe.AppendString(o.b[:0], value[:end])
		_, _ = w.Write(o.b[1 : len(o.b)-1])
		value = value[end:]
	}
	o.b = append(o.b[:0], '"')
}

// writeLine ends the object, writes it, and starts the next.
func (o *object) writeLine(w *bufio.Writer) {
	o.b = append(o.b, "}\n"...)
	_, _ = w.Write(o.b)
	o.b = o.b[:0]
}
