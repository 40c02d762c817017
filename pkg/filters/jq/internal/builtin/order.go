package builtin

import "github.com/streamq/streamq/pkg/filters/jq/internal/value"

// Equal is ==.
func Equal(a, b value.Value) (value.Value, error) {
	same, err := value.Equal(a, b)
	return value.Bool(same), err
}

// NotEqual is !=.
func NotEqual(a, b value.Value) (value.Value, error) {
	same, err := value.Equal(a, b)
	return value.Bool(!same), err
}

// Less is <.
func Less(a, b value.Value) (value.Value, error) {
	order, err := value.Compare(a, b)
	return value.Bool(order < 0), err
}

// AtMost is <=.
func AtMost(a, b value.Value) (value.Value, error) {
	order, err := value.Compare(a, b)
	return value.Bool(order <= 0), err
}

// Greater is >.
func Greater(a, b value.Value) (value.Value, error) {
	order, err := value.Compare(a, b)
	return value.Bool(order > 0), err
}

// AtLeast is >=.
func AtLeast(a, b value.Value) (value.Value, error) {
	order, err := value.Compare(a, b)
	return value.Bool(order >= 0), err
}

// An arrangement makes something of elements, each of which has a key.
type arrangement func(elements, keys []value.Value) (value.Value, error)

func orderFunctions() table {
	const (
		notSortable   = "%[1]v cannot be sorted, as it is not an array"
		notBothArrays = "%v and %v cannot be sorted, as they are not both arrays"
		notIterable   = "%v and %v cannot be iterated over"
	)
	return table{
		"sort/0":      byElements(sorted, notSortable),
		"unique/0":    byElements(unique, notSortable),
		"min/0":       byElements(least, notIterable),
		"max/0":       byElements(greatest, notIterable),
		"sort_by/1":   byKeys(sorted, notBothArrays),
		"unique_by/1": byKeys(unique, notBothArrays),
		"group_by/1":  byKeys(grouped, notBothArrays),
		"min_by/1":    byKeys(least, notIterable),
		"max_by/1":    byKeys(greatest, notIterable),
		"bsearch/1":   withArgument(binarySearch),
	}
}

func byElements(arrange arrangement, complaint string) Function {
	return Function{Pure: func(v value.Value) (value.Value, error) {
		if !isArray(v) {
			return fail(complaint, v, v)
		}
		return arrange(v.Items(), v.Items())
	}}
}

func byKeys(arrange arrangement, complaint string) Function {
	return withFilter(func(v value.Value, f Filter) (value.Value, error) {
		if !v.IsContainer() {
			return value.Null, value.CannotIterate(v)
		}
		if isArray(v) && f.IsSingle() {
			keys, err := singleKeys(v, f)
			if err != nil {
				return value.Null, err
			}
			return arrange(v.Items(), keys)
		}
		keys := value.NewArray(v.Len())
		for _, item := range v.All() {
			key := value.NewArray(2)
			if err := addAll(key, f, item); err != nil {
				return value.Null, err
			}
			keys.Add(key.Value())
		}
		if !isArray(v) {
			return fail(complaint, v, keys.Value())
		}
		return arrange(v.Items(), keys.Value().Items())
	})
}

// singleKeys spares the array around each key, unless one of them is empty.
func singleKeys(array value.Value, f Filter) ([]value.Value, error) {
	keys := make([]value.Value, array.Len())
	var missing []int
	for i, element := range array.All() {
		key, ok, err := f.First(element)
		if err != nil {
			return nil, err
		}
		keys[i] = key
		if !ok {
			missing = append(missing, i)
		}
	}
	if missing != nil {
		for i, key := range keys {
			keys[i] = value.ArrayOf(key)
		}
		for _, i := range missing {
			keys[i] = value.EmptyArray
		}
	}
	return keys, nil
}

func sorted(elements, keys []value.Value) (value.Value, error) {
	order, err := value.Order(keys)
	return pick(elements, order), err
}

func pick(elements []value.Value, places []int) value.Value {
	picked := value.NewArray(len(places))
	for _, place := range places {
		picked.Add(elements[place])
	}
	return picked.Value()
}

func grouped(elements, keys []value.Value) (value.Value, error) {
	return perGroup(keys, func(places []int) value.Value { return pick(elements, places) })
}

func unique(elements, keys []value.Value) (value.Value, error) {
	return perGroup(keys, func(places []int) value.Value { return elements[places[0]] })
}

// perGroup returns an array with one element for each group of equal keys.
func perGroup(keys []value.Value, element func(places []int) value.Value) (value.Value, error) {
	order, err := value.Order(keys)
	groups, start := value.NewArray(0), 0
	for end := 1; end <= len(order) && err == nil; end++ {
		same := false
		if end < len(order) {
			same, err = value.Equal(keys[order[start]], keys[order[end]])
		}
		if !same {
			groups.Add(element(order[start:end]))
			start = end
		}
	}
	return groups.Value(), err
}

// Of equal elements, least takes the first and greatest the last.

func least(elements, keys []value.Value) (value.Value, error) { return extreme(elements, keys, true) }

func greatest(elements, keys []value.Value) (value.Value, error) {
	return extreme(elements, keys, false)
}

func extreme(elements, keys []value.Value, lowest bool) (value.Value, error) {
	if len(elements) == 0 {
		return value.Null, nil
	}
	best := 0
	for i := 1; i < len(keys); i++ {
		order, err := value.Compare(keys[i], keys[best])
		if err != nil {
			return value.Null, err
		}
		if (order < 0) == lowest {
			best = i
		}
	}
	return elements[best], nil
}

func binarySearch(v, wanted value.Value) (value.Value, error) {
	if !isArray(v) {
		return fail("%v cannot be searched from", v)
	}
	low, high := 0, v.Len()
	for low < high {
		middle := (low + high) / 2
		switch order, err := value.Compare(wanted, v.At(middle)); {
		case err != nil || order == 0:
			return value.Int(middle), err
		case order < 0:
			high = middle
		default:
			low = middle + 1
		}
	}
	return value.Int(-1 - low), nil
}
