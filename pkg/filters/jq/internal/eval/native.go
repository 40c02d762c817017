package eval

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func (c *compiler) callNative(n *tree.Node, at place) code {
	f := n.Native
	if f.Pure != nil {
		return code{one: func(_ *env, in value.Value) (value.Value, error) { return f.Pure(in) }}
	}
	operands := c.operands(n.Args, at)
	var filter *closure
	if f.TakesFilter {
		filter = &closure{plain: routine{code: operands[len(operands)-1]}}
		operands = operands[:len(operands)-1]
	}
	if f.Apply != nil {
		return combine(operands, func(e *env, in value.Value, args []value.Value) (value.Value, error) {
			cell := e.pushFilter(filter)
			v, err := f.Apply(builtin.Call{Host: &e.machine.Host, Input: in, Args: args, Filter: cell})
			cell.release(err)
			return v, err
		})
	}
	generator := combineEach(operands, func(e *env, in value.Value, args []value.Value, yield sink) error {
		cell := e.pushFilter(filter)
		err := f.Generate(builtin.Call{Host: &e.machine.Host, Input: in, Args: args, Filter: cell}, yield)
		cell.release(err)
		return err
	})
	if f.FollowsFilter && filter.plain.one != nil && allSingle(operands...) {
		return code{one: generator.first}
	}
	return generator
}

// pushFilter returns a cell that is a [builtin.Filter].
func (e *env) pushFilter(filter *closure) *env {
	cell := e.push(value.Null)
	cell.closure = filter
	return cell
}

func (e *env) Each(in value.Value, yield sink) error { return e.closure.plain.each(e.outer, in, yield) }

func (e *env) First(in value.Value) (value.Value, bool, error) {
	v, err := e.closure.plain.first(e.outer, in)
	return v, err == nil, unlessEmpty(err)
}

func (e *env) IsSingle() bool { return e.closure.plain.one != nil }
