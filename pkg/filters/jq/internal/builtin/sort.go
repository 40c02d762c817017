package builtin

import (
	"cmp"
	"slices"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// A ranked element has the key that it is sorted by, and its place before that.
type ranked struct {
	key   any
	index int
}

// rank sorts the elements of v by the keys in the first argument.
func rank(v any, args []any) (elements []any, order []ranked, err error) {
	elements, ok := v.([]any)
	if !ok {
		return nil, nil, typeError{"%s cannot be sorted, as it is not an array", v}
	}
	keys := args[0].([]any)
	// Keys mostly come wrapped in an array of one, which changes nothing in their order.
	wrapped := !slices.ContainsFunc(keys, func(key any) bool {
		array, _ := key.([]any)
		return len(array) != 1
	})
	order = make([]ranked, len(keys))
	for i, key := range keys {
		if wrapped {
			key = key.([]any)[0]
		}
		order[i] = ranked{key, i}
	}
	slices.SortFunc(order, func(a, b ranked) int {
		return cmp.Or(value.Compare(a.key, b.key), a.index-b.index)
	})
	sorted := make([]any, len(order))
	for i, r := range order {
		sorted[i] = elements[r.index]
	}
	return sorted, order, nil
}

func sort(v any, args []any) any {
	sorted, _, err := rank(v, args)
	if err != nil {
		return err
	}
	return sorted
}

func group(v any, args []any) any {
	sorted, order, err := rank(v, args)
	if err != nil {
		return err
	}
	groups, start := []any{}, 0
	for end := 1; end <= len(order); end++ {
		if end == len(order) || value.Compare(order[start].key, order[end].key) != 0 {
			groups, start = append(groups, sorted[start:end:end]), end
		}
	}
	return groups
}
