package value

import (
	"math"
	"slices"
	"strings"
)

// maxIndex is the highest index that jq assigns to.
const maxIndex = math.MaxInt32 >> 2

var errSliceBounds = Errorf("Array/string slice indices must be integers")

// Index returns v[key]. A slice has the key {"start": ..., "end": ...}.
func Index(v, key Value) (Value, error) {
	kind, keyKind := v.Kind(), key.Kind()
	switch {
	case kind == ObjectKind && keyKind == StringKind:
		member, _ := v.Get(key.Text())
		return member, nil
	case kind == ArrayKind && keyKind == NumberKind:
		items := v.open().items
		if i := resolveIndex(key, len(items)); 0 <= i && i < len(items) {
			return items[i], nil
		}
		return Null, nil
	case kind == NullKind && (keyKind == StringKind || keyKind == NumberKind || keyKind == ObjectKind):
		return Null, nil
	case kind == ArrayKind && keyKind == ObjectKind:
		start, end, err := sliceBounds(key, v.Len())
		if err != nil {
			return Null, err
		}
		return v.subArray(start, end), nil
	case kind == StringKind && keyKind == ObjectKind:
		return subString(v.Text(), key)
	case kind == ArrayKind && keyKind == ArrayKind:
		return occurrences(v.Items(), key.Items())
	}
	return Null, Errorf("Cannot index %v with %v", kind, key)
}

// resolveIndex counts a negative index from the end. NaN gives a negative result.
func resolveIndex(key Value, length int) int {
	f := key.Float()
	switch {
	case f > -1:
		return int(min(f, math.MaxInt32))
	case f >= math.MinInt32:
		return int(f) + length
	}
	return -1
}

func sliceBounds(key Value, length int) (start, end int, err error) {
	from, hasStart := sliceBound(key, "start", 0, length)
	to, hasEnd := sliceBound(key, "end", length, length)
	if !hasStart || !hasEnd {
		return 0, 0, errSliceBounds
	}
	start = int(from)
	return start, max(start, int(math.Ceil(to))), nil
}

func sliceBound(key Value, name string, fallback, length int) (float64, bool) {
	bound, ok := key.Get(name)
	if bound.Kind() != NumberKind {
		return float64(fallback), ok && bound.IsNull()
	}
	f := bound.Float()
	if math.IsNaN(f) {
		return float64(fallback), true
	}
	if f < 0 {
		f += float64(length)
	}
	return max(0, min(f, float64(length))), true
}

func subString(text string, key Value) (Value, error) {
	// Only a bound that counts from the end needs the true length.
	length := len(text)
	if slices.ContainsFunc(key.Items(), isNegative) {
		length = CountCharacters(text)
	}
	start, end, err := sliceBounds(key, length)
	part := text[skipCharacters(text, start):]
	if end < length {
		part = part[:skipCharacters(part, end-start)]
	}
	if len(part) < len(text)/16 { // A short part must not keep a long string alive.
		part = strings.Clone(part)
	}
	return String(part), err
}

func isNegative(v Value) bool { return v.Kind() == NumberKind && v.Float() < 0 }

// occurrences returns the indices at which a run of elements starts.
func occurrences(elements, run []Value) (Value, error) {
	found := NewArray(0)
	for start := 0; len(run) > 0 && start+len(run) <= len(elements); start++ {
		same := true
		for i := 0; same && i < len(run); i++ {
			var err error
			same, err = Equal(elements[start+i], run[i])
			if err != nil {
				return Null, err
			}
		}
		if same {
			found.Add(Int(start))
		}
	}
	return found.Value(), nil
}

// with returns v with v[key] set to item. [Index] must have accepted the key.
func with(v, key, item Value) (Value, error) {
	if key.Kind() == StringKind {
		if v.IsNull() {
			v = EmptyObject
		}
		return v.withMember(key.Text(), item), nil
	}
	if v.IsNull() {
		v = EmptyArray
	}
	switch {
	case key.Kind() == NumberKind:
		return v.withElement(key, item)
	case key.Kind() == ArrayKind:
		return Null, Errorf("Cannot update field at array index of array")
	case v.Kind() == StringKind:
		return Null, Errorf("Cannot update string slices")
	}
	return v.withSlice(key, item)
}

func (v Value) withMember(key string, member Value) Value {
	d := v.Edit()
	if place := d.find(key); place >= 0 {
		d.write(place, member)
	} else {
		// Without the clone, a table of totals would keep alive the records that its keys came from.
		d.add(strings.Clone(key), member)
	}
	return d.Value()
}

func (v Value) withElement(key, element Value) (Value, error) {
	d := v.Edit()
	switch i := resolveIndex(key, len(d.items)); {
	case math.IsNaN(key.Float()):
		return Null, Errorf("Cannot set array element at NaN index")
	case i < 0:
		return Null, Errorf("Out of bounds negative array index")
	case i > maxIndex:
		return Null, Errorf("Array index too large")
	case i < len(d.items):
		d.write(i, element)
	case i == len(d.items):
		d.push(element)
	default:
		d.push(append(make([]Value, i-len(d.items), i-len(d.items)+1), element)...)
	}
	return d.Value(), nil
}

func (v Value) withSlice(key, replacement Value) (Value, error) {
	start, end, err := sliceBounds(key, v.Len())
	switch {
	case err != nil:
		return Null, err
	case replacement.Kind() != ArrayKind:
		return Null, Errorf("A slice of an array can only be assigned another array")
	case replacement.Len() == end-start:
		d := v.Edit()
		for i, element := range replacement.All() {
			d.write(start+i, element)
		}
		return d.Value(), nil
	}
	tail := slices.Clone(v.Items()[end:])
	d := v.subArray(0, start).Edit()
	d.push(replacement.Items()...)
	d.push(tail...)
	return d.Value(), nil
}
