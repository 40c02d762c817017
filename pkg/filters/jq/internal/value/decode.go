package value

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/ndjson"
)

// ErrMalformed is the one fault that ndjson leaves to whoever reads a string.
var ErrMalformed = errors.New("a string holds a malformed escape or a raw control character")

// These bound what a decoder keeps from one record to the next.
const (
	maxShapes    = 2048
	maxSignature = 2048
	maxScratch   = 1 << 20
)

// A Decoder builds values from checked text. The zero value is ready to use.
type Decoder struct {
	// Borrow lets values point into their text and into memory that Reset
	// takes back, which saves most allocations.
	Borrow bool
	// Malformed is set on meeting the fault of [ErrMalformed].
	Malformed bool

	shapes    map[string]*shape
	signature []byte
	scratch   []byte
	elements  []any
	spares    spares
	parser    ndjson.Parser
	outline   ndjson.Outline
	copier    *Encoder
}

// A shape is what objects with the same keys in their text have in common.
type shape struct {
	keys      []string // duplicates included
	layout    *Layout
	malformed bool
}

// Reset starts a new record. It ends the life of borrowed values.
func (d *Decoder) Reset() {
	d.Malformed = false
	if d.scratch = d.scratch[:0]; cap(d.scratch) > maxScratch {
		d.scratch = nil
	}
	d.spares.reclaim()
}

// Parse decodes the whole of text, and reports whether it is one JSON value.
func (d *Decoder) Parse(text []byte) (any, bool) {
	d.outline.AddAll()
	parsed := d.parser.Parse(text, &d.outline)
	earlier := d.Malformed
	d.Malformed = false
	v := d.Decode(parsed, nil)
	ok := parsed.Kind() != ndjson.Absent && !d.Malformed
	d.Malformed = earlier
	return v, ok
}

// Decode builds as much of v as p asks for. An absent value is null.
func (d *Decoder) Decode(v ndjson.Value, p *Projection) any {
	switch v.Kind() {
	case ndjson.Bool:
		return v.True()
	case ndjson.Number:
		return Number(v.Raw())
	case ndjson.String:
		return d.keep(d.unquote(v.Quoted()))
	case ndjson.Array:
		return d.array(v, p.element())
	case ndjson.Object:
		if p == nil || p.Open {
			return d.wholeObject(v, p)
		}
		return d.partialObject(v, p)
	default:
		return nil
	}
}

// Line returns a line of raw input as a string.
func (d *Decoder) Line(text []byte) string { return ValidText(d.keep(text)) }

// Peek starts a new record that is one string, and returns what stands between
// its quotes, decoded. The result is borrowed.
func (d *Decoder) Peek(quoted []byte) (text string, ok bool) {
	d.Reset()
	text = view(d.unquote(quoted))
	return text, !d.Malformed
}

// unquote returns text that is good until Reset if the decoder borrows, and
// else until the next call.
func (d *Decoder) unquote(quoted []byte) []byte {
	special := nextSpecial(quoted, 0)
	if special == len(quoted) {
		return quoted
	}
	if !d.Borrow {
		d.scratch = d.scratch[:0]
	} else if len(d.scratch) > maxScratch {
		d.scratch = make([]byte, 0, 2*maxScratch)
	}
	start := len(d.scratch)
	var ok bool
	if d.scratch, ok = ndjson.Unquote(d.scratch, quoted); !ok || hasControl(quoted[special:]) {
		d.Malformed = true
	}
	// jq has its own count of replacement characters.
	if bytes.Contains(d.scratch[start:], replacement) && !utf8.Valid(quoted) {
		d.scratch, _ = ndjson.Unquote(d.scratch[:start], []byte(ValidText(view(quoted))))
	}
	return d.scratch[start:]
}

func (d *Decoder) keep(text []byte) string {
	if d.Borrow {
		return view(text)
	}
	return string(text)
}

func (d *Decoder) array(v ndjson.Value, p *Projection) []any {
	start := len(d.elements)
	for element := range v.Elements() {
		decoded := d.Decode(element, p)
		d.elements = append(d.elements, decoded)
	}
	array := make([]any, len(d.elements)-start)
	copy(array, d.elements[start:])
	clear(d.elements[start:])
	d.elements = d.elements[:start]
	return array
}

func (d *Decoder) wholeObject(v ndjson.Value, p *Projection) Object {
	s := d.shapeOf(v)
	d.Malformed = d.Malformed || s.malformed
	object := d.newObject(len(s.keys), s.layout)
	i := 0
	for _, member := range v.Members() {
		object[s.keys[i]] = d.Decode(member, p.member(s.keys[i]))
		i++
	}
	return object
}

// noKeys is the layout of objects that are never listed or printed.
var noKeys = NewLayout()

func (d *Decoder) partialObject(v ndjson.Value, p *Projection) Object {
	layout := noKeys
	if p.Printable {
		layout = d.textLayout(v.Raw())
	}
	object := d.newObject(len(p.Fields), layout)
	for _, field := range p.Fields {
		if member := v.Get(field.Key); member.Kind() != ndjson.Absent {
			object[field.Key] = d.Decode(member, field.Projection)
		}
	}
	return object
}

func (d *Decoder) newObject(size int, layout *Layout) Object {
	var object Object
	if d.Borrow {
		object = d.spares.object(size + 1)
	} else {
		object = make(Object, size+1)
	}
	object[LayoutKey] = layout.entry
	return object
}

// textLayout checks text that outlives its record now, while the fault can
// still be tied to a line. Borrowed text is checked if it is ever printed.
func (d *Decoder) textLayout(text []byte) *Layout {
	if d.Borrow {
		layout := d.spares.layout()
		layout.text = text
		return layout
	}
	if d.copier == nil {
		d.copier = new(Encoder)
	}
	d.copier.Malformed = false
	layout := NewLayout()
	layout.text = d.copier.AppendText(make([]byte, 0, len(text)), text)
	d.Malformed = d.Malformed || d.copier.Malformed
	return layout
}

func (d *Decoder) shapeOf(v ndjson.Value) *shape {
	d.signature = d.signature[:0]
	for _, member := range v.Members() {
		key := member.QuotedKey()
		d.signature = append(binary.AppendUvarint(d.signature, uint64(len(key))), key...)
	}
	if s := d.shapes[string(d.signature)]; s != nil {
		return s
	}
	s := new(shape)
	var keys Decoder
	for _, member := range v.Members() {
		s.keys = append(s.keys, string(keys.unquote(member.QuotedKey())))
	}
	s.malformed = keys.Malformed
	s.layout = NewLayout(Distinct(s.keys)...)
	if len(d.signature) <= maxSignature {
		if d.shapes == nil || len(d.shapes) == maxShapes {
			d.shapes = map[string]*shape{}
		}
		d.shapes[string(d.signature)] = s
	}
	return s
}

// Distinct returns keys without the repeats.
func Distinct(keys []string) []string {
	seen := make(map[string]bool, len(keys))
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		repeat := seen[key]
		seen[key] = true
		return repeat
	})
}
