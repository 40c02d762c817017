package eval

import (
	"slices"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func (c *compiler) operands(nodes []*tree.Node, at place) []code {
	codes := make([]code, len(nodes))
	for i, n := range nodes {
		codes[i] = c.compile(n, at.operand())
	}
	return codes
}

// combine applies a function to each combination of the operands' outputs. As
// in jq, the last operand is the outermost loop. The function must not keep the list.
func combine(operands []code, apply func(e *env, in value.Value, values []value.Value) (value.Value, error)) code {
	if !allSingle(operands...) {
		return combineEach(operands, func(e *env, in value.Value, values []value.Value, yield sink) error {
			v, err := apply(e, in, values)
			if err != nil {
				return unlessEmpty(err)
			}
			return yield(v)
		})
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		m, base := e.machine, len(e.machine.operands)
		var v value.Value
		err := m.pushOperands(operands, e, in)
		if err == nil {
			v, err = apply(e, in, m.operands[base:])
		}
		m.operands = m.operands[:base]
		return v, err
	}}
}

// pushOperands puts the outputs of singles on the stack, from which the caller takes them.
func (m *Machine) pushOperands(operands []code, e *env, in value.Value) error {
	base := len(m.operands)
	m.operands = slices.Grow(m.operands, len(operands))[:base+len(operands)]
	for i, operand := range slices.Backward(operands) {
		v, err := operand.one(e, in)
		if err != nil {
			return err
		}
		m.operands[base+i] = v
	}
	return nil
}

// combineEach is combine for a function that is a generator.
func combineEach(operands []code, generate func(e *env, in value.Value, values []value.Value, yield sink) error) code {
	var fill func(e *env, in value.Value, values []value.Value, missing int, yield sink) error
	fill = func(e *env, in value.Value, values []value.Value, missing int, yield sink) error {
		for ; missing > 0 && operands[missing-1].one != nil; missing-- {
			var err error
			values[missing-1], err = operands[missing-1].one(e, in)
			if err != nil {
				return unlessEmpty(err)
			}
		}
		if missing == 0 {
			return generate(e, in, values, yield)
		}
		next := missing - 1
		return operands[next].many(e, in, func(v value.Value) error {
			values[next] = v
			return fill(e, in, values, next, yield)
		})
	}
	return code{many: func(e *env, in value.Value, yield sink) error {
		return fill(e, in, make([]value.Value, len(operands)), len(operands), yield)
	}}
}

func (c *compiler) operate(n *tree.Node, at place) code {
	return binary(n.Operator, n.Args[1], c.operands(n.Args, at))
}

// binary is combine for two operands, of which the node is the second.
func binary(operator builtin.Operator, second *tree.Node, operands []code) code {
	left, right := operands[0].one, operands[1].one
	switch {
	case left == nil || right == nil:
		return combine(operands, func(_ *env, _ value.Value, values []value.Value) (value.Value, error) {
			return operator(values[0], values[1])
		})
	case second.Op == tree.Constant:
		b := second.Value
		return code{one: func(e *env, in value.Value) (value.Value, error) {
			a, err := left(e, in)
			if err != nil {
				return value.Null, err
			}
			return operator(a, b)
		}}
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		b, err := right(e, in)
		if err != nil {
			return value.Null, err
		}
		a, err := left(e, in)
		if err != nil {
			return value.Null, err
		}
		return operator(a, b)
	}}
}
