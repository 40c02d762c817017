package eval

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func load(distance int) code {
	return code{one: func(e *env, _ value.Value) (value.Value, error) { return e.up(distance).value, nil }}
}

func (c *compiler) bind(n *tree.Node, at place) code {
	source := c.compile(n.Args[0], at.operand())
	body := c.compile(n.Args[1], at.after(source).withCell(scope{variable: n.Variable}))
	if !allSingle(source, body) {
		return forEach(source, func(e *env, in, v value.Value, yield sink) error {
			cell := e.push(v)
			err := body.each(cell, in, yield)
			cell.release(err)
			return err
		})
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		v, err := source.one(e, in)
		if err != nil {
			return value.Null, err
		}
		cell := e.push(v)
		v, err = body.one(cell, in)
		cell.release(err)
		return v, err
	}}
}

func (c *compiler) reduce(n *tree.Node, at place) code {
	start := at.distance(n.Values[0])
	source := c.compile(n.Args[0], at.operand())
	update := lastOrNull(c.compile(n.Args[1], at.inner().withCell(scope{variable: n.Variable})))
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		state, cell := e.up(start).value, e.push(value.Null)
		err := source.each(e, in, func(v value.Value) (err error) {
			cell.value = v
			state, err = update(cell, state)
			return unlessEmpty(err)
		})
		cell.release(err)
		return state, err
	}}
}

// lastOrNull returns a single that has f's last output. With an error it returns null.
func lastOrNull(f code) single {
	if f.one != nil {
		return f.one
	}
	return func(e *env, in value.Value) (last value.Value, err error) {
		err = f.many(e, in, func(v value.Value) error {
			last = v
			return nil
		})
		return last, err
	}
}

func (c *compiler) foreach(n *tree.Node, at place) code {
	start := at.distance(n.Values[0])
	source := c.compile(n.Args[0], at.inner())
	inside := at.inner().withCell(scope{variable: n.Variable})
	update, extract := c.compile(n.Args[1], inside), c.compile(n.Args[2], inside)
	return code{many: func(e *env, in value.Value, yield sink) error {
		state, cell := e.up(start).value, e.push(value.Null)
		advance := func(next value.Value) error {
			state = next
			return extract.each(cell, next, yield)
		}
		err := source.each(e, in, func(v value.Value) error {
			previous := state
			cell.value, state = v, value.Null
			return update.each(cell, previous, advance)
		})
		cell.release(err)
		return err
	}}
}
