//nolint:errorlint // Errors are control flow here, and never wrapped.
package eval

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func pipe(left, right code) code {
	switch {
	case left.many != nil:
		return code{many: func(e *env, in value.Value, yield sink) error {
			return left.many(e, in, func(v value.Value) error { return right.each(e, v, yield) })
		}}
	case right.many != nil:
		return code{many: func(e *env, in value.Value, yield sink) error {
			v, err := left.one(e, in)
			if err != nil {
				return unlessEmpty(err)
			}
			return right.many(e, v, yield)
		}}
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		v, err := left.one(e, in)
		if err != nil {
			return value.Null, err
		}
		return right.one(e, v)
	}}
}

// forEach is like pipe, for a body that still sees the input.
func forEach(head code, body func(e *env, in, v value.Value, yield sink) error) code {
	if head.many != nil {
		return code{many: func(e *env, in value.Value, yield sink) error {
			return head.many(e, in, func(v value.Value) error { return body(e, in, v, yield) })
		}}
	}
	return code{many: func(e *env, in value.Value, yield sink) error {
		v, err := head.one(e, in)
		if err != nil {
			return unlessEmpty(err)
		}
		return body(e, in, v, yield)
	}}
}

func (c *compiler) comma(n *tree.Node, at place) code {
	var parts []code
	for _, part := range n.Args[:len(n.Args)-1] {
		parts = append(parts, c.compile(part, at.inner()))
	}
	parts = append(parts, c.compile(n.Args[len(n.Args)-1], at))
	return code{many: func(e *env, in value.Value, yield sink) error {
		for _, part := range parts {
			if err := part.each(e, in, yield); err != nil {
				return err
			}
		}
		return e.machine.Interrupted()
	}}
}

func (c *compiler) conditional(n *tree.Node, at place) code {
	condition := c.compile(n.Args[0], at.operand())
	then, otherwise := c.compile(n.Args[1], at.after(condition)), c.compile(n.Args[2], at.after(condition))
	if !allSingle(condition, then, otherwise) {
		return forEach(condition, func(e *env, in, v value.Value, yield sink) error {
			if v.Truthy() {
				return then.each(e, in, yield)
			}
			return otherwise.each(e, in, yield)
		})
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		v, err := condition.one(e, in)
		switch {
		case err != nil:
			return value.Null, err
		case v.Truthy():
			return then.one(e, in)
		}
		return otherwise.one(e, in)
	}}
}

func allSingle(codes ...code) bool {
	for _, c := range codes {
		if c.many != nil {
			return false
		}
	}
	return true
}

func alternative(left, right code) code {
	if allSingle(left, right) {
		return code{one: func(e *env, in value.Value) (value.Value, error) {
			v, err := left.one(e, in)
			if err == errEmpty || err == nil && !v.Truthy() {
				return right.one(e, in)
			}
			return v, err
		}}
	}
	return code{many: func(e *env, in value.Value, yield sink) error {
		found := false
		err := left.each(e, in, func(v value.Value) error {
			if !v.Truthy() {
				return nil
			}
			found = true
			return yield(v)
		})
		if err != nil || found {
			return err
		}
		return right.each(e, in, yield)
	}}
}

func (c *compiler) try(n *tree.Node, at place) code {
	body, handler := c.compile(n.Args[0], at.inner()), c.compile(n.Args[1], at)
	// An error that is dropped needs no message.
	drops := n.Args[1].Op == tree.Empty
	if allSingle(body, handler) {
		return code{one: func(e *env, in value.Value) (value.Value, error) {
			v, err := body.one(e, in)
			switch caught, ok := err.(*value.Error); {
			case !ok:
				return v, err
			case drops:
				return value.Null, errEmpty
			default:
				return handler.one(e, caught.Value())
			}
		}}
	}
	return code{many: func(e *env, in value.Value, yield sink) error {
		// What fails after taking an output is not inside the try.
		var laterErr error
		err := body.each(e, in, func(v value.Value) error {
			laterErr = yield(v)
			return laterErr
		})
		switch caught, ok := err.(*value.Error); {
		case !ok || err == laterErr:
			return err
		case drops:
			return nil
		default:
			return handler.each(e, caught.Value(), yield)
		}
	}}
}

func fallback(attempt, next code) code {
	return code{many: func(e *env, in value.Value, yield sink) error {
		err := attempt.each(e, in, yield)
		if _, failed := err.(*value.Error); failed {
			return next.each(e, in, yield)
		}
		return err
	}}
}

func first(f code, tracked bool) code {
	if f.one != nil || !tracked {
		return code{one: f.first}
	}
	// The output's path is only there while the generator is.
	return code{many: func(e *env, in value.Value, yield sink) error {
		var laterErr error
		err := f.many(e, in, func(v value.Value) error {
			laterErr = yield(v)
			return errEnough
		})
		if err == errEnough {
			return laterErr
		}
		return err
	}}
}

var labelLayout = value.NewLayout("__jq")

func label(body code) code {
	return code{many: func(e *env, in value.Value, yield sink) error {
		token := labelLayout.Object(value.Int(e.machine.labels))
		e.machine.labels++
		cell := e.push(token)
		err := body.each(cell, in, yield)
		cell.release(err)
		if thrown, ok := err.(*value.Error); ok && thrown.Value() == token {
			return nil
		}
		return err
	}}
}
