//nolint:errorlint // Errors are control flow here, and never wrapped.
package eval

import (
	"slices"

	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func (c *compiler) collect(elements *tree.Node, at place) code {
	var parts []code
	for _, part := range elements.Parts() {
		parts = append(parts, c.compile(part, at))
	}
	if !allSingle(parts...) {
		return code{one: func(e *env, in value.Value) (value.Value, error) {
			array := value.NewArray(max(len(parts), 4))
			add := func(v value.Value) error {
				array.Add(v)
				return nil
			}
			for _, part := range parts {
				if err := part.each(e, in, add); err != nil {
					return value.Null, err
				}
			}
			return array.Value(), nil
		}}
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		array := value.NewArray(len(parts))
		for _, part := range parts {
			v, err := part.one(e, in)
			if err == nil {
				array.Add(v)
			} else if err != errEmpty {
				return value.Null, err
			}
		}
		return array.Value(), nil
	}}
}

// object takes its members from first to last, the other way round from combine.
func (c *compiler) object(n *tree.Node, at place) code {
	operands := c.operands(n.Args, at)
	layout := constantLayout(n.Args)
	if layout == nil || !allSingle(operands...) {
		slices.Reverse(operands)
		return combine(operands, func(_ *env, _ value.Value, members []value.Value) (value.Value, error) {
			slices.Reverse(members)
			defer slices.Reverse(members)
			return value.ObjectOf(members...)
		})
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		object := layout.NewObject()
		for i := 1; i < len(operands); i += 2 {
			v, err := operands[i].one(e, in)
			if err != nil {
				return value.Null, err
			}
			object.Add(v)
		}
		return object.Value(), nil
	}}
}

// constantLayout returns nil unless the keys are strings that all differ.
func constantLayout(members []*tree.Node) *value.Layout {
	var keys []string
	for i := 0; i < len(members); i += 2 {
		key := members[i]
		if !isConstantString(key) || slices.Contains(keys, key.Value.Text()) {
			return nil
		}
		keys = append(keys, key.Value.Text())
	}
	return value.NewLayout(keys...)
}

func isConstantString(n *tree.Node) bool {
	return n.Op == tree.Constant && n.Value.Kind() == value.StringKind
}

func interpolate(e *env, _ value.Value, parts []value.Value) (value.Value, error) {
	text := e.machine.Scratch()
	for _, part := range parts {
		text = part.AppendText(text)
	}
	return e.machine.String(text), nil
}
