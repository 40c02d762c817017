package jq

import (
	"errors"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A Format says how outputs are written. The zero value is one line of compact JSON each.
type Format struct {
	// Pretty puts each member on a line of its own, indented by Indent.
	Pretty bool
	Indent string
	// SortKeys writes members by key, and ASCII escapes all other characters.
	SortKeys, ASCII bool
	// Colors is nil for plain text. It holds the parameters of terminal colour
	// sequences, such as "1;34", for null, false, true, numbers, strings,
	// arrays, objects and keys.
	Colors *[8]string
	// Raw writes a string as its text.
	Raw bool
	// Separator is what follows each output.
	Separator Separator
	// Seq puts a record separator in front of each JSON text, as in RFC 7464.
	Seq bool
}

// A Separator ends an output.
type Separator uint8

// The separators. A raw string that holds a NUL cannot be ended by one, and is an error.
const (
	Newline Separator = iota
	NoSeparator
	NUL
)

var errHoldsNUL = errors.New("a string that holds a NUL cannot be written with NUL as the separator")

// A printer is the sink that writes outputs to a buffer.
type printer struct {
	format  Format
	encoder value.Encoder
	decoder value.Decoder

	buffer []byte
	// overflow is called before an output while the buffer is longer than limit.
	limit    int
	overflow func() error
	// start is where the outputs for the current input begin.
	start   int
	outcome Outcome
}

func newPrinter(format Format, overflow func() error) *printer {
	p := &printer{format: format, overflow: overflow}
	p.encoder.Style = value.Style{
		Pretty: format.Pretty, Indent: format.Indent, SortKeys: format.SortKeys, ASCII: format.ASCII,
		Colors: (*value.Colors)(format.Colors),
	}
	return p
}

func (p *printer) value(v any) error {
	if err := p.makeRoom(); err != nil {
		return err
	}
	if text, ok := v.(string); ok && p.format.Raw {
		return p.raw(text)
	}
	return p.end(p.encoder.Append(p.beginJSON(), v), v != nil && v != false)
}

func (p *printer) part(v ndjson.Value) error {
	if err := p.makeRoom(); err != nil {
		return err
	}
	kind := v.Kind()
	if kind == ndjson.String && p.format.Raw {
		text, ok := p.decoder.Peek(v.Quoted())
		if !ok {
			return value.ErrMalformed
		}
		return p.raw(text)
	}
	return p.end(p.encoder.AppendText(p.beginJSON(), textOf(v)), kind > ndjson.Bool || v.True())
}

func (p *printer) makeRoom() error {
	if len(p.buffer) > p.limit {
		return p.overflow()
	}
	return nil
}

func (p *printer) raw(text string) error {
	switch {
	case p.format.ASCII: // jq keeps the quotes, as the escapes mean nothing without them
		plain := value.Encoder{Style: value.Style{ASCII: true}}
		return p.end(plain.Append(p.buffer, text), true)
	case p.format.Separator == NUL && strings.Contains(text, "\x00"):
		return errHoldsNUL
	}
	return p.end(append(p.buffer, text...), true)
}

func (p *printer) beginJSON() []byte {
	if p.format.Seq {
		return append(p.buffer, '\x1e')
	}
	return p.buffer
}

// end takes the buffer with one more output in it.
func (p *printer) end(buffer []byte, truthy bool) error {
	if p.encoder.Malformed {
		p.encoder.Malformed = false
		return value.ErrMalformed
	}
	switch p.format.Separator {
	case Newline:
		buffer = append(buffer, '\n')
	case NUL:
		buffer = append(buffer, 0)
	}
	p.buffer, p.outcome.Last = buffer, Falsy
	if truthy {
		p.outcome.Last = Truthy
	}
	return nil
}
