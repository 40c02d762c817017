package builtin

import "github.com/streamq/streamq/pkg/filters/jq/internal/value"

func mapValues(v value.Value, f Filter) (value.Value, error) {
	if !v.IsContainer() {
		return value.Null, value.CannotIterate(v)
	}
	return v.Map(f.First)
}

// maxWalkDepth is well within a goroutine's stack.
const maxWalkDepth = 200_000

func walk(c Call) (value.Value, error) { return c.walkInside(c.Input, 0) }

// walkInside applies the filter to all that is inside v, from the leaves up.
func (c *Call) walkInside(v value.Value, depth int) (value.Value, error) {
	f := c.Filter
	switch {
	case !v.IsContainer():
		return v, nil
	case depth > maxWalkDepth:
		return fail("Recursion too deep")
	case c.Host.Interrupted() != nil:
		return value.Null, c.Host.Interrupted()
	case isObject(v) || f.IsSingle():
		return v.Map(func(item value.Value) (value.Value, bool, error) {
			item, err := c.walkInside(item, depth+1)
			if err != nil {
				return value.Null, false, err
			}
			return f.First(item)
		})
	}
	walked := value.NewArray(v.Len())
	for _, element := range v.All() {
		element, err := c.walkInside(element, depth+1)
		if err == nil {
			err = addAll(walked, f, element)
		}
		if err != nil {
			return value.Null, err
		}
	}
	return walked.Value(), nil
}

// addAll adds the outputs of f to an array.
func addAll(array value.Builder, f Filter, in value.Value) error {
	return f.Each(in, func(output value.Value) error {
		array.Add(output)
		return nil
	})
}
