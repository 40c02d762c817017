package builtin

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

const (
	cannotIterate = "cannot iterate over: %s"
	badKey        = "expected a string for object key but got: %s"
)

// object takes values and keys in turn, the last member first, as gojq varies
// the first argument fastest and jq the last member.
func object(_ any, args []any) any {
	var b value.Builder
	for i := len(args) - 1; i > 0; i -= 2 {
		key, ok := args[i].(string)
		if !ok {
			return typeError{badKey, args[i]}
		}
		b.Set(key, args[i-1])
	}
	return b.Object()
}

var nativeLength = delegate("length")

func length(v any, _ []any) any {
	switch v := v.(type) {
	case value.Object:
		return value.Len(v)
	case []any:
		return len(v)
	case string:
		return utf8.RuneCountInString(v)
	case nil:
		return 0
	}
	return nativeLength(v, nil, nil)
}

func keysUnsorted(v any, _ []any) any {
	switch v := v.(type) {
	case value.Object:
		keys := make([]any, value.Len(v))
		for i, key := range value.Keys(v) {
			keys[i] = key
		}
		return keys
	case []any:
		indices := make([]any, len(v))
		for i := range indices {
			indices[i] = i
		}
		return indices
	}
	return typeError{"%s has no keys", v}
}

func sortedKeys(v any, _ []any) any {
	keys := keysUnsorted(v, nil)
	if _, ok := v.(value.Object); ok {
		slices.SortFunc(keys.([]any), func(a, b any) int { return cmp.Compare(a.(string), b.(string)) })
	}
	return keys
}

// children returns an array's elements or an object's values.
func children(v any) (_ []any, ok bool) {
	object, ok := v.(value.Object)
	if !ok {
		array, ok := v.([]any)
		return array, ok
	}
	members := make([]any, 0, len(object))
	for _, member := range value.Members(object) {
		members = append(members, member)
	}
	return members, true
}

// values returns what .[] yields, or with an argument what .[]? does.
func values(v any, args []any) any {
	switch v.(type) {
	case []any:
		return v
	case value.Object:
		members, _ := children(v)
		return members
	}
	if len(args) > 0 {
		return []any{}
	}
	return typeError{cannotIterate, v}
}

// steps is like values, but returns the keys.
func steps(v any, args []any) any {
	if _, ok := v.(value.Object); ok {
		return keysUnsorted(v, nil)
	}
	return values(v, args)
}

func is(v any, args []any) any { return gojq.TypeOf(v) == args[0].(string) }

func isArray(v any, _ []any) any {
	_, ok := v.([]any)
	return ok
}

// notString guards an index by number, which only gojq allows on a string.
func notString(v any, _ []any) any {
	if _, ok := v.(string); ok {
		return typeError{"expected an array but got: %s", v}
	}
	return v
}

var entryLayout = value.NewLayout("key", "value")

func toEntries(v any, _ []any) any {
	keys := keysUnsorted(v, nil)
	entries, ok := keys.([]any)
	if !ok {
		return keys
	}
	members, _ := children(v)
	for i, key := range entries {
		entries[i] = entryLayout.Object(key, members[i])
	}
	return entries
}

func fromEntries(v any, _ []any) any {
	entries, ok := children(v)
	if !ok {
		return typeError{cannotIterate, v}
	}
	var b value.Builder
	for _, e := range entries {
		entry, ok := e.(value.Object)
		if !ok {
			return typeError{"expected an object but got: %s", e}
		}
		var key any
		for _, name := range [...]string{"key", "Key", "name", "Name"} {
			if key = entry[name]; key != nil && key != false {
				break
			}
		}
		name, ok := key.(string)
		if !ok {
			return typeError{badKey, key}
		}
		member, ok := entry["value"]
		if !ok {
			member = entry["Value"]
		}
		b.Set(name, member)
	}
	return b.Object()
}

// withValues replaces the children of a container. Its argument has an array
// for each of them, which holds the new value or is empty to remove the child.
func withValues(v any, args []any) any {
	replacements := args[0].([]any)
	object, ok := v.(value.Object)
	if !ok {
		array := make([]any, 0, len(replacements))
		for _, replacement := range replacements {
			array = append(array, replacement.([]any)...)
		}
		return array
	}
	var b value.Builder
	for i, key := range value.Keys(object) {
		for _, member := range replacements[i].([]any) {
			b.Set(key, member)
		}
	}
	return b.Object()
}

func adopt(v any, _ []any) any { return value.Adopt(v) }
