package value

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// MaxDepth is how deeply jq follows a value or a path.
const MaxDepth = 10000

var (
	errEqualityTooDeep   = Errorf("Equality check too deep")
	errComparisonTooDeep = Errorf("Comparison too deep")
)

// Equal reports whether two values are equal as JSON.
func Equal(a, b Value) (bool, error) {
	if a.isFloat() && b.isFloat() {
		return a.float() == b.float(), nil
	}
	return equal(a, b, 0)
}

func equal(a, b Value, depth int) (bool, error) {
	kind := a.Kind()
	switch {
	case kind != b.Kind():
		return false, nil
	case kind == StringKind:
		return a.Text() == b.Text(), nil
	case kind == NumberKind:
		return compareNumbers(a, b) == 0, nil
	case depth > MaxDepth:
		return false, errEqualityTooDeep
	case a == b:
		return true, nil
	case a.Len() != b.Len():
		return false, nil
	}
	left, right := a.open(), b.open()
	for place, item := range left.items {
		if item == hole {
			continue
		}
		if kind == ObjectKind {
			place = right.find(left.layout.keys[place])
		}
		if place < 0 {
			return false, nil
		}
		same, err := equal(item, right.items[place], depth+1)
		if !same {
			return false, err
		}
	}
	return true, nil
}

// Compare returns a number below, at or above zero as a sorts before, with or after b.
func Compare(a, b Value) (int, error) {
	if a.isFloat() && b.isFloat() {
		return compareFloats(a.float(), b.float()), nil
	}
	return compare(a, b, 0)
}

func compare(a, b Value, depth int) (int, error) {
	kind := a.Kind()
	switch {
	case kind != b.Kind() || kind < NumberKind:
		return int(kind) - int(b.Kind()), nil
	case kind == NumberKind:
		return compareNumbers(a, b), nil
	case kind == StringKind:
		return strings.Compare(a.Text(), b.Text()), nil
	case depth > MaxDepth:
		return 0, errComparisonTooDeep
	case kind == ObjectKind:
		return compareObjects(a, b, depth)
	}
	left, right := a.Items(), b.Items()
	for i := range min(len(left), len(right)) {
		order, err := compare(left[i], right[i], depth+1)
		if order != 0 || err != nil {
			return order, err
		}
	}
	return cmp.Compare(len(left), len(right)), nil
}

func compareObjects(a, b Value, depth int) (int, error) {
	keys := a.SortedKeys()
	if !slices.Equal(a.Keys(), b.Keys()) {
		if order := slices.Compare(keys, b.SortedKeys()); order != 0 {
			return order, nil
		}
	}
	for _, key := range keys {
		left, _ := a.Get(key)
		right, _ := b.Get(key)
		order, err := compare(left, right, depth+1)
		if order != 0 || err != nil {
			return order, err
		}
	}
	return 0, nil
}

// SortedKeys returns the keys of an object by code point. They are only to be read.
func (v Value) SortedKeys() []string {
	keys := v.Keys()
	if !slices.IsSorted(keys) {
		keys = slices.Clone(keys)
		slices.Sort(keys)
	}
	return keys
}

// compareFloats puts NaN below every number, itself included.
func compareFloats(x, y float64) int {
	switch {
	case x == y:
		return 0
	case x < y || math.IsNaN(x):
		return -1
	}
	return 1
}

// compareNumbers tells two literals apart by digits that a float64 does not hold.
func compareNumbers(a, b Value) int {
	order := compareFloats(a.Float(), b.Float())
	switch {
	case order != 0 || a.isFloat() && b.isFloat() || !a.isLiteral() || !b.isLiteral():
		return order
	case !a.isFloat() && !b.isFloat() && a.plainText() == b.plainText():
		return 0
	}
	return a.decimal().compare(b.decimal())
}
