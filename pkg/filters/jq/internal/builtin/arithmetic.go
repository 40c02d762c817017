package builtin

import (
	"encoding/json"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// Only objects need these operators. Numbers and strings are handled too,
// because a call to gojq would cost many times what the operation does.

var (
	nativeAdd      = delegate("$a + $b")
	nativeMultiply = delegate("$a * $b")
)

func add(_ any, args []any) any { return plus(nil, args[0], args[1]) }

func plus(editor *value.Editor, a, b any) any {
	if a == nil {
		return b
	}
	switch b := b.(type) {
	case nil:
		return a
	case value.Object:
		if a, ok := a.(value.Object); ok {
			return editor.Merge(a, b)
		}
	case []any:
		if a, ok := a.([]any); ok {
			return editor.Append(a, b)
		}
	case string:
		if a, ok := a.(string); ok {
			return editor.Concat(a, b)
		}
	case int:
		if a, ok := a.(int); ok && (a+b > a) == (b > 0) {
			return a + b
		}
	}
	if x, y, ok := floats(a, b); ok {
		return x + y
	}
	return nativeAdd(nil, a, b)
}

func multiply(_ any, args []any) any {
	a, b := args[0], args[1]
	if x, y, ok := floats(a, b); ok {
		if product := x * y; product != 0 && product == float64(int32(product)) {
			return int(product)
		}
		return x * y
	}
	if a, ok := a.(value.Object); ok {
		if b, ok := b.(value.Object); ok {
			return mergeDeeply(a, b)
		}
	}
	return nativeMultiply(nil, a, b)
}

func floats(a, b any) (x, y float64, ok bool) {
	x, okX := gojq.ToFloat64(a)
	y, okY := gojq.ToFloat64(b)
	return x, y, okX && okY
}

func mergeDeeply(a, b value.Object) value.Object {
	var editor value.Editor
	for key, member := range value.Members(b) {
		if inA, ok := a[key].(value.Object); ok {
			if inB, ok := member.(value.Object); ok {
				member = mergeDeeply(inA, inB)
			}
		}
		a = editor.SetMember(a, key, member)
	}
	return a
}

func sum(v any, _ []any) any {
	terms, ok := children(v)
	if !ok {
		return typeError{cannotIterate, v}
	}
	var (
		editor value.Editor
		total  any
	)
	for _, term := range terms {
		if total = plus(&editor, total, term); isError(total) {
			break
		}
	}
	return total
}

func isError(v any) bool {
	switch v.(type) {
	case nil, int, float64, string, bool, json.Number, []any, value.Object:
		return false // far cheaper than asking for the interface
	}
	_, ok := v.(error)
	return ok
}
