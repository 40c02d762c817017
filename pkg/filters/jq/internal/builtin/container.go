package builtin

import (
	"math"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func containerFunctions() table {
	return table{
		"type/0":          {Pure: typeName, SeesOnlyType: true},
		"_is_container/0": {Pure: isContainer, SeesOnlyType: true},
		"length/0":        {Pure: length},
		"keys/0":          {Pure: keysBy(value.Value.SortedKeys)},
		"keys_unsorted/0": {Pure: keysBy(value.Value.Keys)},
		"has/1":           withArgument(has),
		"contains/1":      withArgument(contains),
		"indices/1":       withArgument(indices),
		"add/0":           {Pure: addItems},
		"add/1":           withFilter(addOutputs),
		"reverse/0":       {Pure: reverse},
		"flatten/0":       {Pure: func(v value.Value) (value.Value, error) { return flatten(v, value.Int(-1)) }},
		"flatten/1":       withArgument(flattenTo),
		"to_entries/0":    {Pure: toEntries},
		"from_entries/0":  {Pure: fromEntries},
		"map_values/1":    withFilter(mapValues),
		"_walk_inside/1":  {Apply: walk, TakesFilter: true},
	}
}

func typeName(v value.Value) (value.Value, error)    { return value.String(v.Kind().String()), nil }
func isContainer(v value.Value) (value.Value, error) { return value.Bool(v.IsContainer()), nil }

func length(v value.Value) (value.Value, error) {
	switch v.Kind() {
	case value.NullKind:
		return value.Int(0), nil
	case value.NumberKind:
		return magnitude(v)
	case value.StringKind:
		return value.Int(value.CountCharacters(v.Text())), nil
	case value.ArrayKind, value.ObjectKind:
		return value.Int(v.Len()), nil
	}
	return fail("%v has no length", v)
}

func keysBy(list func(value.Value) []string) func(value.Value) (value.Value, error) {
	return func(v value.Value) (value.Value, error) {
		if !v.IsContainer() {
			return fail("%v has no keys", v)
		}
		keys := value.NewArray(v.Len())
		if isArray(v) {
			for i := range v.Len() {
				keys.Add(value.Int(i))
			}
			return keys.Value(), nil
		}
		for _, key := range list(v) {
			keys.Add(value.String(key))
		}
		return keys.Value(), nil
	}
}

func has(v, key value.Value) (value.Value, error) {
	switch {
	case v.IsNull():
		return value.False, nil
	case isObject(v) && isString(key):
		_, found := v.Get(key.Text())
		return value.Bool(found), nil
	case isArray(v) && isNumber(key):
		return value.Bool(key.Float() > -1 && math.Trunc(key.Float()) < float64(v.Len())), nil
	}
	return fail("Cannot check whether %v has a %v key", v.Kind(), key.Kind())
}

func contains(whole, part value.Value) (value.Value, error) {
	if whole.Kind() != part.Kind() {
		return fail("%v and %v cannot have their containment checked", whole, part)
	}
	found, err := holds(whole, part, 0)
	return value.Bool(found), err
}

func holds(whole, part value.Value, depth int) (bool, error) {
	switch {
	case depth > value.MaxDepth:
		return false, value.Errorf("Containment check too deep")
	case whole.Kind() != part.Kind():
		return false, nil
	case isString(whole):
		return strings.Contains(whole.Text(), part.Text()), nil
	case !whole.IsContainer():
		return value.Equal(whole, part)
	}
	for place, wanted := range part.All() {
		var candidates []value.Value
		if isArray(whole) {
			candidates = whole.Items()
		} else if member, ok := whole.Get(part.KeyAt(place).Text()); ok {
			candidates = []value.Value{member}
		}
		if found, err := anyHolds(candidates, wanted, depth+1); !found {
			return false, err
		}
	}
	return true, nil
}

func anyHolds(candidates []value.Value, part value.Value, depth int) (bool, error) {
	for _, candidate := range candidates {
		if found, err := holds(candidate, part, depth); found || err != nil {
			return found, err
		}
	}
	return false, nil
}

func indices(v, part value.Value) (value.Value, error) {
	switch {
	case isString(v) && isString(part):
		return textIndices(v, part)
	case isArray(v) && !isArray(part):
		part = value.ArrayOf(part)
	}
	return value.Index(v, part)
}

func addItems(v value.Value) (sum value.Value, err error) {
	if !v.IsContainer() {
		return value.Null, value.CannotIterate(v)
	}
	for _, item := range v.All() {
		sum, err = value.Add(sum, item)
		if err != nil {
			break
		}
	}
	return sum, err
}

func addOutputs(v value.Value, terms Filter) (sum value.Value, err error) {
	err = terms.Each(v, func(term value.Value) (err error) {
		sum, err = value.Add(sum, term)
		return err
	})
	return sum, err
}

func reverse(v value.Value) (value.Value, error) {
	size, err := length(v)
	if err != nil || size.Float() == 0 {
		return value.EmptyArray, err
	}
	if !isArray(v) {
		return value.Index(v, value.Number(size.Float()-1)) // It fails as jq does.
	}
	reversed := value.NewArray(v.Len())
	for i := v.Len() - 1; i >= 0; i-- {
		reversed.Add(v.At(i))
	}
	return reversed.Value(), nil
}

func flattenTo(v, depth value.Value) (value.Value, error) {
	if order, _ := value.Compare(depth, value.Int(0)); order < 0 {
		return fail("flatten depth must not be negative")
	}
	return flatten(v, depth)
}

// flatten keeps its own stack, as a value can be of any depth.
func flatten(v, depth value.Value) (value.Value, error) {
	if !v.IsContainer() {
		return value.Null, value.CannotIterate(v)
	}
	flat, open := value.NewArray(v.Len()), [][]value.Value{v.Items()}
	for len(open) > 0 {
		top := len(open) - 1
		if len(open[top]) == 0 {
			open = open[:top]
			continue
		}
		item := open[top][0]
		open[top] = open[top][1:]
		switch {
		case isArray(item) && !isNumber(depth):
			return value.Subtract(depth, value.Int(1)) // It fails as jq does.
		case isArray(item) && depth.Float() != float64(top):
			open = append(open, item.Items())
		default:
			flat.Add(item)
		}
	}
	return flat.Value(), nil
}

var entryLayout = value.NewLayout("key", "value")

func toEntries(v value.Value) (value.Value, error) {
	if !v.IsContainer() {
		return fail("%v has no keys", v)
	}
	entries := value.NewArray(v.Len())
	for place, item := range v.All() {
		entries.Add(entryLayout.Object(v.KeyAt(place), item))
	}
	return entries.Value(), nil
}

func fromEntries(entries value.Value) (value.Value, error) {
	if !entries.IsContainer() {
		return value.Null, value.CannotIterate(entries)
	}
	object := value.NewDraft(entries.Len())
	for _, entry := range entries.All() {
		var key value.Value
		for _, name := range [...]string{"key", "Key", "name", "Name"} {
			var err error
			key, err = value.Index(entry, value.String(name))
			if err != nil {
				return value.Null, err
			}
			if key.Truthy() {
				break
			}
		}
		if !isString(key) {
			return value.Null, value.NotAKey(key)
		}
		member, ok := entry.Get("value")
		if !ok {
			member, _ = entry.Get("Value")
		}
		object.Set(key.Text(), member)
	}
	return object.Value(), nil
}
