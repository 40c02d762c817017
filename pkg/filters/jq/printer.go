package jq

import (
	"errors"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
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

// A printer writes outputs to a buffer.
type printer struct {
	format  Format
	encoder value.Encoder

	buffer []byte
	// overflow is called before an output while the buffer is longer than limit.
	limit    int
	overflow func() error
	outcome  Outcome
}

func newPrinter(format Format, overflow func() error) *printer {
	p := &printer{format: format, overflow: overflow}
	p.encoder.Style = value.Style{
		Pretty: format.Pretty, Indent: format.Indent, SortKeys: format.SortKeys, ASCII: format.ASCII,
		Colors: (*value.Colors)(format.Colors),
	}
	return p
}

func (p *printer) print(v value.Value) error {
	if len(p.buffer) > p.limit {
		if err := p.overflow(); err != nil {
			return err
		}
	}
	if err := p.append(v); err != nil {
		return err
	}
	switch p.format.Separator {
	case Newline:
		p.buffer = append(p.buffer, '\n')
	case NUL:
		p.buffer = append(p.buffer, 0)
	}
	p.outcome.Last = Falsy
	if v.Truthy() {
		p.outcome.Last = Truthy
	}
	return nil
}

func (p *printer) append(v value.Value) error {
	switch {
	case !p.format.Raw || v.Kind() != value.StringKind:
		if p.format.Seq {
			p.buffer = append(p.buffer, '\x1e')
		}
		p.buffer = p.encoder.Append(p.buffer, v)
	case p.format.ASCII: // jq keeps the quotes, as the escapes mean nothing without them
		plain := value.Encoder{Style: value.Style{ASCII: true}}
		p.buffer = plain.Append(p.buffer, v)
	case p.format.Separator == NUL && strings.Contains(v.Text(), "\x00"):
		return errHoldsNUL
	default:
		p.buffer = v.AppendText(p.buffer)
	}
	return nil
}
