package plan

import (
	"maps"
	"slices"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A need says what a filter can find out about a value. Needs are never changed.
//
// The nil need is the least there is: a value's type, a scalar's value and an
// array's length, and the same again for each of an array's elements.
type need struct {
	all bool
	// printed values are written as JSON, for which an object's text will do.
	printed bool
	// open objects need all their keys, and members of each value.
	open     bool
	members  *need
	fields   map[string]*need
	elements *need
}

var (
	everything = &need{all: true}
	printing   = &need{printed: true}
	allKeys    = &need{open: true}
)

func field(key string, n *need) *need { return &need{fields: map[string]*need{key: n}} }
func elements(n *need) *need          { return &need{elements: n} }
func children(n *need) *need          { return &need{open: true, members: n, elements: n} }

func union(a, b *need) *need {
	switch {
	case a == nil || a == b || b != nil && b.all:
		return b
	case b == nil || a.all:
		return a
	}
	n := &need{
		printed: a.printed || b.printed, open: a.open || b.open,
		members: union(a.members, b.members), elements: union(a.elements, b.elements), fields: map[string]*need{},
	}
	maps.Copy(n.fields, a.fields)
	for key, f := range b.fields {
		n.fields[key] = union(n.fields[key], f)
	}
	return n
}

// exceeds reports whether n has more parts than budget, which it counts down.
func (n *need) exceeds(budget *int) bool {
	if n == nil {
		return false
	}
	if *budget--; *budget < 0 || n.members.exceeds(budget) || n.elements.exceeds(budget) {
		return true
	}
	for _, f := range n.fields {
		if f.exceeds(budget) {
			return true
		}
	}
	return false
}

// inherited is what n implies for everything inside the value.
func (n *need) inherited() *need {
	switch {
	case n.all:
		return everything
	case n.printed:
		return printing
	}
	return nil
}

// element returns the need of each element of an array that is needed as n.
func (n *need) element() *need {
	if n == nil {
		return nil
	}
	return union(n.inherited(), n.elements)
}

// member is like element, for one member of an object.
func (n *need) member(key string) *need {
	if n == nil {
		return nil
	}
	return union(union(n.inherited(), n.members), n.fields[key])
}

// anyMember is like member, for a key that is not known.
func (n *need) anyMember() *need {
	if n == nil {
		return nil
	}
	each := union(n.inherited(), n.members)
	for _, f := range n.fields {
		each = union(each, f)
	}
	return each
}

func (n *need) projection() *value.Projection {
	if n == nil || n == printing {
		p := &value.Projection{Printable: n != nil}
		p.Elements = p
		return p
	}
	if n.all {
		return nil
	}
	p := &value.Projection{Open: n.open, Printable: n.printed, Elements: n.element().projection()}
	if n.open {
		p.Members = union(n.inherited(), n.members).projection()
	}
	for _, key := range slices.Sorted(maps.Keys(n.fields)) {
		below := n.fields[key]
		if n.open {
			below = n.member(key)
		}
		p.Fields = append(p.Fields, value.Field{Key: key, Projection: below.projection()})
	}
	return p
}

// looksInside reports whether decoding by n goes into a container.
func (n *need) looksInside() bool {
	return n != nil && (n.all || n.open || len(n.fields) > 0 || n.elements != nil)
}

func (n *need) outline(o *ndjson.Outline) {
	if n == nil {
		return
	}
	if n.all || n.members.looksInside() {
		o.AddAll()
		return
	}
	inside := union(&need{fields: n.fields}, n.elements)
	for key, f := range inside.fields {
		if f.looksInside() {
			f.outline(o.Add(key))
		}
	}
}
