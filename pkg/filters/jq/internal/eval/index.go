package eval

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func (c *compiler) index(n *tree.Node, at place) code {
	lookUp := value.Index
	if n.Optional {
		lookUp = indexOrEmpty
	}
	target, key := c.compile(n.Args[0], at.inner()), c.compile(n.Args[1], at.operand())
	switch {
	case at.tracked:
		return trackedIndex(target, key, lookUp)
	case n.Args[1].Op != tree.Constant:
		return binary(lookUp, n.Args[1], []code{target, key})
	case n.Args[0].Op == tree.Identity:
		return constantIndex(n.Args[1].Value, lookUp)
	}
	return pipe(target, constantIndex(n.Args[1].Value, lookUp))
}

func indexOrEmpty(v, key value.Value) (value.Value, error) {
	if key.Kind() == value.StringKind && v.Kind() != value.ObjectKind && !v.IsNull() {
		return value.Null, errEmpty // This is the usual failure, and needs no error to be made.
	}
	item, err := value.Index(v, key)
	if err != nil {
		return value.Null, errEmpty
	}
	return item, nil
}

func constantIndex(key value.Value, lookUp func(v, key value.Value) (value.Value, error)) code {
	if key.Kind() != value.StringKind {
		return code{one: func(_ *env, in value.Value) (value.Value, error) { return lookUp(in, key) }}
	}
	name := key.Text()
	return code{one: func(_ *env, in value.Value) (value.Value, error) {
		if in.Kind() != value.ObjectKind {
			return lookUp(in, key)
		}
		member, _ := in.Get(name)
		return member, nil
	}}
}

func trackedIndex(target, key code, lookUp func(v, key value.Value) (value.Value, error)) code {
	step := func(t *tracker, v, key value.Value, yield sink) error {
		if v != t.value {
			return value.Errorf("Invalid path expression near attempt to access element %v of %v",
				value.Brief(key), value.Brief(v))
		}
		item, err := lookUp(v, key)
		if err != nil {
			return unlessEmpty(err)
		}
		return t.enter(item, yield, key)
	}
	return forEach(key, func(e *env, in, key value.Value, yield sink) error {
		t := e.machine.tracker
		if target.many != nil {
			return target.many(e, in, func(v value.Value) error { return step(t, v, key, yield) })
		}
		v, err := target.one(e, in)
		if err != nil {
			return unlessEmpty(err)
		}
		return step(t, v, key, yield)
	})
}

func iterate(optional, tracked bool) code {
	return code{many: func(e *env, in value.Value, yield sink) error {
		t := e.machine.tracker
		switch {
		case tracked && in != t.value:
			return value.Errorf("Invalid path expression near attempt to iterate through %v", value.Brief(in))
		case in.IsContainer():
		case optional:
			return nil
		default:
			return value.CannotIterate(in)
		}
		for place, item := range in.All() {
			var err error
			if tracked {
				err = t.enter(item, yield, in.KeyAt(place))
			} else {
				err = yield(item)
			}
			if err != nil {
				return err
			}
		}
		return e.machine.Interrupted()
	}}
}

// recurse is "..". Its depth counts as that of calls, as values can be of any depth.
func recurse(tracked bool) code {
	children := iterate(true, tracked).many
	var descend routine
	descend.many = func(e *env, in value.Value, yield sink) error {
		return children(e, in, func(child value.Value) error { return descend.visit(e, child, yield) })
	}
	return code{many: descend.visit}
}

// visit yields a value, and calls the routine if there is more inside it.
func (r *routine) visit(e *env, in value.Value, yield sink) error {
	err := yield(in)
	if err == nil && in.IsContainer() {
		_, err = e.machine.call(r, e, in, yield)
	}
	return err
}

func (c *compiler) getPath(n *tree.Node, at place) code {
	operands := c.operands(n.Args, at)
	if !at.tracked {
		return combine(operands, func(_ *env, in value.Value, args []value.Value) (value.Value, error) {
			v, _, err := getPath(in, args[0])
			return v, err
		})
	}
	return forEach(operands[0], func(e *env, in, path value.Value, yield sink) error {
		switch v, keys, err := getPath(in, path); {
		case err != nil:
			return err
		case in != e.machine.tracker.value:
			return yield(v)
		default:
			return e.machine.tracker.enter(v, yield, keys...)
		}
	})
}

func getPath(in, path value.Value) (v value.Value, keys []value.Value, err error) {
	keys, err = value.AsPath(path)
	if err == nil {
		v, err = value.GetPath(in, keys)
	}
	return v, keys, err
}
