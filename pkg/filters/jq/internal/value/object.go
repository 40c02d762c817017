// Package value reads, edits and prints gojq's values with what jq keeps and
// gojq does not: the order of keys and the spelling of numbers.
//
// An object is a plain map, as gojq demands, with one extra entry that holds
// its [Layout]. The order therefore lives exactly as long as the object, and
// travels with every copy that gojq makes. Code that counts, lists or prints
// members has to do so through this package.
package value

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync/atomic"
	"unsafe"
)

// LayoutKey is the key of the extra entry. It is not UTF-8, so no filter can
// name it. It sorts first, so that gojq compares objects as if it were not
// there, and it fills gojq's preview of an object in an error message, so that
// the message is the same whichever members were decoded.
const LayoutKey = "\x00\x00\x00\x00\x00\xff"

// Object is a JSON object with its layout.
type Object = map[string]any

// A Layout says how an object is written. Objects may share one.
type Layout struct {
	// keys may include some that have been deleted since.
	keys []string
	// text stands in for the members of an object that was not fully decoded.
	text []byte
	// sole is the one object that an [Editor] may extend keys for.
	sole   unsafe.Pointer
	sorted atomic.Pointer[[]string]

	self  [1]any
	entry any
}

// NewLayout returns the layout with the given distinct keys.
func NewLayout(keys ...string) *Layout {
	l := &Layout{keys: keys}
	l.self[0] = l
	l.entry = l.self[:0]
	return l
}

// Entry returns what an object holds under [LayoutKey]. To gojq it is an empty
// array, equal to any other; the layout lies in the array's spare capacity.
func (l *Layout) Entry() any { return l.entry }

// Object returns the object that has a value for each of the layout's keys.
func (l *Layout) Object(values ...any) Object {
	object := make(Object, len(values)+1)
	object[LayoutKey] = l.entry
	for i, v := range values {
		object[l.keys[i]] = v
	}
	return object
}

// layoutOf falls back on sorted keys for the few maps that gojq makes itself.
func layoutOf(object Object) *Layout {
	if entry, ok := object[LayoutKey].([]any); ok {
		return entry[:1][0].(*Layout)
	}
	if _, ok := object["start"]; ok && len(object) == 2 {
		if _, ok := object["end"]; ok { // a slice in a path
			return NewLayout("start", "end")
		}
	}
	return NewLayout(slices.Sorted(maps.Keys(object))...)
}

// Len returns the number of members.
func Len(object Object) int {
	if _, ok := object[LayoutKey]; ok {
		return len(object) - 1
	}
	return len(object)
}

// Keys returns the keys in order. The caller must not change them.
func Keys(object Object) []string {
	keys := layoutOf(object).keys
	if len(keys) < len(object) {
		return keys
	}
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool {
		_, ok := object[key]
		return !ok
	})
}

// Members yields the keys and values in order.
func Members(object Object) iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for _, key := range Keys(object) {
			if !yield(key, object[key]) {
				return
			}
		}
	}
}

// A Builder makes an object member by member. The zero value is ready to use.
type Builder struct {
	object Object
	keys   []string
}

// Set adds a member. A repeated key keeps its first place and its last value.
func (b *Builder) Set(key string, v any) {
	if b.object == nil {
		b.object = Object{}
	}
	size := len(b.object)
	if b.object[key] = v; len(b.object) > size {
		b.keys = append(b.keys, key)
	}
}

// Object returns the finished object.
func (b *Builder) Object() Object {
	if b.object == nil {
		b.object = Object{}
	}
	b.object[LayoutKey] = NewLayout(b.keys...).entry
	return b.object
}

// Adopt gives a layout to every map in a value that gojq has just made.
func Adopt(v any) any {
	switch v := v.(type) {
	case []any:
		for _, element := range v {
			Adopt(element)
		}
	case Object:
		for _, member := range Members(v) {
			Adopt(member)
		}
		v[LayoutKey] = layoutOf(v).entry
	}
	return v
}

// HideLayouts replaces the previews of objects in one of gojq's messages.
func HideLayouts(message string) string {
	// Only the empty key sorts before the layout's, whose escapes may be cut short.
	for _, start := range []string{`{""`, `{"\`} {
		for {
			before, preview, _ := strings.Cut(message, start)
			_, after, found := strings.Cut(preview, " ...")
			if !found {
				break
			}
			if !strings.HasPrefix(after, "}") {
				after = "}, ..." + after
			}
			message = before + "{..." + after
		}
	}
	return message
}
