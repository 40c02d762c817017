package value

import (
	"maps"
	"reflect"
	"slices"
	"unsafe"
)

const (
	// minOwned is how many containers an editor remembers at least. It has to
	// forget at some point, as it keeps alive those that were replaced.
	minOwned = 4096
	// maxSearch is how many values Release looks at before it gives up all.
	maxSearch = 4096
)

// An Editor makes a series of changes to a value without changing the
// original. It copies a container the first time and then owns the copy, which
// keeps many changes to one large container linear.
//
// The zero value is ready to use. A nil Editor copies every time.
type Editor struct {
	owned   map[unsafe.Pointer]struct{}
	largest int
	frozen  bool
	text    []byte // the last result of Concat, with room to grow
}

// SetMember returns object, which may be nil, with one member set.
func (e *Editor) SetMember(object Object, key string, v any) Object {
	object = e.ownObject(object)
	put(object, key, v)
	return object
}

// DeleteMember returns object without one member.
func (e *Editor) DeleteMember(object Object, key string) Object {
	object = e.ownObject(object)
	delete(object, key)
	return object
}

// Merge returns object with all the members of more set.
func (e *Editor) Merge(object, more Object) Object {
	object = e.ownObject(object)
	for key, v := range Members(more) {
		put(object, key, v)
	}
	return object
}

// SetElement returns array, padded with nulls if need be, with one element set.
func (e *Editor) SetElement(array []any, i int, v any) []any {
	array = e.ownArray(array, max(len(array), i+1))
	array[i] = v
	return array
}

// Append returns array followed by more.
func (e *Editor) Append(array, more []any) []any {
	at := len(array)
	array = e.ownArray(array, at+len(more))
	copy(array[at:], more)
	return array
}

// Concat returns a followed by b. If a is its last result it only appends,
// which leaves that string as it is.
func (e *Editor) Concat(a, b string) string {
	if e == nil {
		return a + b
	}
	if len(a) != len(e.text) || unsafe.StringData(a) != unsafe.SliceData(e.text) {
		e.text = append(make([]byte, 0, len(a)+len(b)), a...)
	}
	e.text = append(e.text, b...)
	return view(e.text)
}

// Release gives up the containers in v, which others may hold from now on.
func (e *Editor) Release(v any) {
	if budget := maxSearch; e != nil && len(e.owned) > 0 && !e.release(v, &budget) {
		e.owned = nil
	}
}

// Freeze makes the editor copy every time from now on.
func (e *Editor) Freeze() { e.owned, e.frozen = nil, true }

func (e *Editor) release(v any, budget *int) bool {
	if *budget--; *budget < 0 {
		return false
	}
	switch v := v.(type) {
	case Object:
		delete(e.owned, objectID(v))
		for key, member := range v {
			if key != LayoutKey && !e.release(member, budget) {
				return false
			}
		}
	case []any:
		delete(e.owned, arrayID(v))
		for _, element := range v {
			if !e.release(element, budget) {
				return false
			}
		}
	}
	return true
}

func (e *Editor) ownObject(object Object) Object {
	switch {
	case object == nil:
		object = NewLayout().Object()
	case e.owns(objectID(object)):
		return object
	default:
		object = maps.Clone(object)
	}
	e.own(objectID(object), len(object))
	return object
}

func (e *Editor) ownArray(array []any, length int) []any {
	room := length
	if e.owns(arrayID(array)) {
		if length <= cap(array) {
			return array[:length]
		}
		delete(e.owned, arrayID(array))
		room *= 2
	}
	grown := make([]any, length, room)
	copy(grown, array)
	e.own(arrayID(grown), length)
	return grown
}

func (e *Editor) owns(id unsafe.Pointer) bool {
	if e == nil {
		return false
	}
	_, ok := e.owned[id]
	return ok
}

func (e *Editor) own(id unsafe.Pointer, size int) {
	if e == nil || e.frozen || id == nil {
		return
	}
	// Forgetting costs another copy of the largest container, so it waits as long.
	if e.largest = max(e.largest, size); e.owned == nil || len(e.owned) > max(minOwned, e.largest) {
		e.owned = map[unsafe.Pointer]struct{}{}
	}
	e.owned[id] = struct{}{}
}

// put sets a member of an object that no one else holds.
func put(object Object, key string, v any) {
	if _, ok := object[key]; !ok {
		layout := layoutOf(object)
		if layout.sole != objectID(object) {
			layout = NewLayout(slices.Clip(Keys(object))...)
			layout.sole = objectID(object)
			object[LayoutKey] = layout.entry
		}
		layout.keys = append(layout.keys, key)
	}
	object[key] = v
}

func objectID(object Object) unsafe.Pointer { return reflect.ValueOf(object).UnsafePointer() }

// arrayID is the end of the backing array, which all slices of it have in common.
func arrayID(array []any) unsafe.Pointer {
	if cap(array) == 0 {
		return nil
	}
	return unsafe.Pointer(&array[:cap(array)][cap(array)-1])
}
