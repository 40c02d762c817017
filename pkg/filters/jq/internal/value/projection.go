package value

import (
	"slices"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Projection says which parts of a value a filter can touch. The zero value
// stands for no more than its type, and all of it if it is a scalar.
type Projection struct {
	// Whole is set if anything may be touched.
	Whole bool

	members Layout
	below   []*Projection // for each of members
	// each is for every element or member, if they are iterated over.
	each *Projection
}

// Member includes a member, and returns its projection.
func (p *Projection) Member(key string) *Projection {
	i := slices.Index(p.members.keys, key)
	if i < 0 {
		i = len(p.below)
		p.members = *NewLayout(append(p.members.keys, key)...)
		p.below = append(p.below, new(Projection))
	}
	return p.below[i]
}

// Each includes every element or member, and returns their projection.
func (p *Projection) Each() *Projection {
	if p.each == nil {
		p.each = new(Projection)
	}
	return p.each
}

// Elements returns the projection of an array's elements.
func (p *Projection) Elements() *Projection {
	if p.Whole {
		return p
	}
	return p.Each()
}

// A Copier makes values that outlive their records, for use on another goroutine.
type Copier struct {
	// Reader is that goroutine's decoder, which the copier does not touch.
	Reader *Decoder

	decoder Decoder
	// The container that is being copied whole, and the copy of its text.
	original, copied string
}

// Copy returns a value that a filter with that projection cannot tell from the record.
func (c *Copier) Copy(record ndjson.Value, p *Projection) Value {
	switch kind := record.Kind(); {
	case kind <= ndjson.Null:
		return Null
	case kind == ndjson.String:
		return String(unquoted(string(record.Quoted())))
	case kind < ndjson.String:
		v := c.decoder.scalar(View(record.Raw()))
		if v.Kind() == NumberKind && !v.isFloat() {
			return Literal(string(record.Raw()))
		}
		return v
	case p.Whole || kind == ndjson.Object && p.each != nil:
		c.original, c.copied = View(record.Raw()), string(record.Raw())
		return c.part(record)
	case kind == ndjson.Object:
		object := p.members.NewObject()
		for i, key := range p.members.keys {
			object.Add(c.Copy(record.Get(key), p.below[i]))
		}
		return object.Value()
	case p.each == nil:
		return EmptyArray
	}
	array := NewArray(0)
	for element := range record.Elements() {
		array.Add(c.Copy(element, p.each))
	}
	return array.Value()
}

// part returns a value in the copied text. While the index is at hand, it parses
// the outermost container, and those that are too short to be worth putting off.
func (c *Copier) part(indexed ndjson.Value) Value {
	const short = 128
	raw := indexed.Raw()
	offset, _ := OffsetIn(c.original, View(raw))
	text := c.copied[offset:][:len(raw)]
	if !isOpener(text[0]) {
		return c.decoder.scalar(text)
	}
	if len(text) <= short {
		return c.decoder.plain(indexed, c.part)
	}
	p := c.decoder.container(text)
	if offset == 0 {
		p.fill(indexed, c.part)
	}
	p.decoder = c.Reader
	return p.value()
}
