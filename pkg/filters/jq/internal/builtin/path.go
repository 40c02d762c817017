package builtin

import "github.com/streamq/streamq/pkg/filters/jq/internal/value"

func pathFunctions() table {
	return table{
		"setpath/2":    {Apply: func(c Call) (value.Value, error) { return setPath(c.Input, c.Args[0], c.Args[1]) }},
		"delpaths/1":   withArgument(value.DeletePaths),
		"tostream/0":   {Generate: func(c Call, yield func(value.Value) error) error { return toStream(c.Input, nil, yield) }},
		"fromstream/1": {Generate: fromStream, TakesFilter: true},
	}
}

func setPath(v, path, item value.Value) (value.Value, error) {
	keys, err := value.AsPath(path)
	if err != nil {
		return value.Null, err
	}
	return value.SetPath(v, keys, item)
}

func toStream(v value.Value, path []value.Value, yield func(value.Value) error) error {
	if !v.IsContainer() || v.Len() == 0 {
		return yield(value.ArrayOf(value.ArrayOf(path...), v))
	}
	if len(path) > value.MaxDepth {
		return value.Errorf("Path too deep")
	}
	path = append(path, value.Null)
	for place, item := range v.All() {
		path[len(path)-1] = v.KeyAt(place)
		if err := toStream(item, path, yield); err != nil {
			return err
		}
	}
	return yield(value.ArrayOf(value.ArrayOf(path...)))
}

func fromStream(c Call, yield func(value.Value) error) error {
	var partial value.Value
	return c.Filter.Each(c.Input, func(event value.Value) error {
		path, err := value.Index(event, value.Int(0))
		if err != nil {
			return err
		}
		depth, err := length(path)
		if err != nil {
			return err
		}
		// A value is complete with its only leaf, or when its outermost container closes.
		lastDepth := 1.0
		if isArray(event) && event.Len() == 2 {
			lastDepth = 0
			partial, err = setPath(partial, path, event.At(1))
		}
		if err != nil || depth.Float() != lastDepth {
			return err
		}
		whole := partial
		partial = value.Null
		return yield(whole)
	})
}
