package value

import (
	"math"
	"strings"
)

func bothAre(kind Kind, a, b Value) bool { return a.Kind() == kind && b.Kind() == kind }

// Add returns a + b.
func Add(a, b Value) (Value, error) {
	if a.isFloat() && b.isFloat() {
		return Number(a.float() + b.float()), nil
	}
	return add(a, b)
}

func add(a, b Value) (Value, error) {
	switch {
	case bothAre(NumberKind, a, b):
		return Number(a.Float() + b.Float()), nil
	case a.IsNull():
		return b, nil
	case b.IsNull():
		return a, nil
	case bothAre(StringKind, a, b):
		return concatenate(a, b), nil
	case bothAre(ArrayKind, a, b):
		if b.Len() == 0 {
			return a, nil
		}
		sum := a.Edit()
		sum.push(b.Items()...)
		return sum.Value(), nil
	case bothAre(ObjectKind, a, b):
		sum := a.Edit()
		for place, member := range b.All() {
			sum.Set(b.KeyAt(place).Text(), member)
		}
		return sum.Value(), nil
	}
	return Null, Errorf("%v and %v cannot be added", a, b)
}

// Subtract returns a - b.
func Subtract(a, b Value) (Value, error) {
	switch {
	case a.isFloat() && b.isFloat():
		return Number(a.float() - b.float()), nil
	case bothAre(NumberKind, a, b):
		return Number(a.Float() - b.Float()), nil
	case bothAre(ArrayKind, a, b):
		return a.Map(func(element Value) (Value, bool, error) {
			for _, unwanted := range b.Items() {
				same, err := Equal(element, unwanted)
				if same || err != nil {
					return Null, false, err
				}
			}
			return element, true, nil
		})
	}
	return Null, Errorf("%v and %v cannot be subtracted", a, b)
}

// Multiply returns a * b.
func Multiply(a, b Value) (Value, error) {
	switch {
	case bothAre(NumberKind, a, b):
		return Number(a.Float() * b.Float()), nil
	case a.Kind() == StringKind && b.Kind() == NumberKind:
		return repeat(a.Text(), b.Float())
	case a.Kind() == NumberKind && b.Kind() == StringKind:
		return repeat(b.Text(), a.Float())
	case bothAre(ObjectKind, a, b):
		return merge(a, b, 0)
	}
	return Null, Errorf("%v and %v cannot be multiplied", a, b)
}

func repeat(text string, times float64) (Value, error) {
	if times < 0 || math.IsNaN(times) {
		return Null, nil
	}
	count := int64(min(times, math.MaxInt32))
	if count*int64(len(text)) >= math.MaxInt32 {
		return Null, Errorf("Repeat string result too long")
	}
	return String(strings.Repeat(text, int(count))), nil
}

func merge(a, b Value, depth int) (Value, error) {
	if depth > MaxDepth {
		return Null, Errorf("Object merge too deep")
	}
	for place, member := range b.All() {
		key := b.KeyAt(place).Text()
		if old, _ := a.Get(key); bothAre(ObjectKind, old, member) {
			var err error
			member, err = merge(old, member, depth+1)
			if err != nil {
				return Null, err
			}
		}
		a = a.withMember(key, member)
	}
	return a, nil
}

// Divide returns a / b.
func Divide(a, b Value) (Value, error) {
	switch {
	case bothAre(StringKind, a, b):
		return Split(a.Text(), b.Text()), nil
	case !bothAre(NumberKind, a, b):
		return Null, Errorf("%v and %v cannot be divided", a, b)
	case b.Float() == 0:
		return Null, Errorf("%v and %v cannot be divided because the divisor is zero", a, b)
	}
	return Number(a.Float() / b.Float()), nil
}

// Remainder returns a % b, for which both are cut to integers.
func Remainder(a, b Value) (Value, error) {
	if !bothAre(NumberKind, a, b) {
		return Null, Errorf("%v and %v cannot be divided (remainder)", a, b)
	}
	x, y := a.Float(), b.Float()
	if math.IsNaN(x) || math.IsNaN(y) {
		return Number(math.NaN()), nil
	}
	divisor := truncate(y)
	if divisor == 0 {
		return Null, Errorf("%v and %v cannot be divided (remainder) because the divisor is zero", a, b)
	}
	return Number(float64(truncate(x) % divisor)), nil
}

func truncate(f float64) int64 {
	switch {
	case f >= math.MaxInt64:
		return math.MaxInt64
	case f <= math.MinInt64:
		return math.MinInt64
	}
	return int64(f)
}
