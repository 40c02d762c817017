package value

import "slices"

// Updates take constant time although values never change. The newest version
// of a large container writes to the items that it shares with older versions,
// and notes what it overwrote. An older version that is read again makes itself
// a copy with those writes undone. jq copies in just those cases, as they are
// the ones where its count of references is above one.

// A revision is a state of shared items. It is the current one while next is nil.
type revision struct {
	*storage
	next *revision
	// The write that led to next. Its place counts from the end of the items'
	// capacity, which is the same for all slices of them.
	fromEnd     int
	overwritten Value
}

// storage is what all revisions of some items have in common.
type storage struct {
	capacity int
	// unused is how many items at the end no version has had yet.
	unused int
	// writesLeft bounds the notes that an old version can keep alive.
	writesLeft int
}

// restore gives an outdated version items of its own.
func (c *container) restore() {
	var writes []*revision
	for r := c.revision; r.next != nil; r = r.next {
		writes = append(writes, r)
	}
	items := slices.Clone(c.items)
	for _, write := range slices.Backward(writes) {
		if place := cap(c.items) - write.fromEnd; 0 <= place && place < len(items) {
			items[place] = write.overwritten
		}
	}
	c.items, c.revision = items, nil
}

// A Draft is the next version of an array or object. No other value may be
// updated between its first change and its end.
type Draft struct {
	container
	// own is set once the items are a copy that nothing else has.
	own *container
}

// Edit starts a draft of an array or object.
func (v Value) Edit() Draft { return Draft{container: *v.open()} }

// NewDraft starts an object that is expected to get n members. As it shares
// nothing, other values may be updated meanwhile.
func NewDraft(n int) Draft {
	if n == 1 { // This is {(key): value}, which loops merge into their state.
		all := new(struct {
			withItems[[1]Value]
			layout Layout
			keys   [1]string
		})
		all.layout.keys, all.layout.growing = all.keys[:0], true
		return Draft{container{items: all.room[:0], layout: &all.layout}, &all.container}
	}
	d := Draft{own: newContainer(n)}
	d.items = d.own.items
	d.layout = &Layout{keys: make([]string, 0, n), growing: true}
	return d
}

// Value returns the new version, and ends the draft.
func (d *Draft) Value() Value {
	c := d.own
	if c == nil {
		c = new(container)
	} else if n := len(d.items); n > small {
		d.revision = &revision{storage: &storage{capacity: cap(d.items), unused: cap(d.items) - n, writesLeft: n / 2}}
	}
	*c = d.container
	return c.value()
}

// Set gives an object's key a value.
func (d *Draft) Set(key string, v Value) {
	if place := d.find(key); place >= 0 {
		d.write(place, v)
	} else {
		d.add(key, v)
	}
}

func (d *Draft) add(key string, v Value) {
	d.layout = d.layout.with(len(d.items), key)
	d.push(v)
}

// remove deletes a member of an object, if it is there.
func (d *Draft) remove(key string) {
	if place := d.find(key); place >= 0 {
		d.write(place, hole)
		d.holes++
	}
}

// compacted is [Draft.Value] after deletions.
func (d *Draft) compacted() Value {
	if d.holes > 0 && (len(d.items) <= small || d.holes > len(d.items)/2) {
		return d.withoutHoles().value()
	}
	return d.Value()
}

func (d *Draft) write(place int, v Value) {
	switch {
	case d.own != nil:
	case d.mayOverwrite():
		r := d.revision
		r.fromEnd, r.overwritten = cap(d.items)-place, d.items[place]
		r.next = &revision{storage: r.storage}
		r.writesLeft--
		d.revision = r.next
	default:
		d.copyItems(0)
	}
	d.items[place] = v
}

// mayOverwrite is false for a short slice of long storage, where a copy costs
// less than the other versions would have to pay.
func (d *Draft) mayOverwrite() bool {
	r := d.revision
	return r != nil && r.writesLeft > 0 && len(d.items) >= r.capacity/4
}

// push appends items.
func (d *Draft) push(items ...Value) {
	n := len(d.items)
	room := cap(d.items) - n
	switch {
	case room < len(items):
		d.copyItems(len(items))
	case d.own != nil:
	case d.revision != nil && d.revision.unused == room:
		d.revision.unused -= len(items)
	case len(items) == 1 && d.mayOverwrite():
		d.items = d.items[:n+1]
		d.write(n, items[0])
		return
	default:
		d.copyItems(len(items))
	}
	d.items = append(d.items, items...)
}

// copyItems takes a copy with room for more items, and for as many again if
// the container has been updated before.
func (d *Draft) copyItems(more int) {
	size := len(d.items) + more
	if more > 0 && (d.revision != nil || d.own != nil) {
		size += len(d.items)
	}
	d.own = newContainer(size)
	d.items = append(d.own.items, d.items...)
	d.revision = nil
}

// subArray returns the elements from start up to end, without copying many.
func (v Value) subArray(start, end int) Value {
	c := v.open()
	if end-start <= small && c.revision != nil {
		return ArrayOf(c.items[start:end]...)
	}
	return (&container{items: c.items[start:end], revision: c.revision}).value()
}

// ObjectOf returns the object of keys and values, which are given in turns.
func ObjectOf(members ...Value) (Value, error) {
	d := NewDraft(len(members) / 2)
	for i := 0; i < len(members); i += 2 {
		if members[i].Kind() != StringKind {
			return Null, NotAKey(members[i])
		}
		d.Set(members[i].Text(), members[i+1])
	}
	return d.Value(), nil
}

// Shared returns an object that was just made, in a form that goroutines can
// share if they can share its members.
func Shared(object Value) Value { return NewLayout(object.Keys()...).Object(object.Items()...) }
