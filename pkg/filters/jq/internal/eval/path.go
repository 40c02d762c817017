//nolint:errorlint // Errors are control flow here, and never wrapped.
package eval

import (
	"slices"

	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// A tracker follows an expression through its input. As in jq, any expression
// has a path as long as it only indexes the very value that the path leads to.
type tracker struct {
	path  []value.Value
	value value.Value
	room  [4]value.Value
}

// enter yields an item with the path extended to it.
func (t *tracker) enter(item value.Value, yield sink, keys ...value.Value) error {
	length, container := len(t.path), t.value
	t.path, t.value = append(t.path, keys...), item
	err := yield(item)
	t.path, t.value = t.path[:length], container
	return err
}

// track visits the path of each output of f, which is compiled for tracking.
// The visitor must not keep the list.
func track(f code, e *env, in value.Value, visit func(path []value.Value) error) error {
	m, outer := e.machine, e.machine.tracker
	t := &tracker{value: in}
	t.path, m.tracker = t.room[:0], t
	err := f.each(e, in, func(v value.Value) error {
		if v != t.value {
			return value.Errorf("Invalid path expression with result %v", value.Brief(v))
		}
		m.tracker = outer
		err := visit(t.path)
		m.tracker = t
		return err
	})
	m.tracker = outer
	return err
}

// fixedKeys returns the keys of an expression such as .a[$k], which has one
// path that is known without tracking, and else false.
func (c *compiler) fixedKeys(n *tree.Node, at place) ([]code, bool) {
	var keys []*tree.Node
	for ; n.Op == tree.Index && !n.Optional; n = n.Args[0] {
		keys = append(keys, n.Args[1])
	}
	if n.Op != tree.Identity {
		return nil, false
	}
	slices.Reverse(keys)
	codes := c.operands(keys, at)
	return codes, allSingle(codes...)
}

func (c *compiler) tracked(n *tree.Node, at place) code {
	at.tracked = true
	return c.compile(n, at.inner())
}

func (c *compiler) path(n *tree.Node, at place) code {
	if keys, ok := c.fixedKeys(n, at); ok {
		return combine(keys, func(_ *env, in value.Value, path []value.Value) (value.Value, error) {
			if _, err := value.GetPath(in, path); err != nil {
				return value.Null, err
			}
			return value.ArrayOf(path...), nil
		})
	}
	f := c.tracked(n, at)
	return code{many: func(e *env, in value.Value, yield sink) error {
		return track(f, e, in, func(path []value.Value) error { return yield(value.ArrayOf(path...)) })
	}}
}

// A modification is "|=" under way.
type modification struct {
	result value.Value
	// doomed are the paths for which there was no new value. They are deleted
	// at the end, so that the indices of the others stay as they are.
	doomed []value.Value
}

func (m *modification) apply(path []value.Value, update code, e *env) error {
	result, err := value.Update(m.result, path, func(old value.Value) (value.Value, error) {
		return update.first(e, old)
	})
	switch err {
	case nil:
		m.result = result
	case errEmpty:
		m.doomed = append(m.doomed, value.ArrayOf(path...))
	}
	return unlessEmpty(err)
}

func (m *modification) finish(err error) (value.Value, error) {
	switch {
	case err != nil:
		return value.Null, err
	case m.doomed == nil:
		return m.result, nil
	}
	return value.DeletePaths(m.result, value.Array(m.doomed))
}

func (c *compiler) modify(n *tree.Node, at place) code {
	update := c.compile(n.Args[1], at.operand())
	if keys, ok := c.fixedKeys(n.Args[0], at); ok {
		return code{one: func(e *env, in value.Value) (value.Value, error) {
			m, base := e.machine, len(e.machine.operands)
			change := modification{result: in}
			err := m.pushOperands(keys, e, in)
			if err == nil {
				err = change.apply(m.operands[base:], update, e)
			}
			m.operands = m.operands[:base]
			return change.finish(unlessEmpty(err))
		}}
	}
	targets := c.tracked(n.Args[0], at)
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		change := modification{result: in}
		err := track(targets, e, in, func(path []value.Value) error { return change.apply(path, update, e) })
		return change.finish(err)
	}}
}
