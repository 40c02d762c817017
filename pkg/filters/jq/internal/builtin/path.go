package builtin

import "github.com/streamq/streamq/pkg/filters/jq/internal/value"

func pathFunctions() table {
	return table{
		"setpath/2":         {Apply: setPathOfInput},
		"delpaths/1":        withArgument(value.DeletePaths),
		"tostream/0":        {Generate: streamInput},
		"truncate_stream/1": {Generate: truncateStream, TakesFilter: true},
		"fromstream/1":      {Generate: fromStream, TakesFilter: true},
	}
}

func setPathOfInput(c Call) (value.Value, error) { return setPath(c.Input, c.Args[0], c.Args[1]) }

func setPath(v, path, item value.Value) (value.Value, error) {
	keys, err := value.AsPath(path)
	if err != nil {
		return value.Null, err
	}
	return value.SetPath(v, keys, item)
}

func streamInput(c Call, yield func(value.Value) error) error {
	return toStream(c.Input, nil, func(event value.Value) error { return yieldInLoop(c.Host, event, yield) })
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
		path, depth, err := pathOf(event)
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

// pathOf returns the path in an event, and its length.
func pathOf(event value.Value) (path, depth value.Value, err error) {
	path, err = value.Index(event, value.Int(0))
	if err == nil {
		depth, err = length(path)
	}
	return path, depth, err
}

var sliceLayout = value.NewLayout("start", "end")

func truncateStream(c Call, yield func(value.Value) error) error {
	rest := sliceLayout.Object(c.Input, value.Null)
	return c.Filter.Each(value.Null, func(event value.Value) error {
		path, depth, err := pathOf(event)
		if order, _ := value.Compare(depth, c.Input); err != nil || order <= 0 {
			return err
		}
		path, err = value.Index(path, rest)
		if err == nil {
			event, err = value.SetPath(event, []value.Value{value.Int(0)}, path)
		}
		if err != nil {
			return err
		}
		return yield(event)
	})
}
