package builtin

import (
	"slices"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// A descent yields a value and all that is in it, parents first.
type descent struct{ pending []any }

func descend(v any, _ []any) gojq.Iter { return &descent{append(make([]any, 0, 32), v)} }

func (d *descent) Next() (any, bool) {
	last := len(d.pending) - 1
	if last < 0 {
		return nil, false
	}
	next := d.pending[last]
	d.pending = d.pending[:last]
	switch next := next.(type) {
	case []any:
		d.pending = append(d.pending, next...)
	case value.Object:
		for _, member := range value.Members(next) {
			d.pending = append(d.pending, member)
		}
	}
	slices.Reverse(d.pending[last:])
	return next, true
}

// eachChild calls visit with the path and value of each child until it says no.
func eachChild(v any, path []any, visit func(path []any, child any) bool) bool {
	path = slices.Clip(path)
	switch v := v.(type) {
	case []any:
		for i, element := range v {
			if !visit(append(path, i), element) {
				return false
			}
		}
	case value.Object:
		for key, member := range value.Members(v) {
			if !visit(append(path, key), member) {
				return false
			}
		}
	}
	return true
}

func paths(v any, _ []any) gojq.Iter {
	var found []any
	var visit func([]any, any) bool
	visit = func(path []any, child any) bool {
		found = append(found, path)
		return eachChild(child, path, visit)
	}
	eachChild(v, nil, visit)
	return gojq.NewIter(found...)
}

func toStream(v any, _ []any) gojq.Iter {
	var events []any
	Stream(v, func(event any) bool {
		events = append(events, event)
		return true
	})
	return gojq.NewIter(events...)
}

// Stream yields the events of v's streamed form, and reports whether it got to the end.
func Stream(v any, yield func(event any) bool) bool { return stream([]any{}, v, yield) }

func stream(path []any, v any, yield func(any) bool) bool {
	var last []any
	if !eachChild(v, path, func(path []any, child any) bool {
		last = path
		return stream(path, child, yield)
	}) {
		return false
	}
	if last == nil {
		return yield([]any{path, v})
	}
	return yield([]any{last})
}
