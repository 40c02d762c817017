package value

import (
	"iter"
	"unsafe"
)

// small is the size up to which a container is copied by an update, and searched
// without a hash.
const small = 12

// A container is one version of an array or an object.
type container struct {
	items []Value
	// layout is nil for an array. It may have more keys than there are items.
	layout *Layout
	// revision is nil if the items will never be written to.
	revision *revision
	// holes counts the items of members that were deleted.
	holes int
}

// hole stands in the place of a deleted member, so that the others keep theirs.
var hole = Value{bits: kindMask}

// Values without members.
var (
	EmptyArray  = Array(nil)
	EmptyObject = NewLayout().Object()
)

func (c *container) value() Value {
	if c.layout != nil {
		return Value{unsafe.Pointer(c), uint64(ObjectKind)}
	}
	return Value{unsafe.Pointer(c), uint64(ArrayKind)}
}

// open returns the container of an array or object, ready to be read until the
// next update of any value.
func (v Value) open() *container {
	c := (*container)(v.ptr)
	if c.revision != nil && c.revision.next != nil {
		c.refresh()
	}
	return c
}

func (c *container) refresh() {
	if c.revision == unparsed {
		(*parsedContainer)(unsafe.Pointer(c)).parse()
	} else {
		c.restore()
	}
}

// newContainer returns an empty container with room for n items, in one
// allocation if they are few.
func newContainer(n int) *container {
	switch {
	case n <= 1:
		both := new(withItems[[1]Value])
		return both.holding(both.room[:0])
	case n <= 2:
		both := new(withItems[[2]Value])
		return both.holding(both.room[:0])
	case n <= 4:
		both := new(withItems[[4]Value])
		return both.holding(both.room[:0])
	}
	return &container{items: makeList[Value](0, n)}
}

type withItems[Room any] struct {
	container
	room Room
}

func (c *container) holding(items []Value) *container {
	c.items = items
	return c
}

// Array returns an array that takes over the elements.
func Array(elements []Value) Value { return (&container{items: elements}).value() }

// ArrayOf returns an array of a copy of the elements.
func ArrayOf(elements ...Value) Value {
	c := newContainer(len(elements))
	c.items = append(c.items, elements...)
	return c.value()
}

// A Builder makes an array, or an object whose keys are known.
type Builder struct{ c *container }

// NewArray starts an array that is expected to get n elements.
func NewArray(n int) Builder { return Builder{newContainer(n)} }

// Add appends an element, or the value of the next key.
func (b Builder) Add(v Value) { b.c.items = appendDoubling(b.c.items, v) }

// Value returns what was built, and ends the builder's use.
func (b Builder) Value() Value { return b.c.value() }

// Len returns how many elements or members an array or object has.
func (v Value) Len() int {
	c := v.open()
	return len(c.items) - c.holes
}

// At returns an element of an array.
func (v Value) At(i int) Value { return v.open().items[i] }

// Items returns the elements of an array or the values of an object. They are
// only to be read, and only until the next update of any value.
func (v Value) Items() []Value {
	c := v.open()
	if c.holes > 0 {
		c = c.withoutHoles()
	}
	return c.items
}

// Keys returns the keys of an object in their order. They are only to be read.
func (v Value) Keys() []string {
	c := v.open()
	if c.holes > 0 {
		c = c.withoutHoles()
	}
	return c.layout.keys[:len(c.items)]
}

// All yields what [Value.Items] returns, and may be interleaved with updates.
// With each item comes its place, for [Value.KeyAt].
func (v Value) All() iter.Seq2[int, Value] {
	return func(yield func(int, Value) bool) {
		for place := range len(v.open().items) {
			item := v.open().items[place]
			if item != hole && !yield(place, item) {
				return
			}
		}
	}
}

// KeyAt returns the key or index of an item that [Value.All] has yielded.
func (v Value) KeyAt(place int) Value {
	if layout := v.open().layout; layout != nil {
		return String(layout.keys[place])
	}
	return Int(place)
}

// Get returns a member of an object, or null and false.
func (v Value) Get(key string) (Value, bool) {
	if v.bits&parsedForm != 0 {
		if p := (*parsedContainer)(v.ptr); p.lookupsLeft > 0 {
			return p.lookUp(key)
		}
	}
	c := v.open()
	place := c.find(key)
	if place < 0 {
		return Null, false
	}
	return c.items[place], true
}

// find returns the place of a member, or -1.
func (c *container) find(key string) int {
	place := c.layout.find(key, len(c.items))
	if place >= 0 && c.items[place] == hole {
		return -1
	}
	return place
}

// Map returns an array or object with each item replaced by what f makes of it,
// and without those for which it reports false.
func (v Value) Map(f func(Value) (Value, bool, error)) (Value, error) {
	old := v.open()
	c := newContainer(len(old.items))
	c.layout = old.layout
	for place := range len(old.items) {
		item := v.open().items[place]
		kept := item != hole
		if kept {
			var err error
			item, kept, err = f(item)
			if err != nil {
				return Null, err
			}
		}
		if !kept {
			item = hole
			c.holes++
		}
		c.items = append(c.items, item)
	}
	if c.holes > 0 {
		c = c.withoutHoles()
	}
	return c.value(), nil
}

func (c *container) withoutHoles() *container {
	dense := newContainer(len(c.items) - c.holes)
	var keys []string
	if c.layout != nil {
		keys = make([]string, 0, cap(dense.items))
	}
	for place, item := range c.items {
		if item == hole {
			continue
		}
		dense.items = append(dense.items, item)
		if c.layout != nil {
			keys = append(keys, c.layout.keys[place])
		}
	}
	if c.layout != nil {
		dense.layout = NewLayout(keys...)
	}
	return dense
}
