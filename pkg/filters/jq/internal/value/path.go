package value

import (
	"math"
	"slices"
)

var errPathTooDeep = Errorf("Path too deep")

// AsPath returns the keys of a path, in a list that no update will change.
func AsPath(path Value) ([]Value, error) {
	if path.Kind() != ArrayKind {
		return nil, Errorf("Path must be specified as an array")
	}
	if path.Len() > MaxDepth {
		return nil, errPathTooDeep
	}
	if c := path.open(); c.revision == nil {
		return c.items, nil
	}
	return slices.Clone(path.Items()), nil
}

// GetPath returns what is at a path.
func GetPath(v Value, path []Value) (Value, error) {
	for _, key := range path {
		var err error
		v, err = Index(v, key)
		if err != nil {
			return Null, err
		}
	}
	return v, nil
}

// SetPath returns v with item at a path.
func SetPath(v Value, path []Value, item Value) (Value, error) {
	return Update(v, path, func(Value) (Value, error) { return item, nil })
}

// Update returns v with what is at a path replaced by what f makes of it.
func Update(v Value, path []Value, f func(Value) (Value, error)) (Value, error) {
	switch {
	case len(path) == 0:
		return f(v)
	case len(path) > MaxDepth:
		return Null, errPathTooDeep
	}
	item, err := Index(v, path[0])
	if err != nil {
		return Null, err
	}
	item, err = Update(item, path[1:], f)
	if err != nil {
		return Null, err
	}
	return with(v, path[0], item)
}

// DeletePaths returns v without what is at the paths, which are all taken to be
// paths in v as it is.
func DeletePaths(v, paths Value) (Value, error) {
	if paths.Kind() != ArrayKind {
		return Null, Errorf("Paths must be specified as an array")
	}
	order, err := Order(paths.Items())
	if err != nil {
		return Null, err
	}
	sorted := make([][]Value, len(order))
	for i, place := range order {
		path := paths.At(place)
		if path.Kind() != ArrayKind {
			return Null, Errorf("Path must be specified as array, not %v", path.Kind())
		}
		sorted[i], err = AsPath(path)
		if err != nil {
			return Null, err
		}
	}
	switch {
	case len(sorted) == 0:
		return v, nil
	case len(sorted[0]) == 0:
		return Null, nil
	}
	return deleteSorted(v, sorted, 0)
}

// deleteSorted takes paths that lead to v in their first depth keys, and go on.
func deleteSorted(v Value, paths [][]Value, depth int) (Value, error) {
	var room [4]Value
	doomed := room[:0]
	for len(paths) > 0 {
		key, n := paths[0][depth], 1
		for n < len(paths) && sameKey(key, paths[n][depth]) {
			n++
		}
		var err error
		if len(paths[0]) == depth+1 {
			doomed = append(doomed, key)
		} else {
			v, err = deleteBelow(v, key, paths[:n], depth+1)
		}
		if err != nil {
			return Null, err
		}
		paths = paths[n:]
	}
	return without(v, doomed)
}

func sameKey(a, b Value) bool {
	same, _ := Equal(a, b) // The keys have been sorted, so they are not too deep.
	return same
}

func deleteBelow(v, key Value, paths [][]Value, depth int) (Value, error) {
	item, err := Index(v, key)
	if err != nil || item.IsNull() {
		return v, err
	}
	item, err = deleteSorted(item, paths, depth)
	if err != nil {
		return Null, err
	}
	return with(v, key, item)
}

func without(v Value, keys []Value) (Value, error) {
	switch {
	case len(keys) == 0 || v.IsNull():
		return v, nil
	case v.Kind() == ArrayKind:
		return withoutElements(v, keys)
	case v.Kind() != ObjectKind:
		return Null, Errorf("Cannot delete fields from %v", v.Kind())
	}
	d := v.Edit()
	for _, key := range keys {
		if key.Kind() != StringKind {
			return Null, Errorf("Cannot delete %v field of object", key.Kind())
		}
		d.remove(key.Text())
	}
	return d.compacted(), nil
}

func withoutElements(v Value, keys []Value) (Value, error) {
	c := container{items: slices.Clone(v.Items())}
	for _, key := range keys {
		start, end, err := doomedRange(key, len(c.items))
		if err != nil {
			return Null, err
		}
		for i := max(start, 0); i < min(end, len(c.items)); i++ {
			c.items[i] = hole
		}
	}
	return c.withoutHoles().value(), nil
}

func doomedRange(key Value, length int) (start, end int, err error) {
	switch key.Kind() {
	case ObjectKind:
		return sliceBounds(key, length)
	case NumberKind:
		// Between -1 and 0, jq reads the first element but deletes none.
		if f := key.Float(); f < 0 && math.Trunc(f) == 0 {
			return 0, 0, nil
		}
		start = resolveIndex(key, length)
		return start, start + 1, nil
	}
	return 0, 0, Errorf("Cannot delete %v element of array", key.Kind())
}
