//nolint:errorlint // Errors are control flow here, and never wrapped.
package eval

import (
	"errors"

	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

const (
	// maxWrittenOut is the size of a program, in nodes, from which functions are
	// called. Until then, those that are not recursive are written out in place.
	maxWrittenOut = 20_000
	// maxCallDepth ends a runaway recursion before memory does.
	maxCallDepth = 1_200_000
	// callsPerStack keeps a goroutine far from the limit of its stack.
	callsPerStack = 1 << 13
)

var (
	// errTailCall leaves a routine, whose caller is to make the machine's tailCall.
	errTailCall = errors.New("tail call")
	errTooDeep  = value.Errorf("Recursion too deep")
)

// A routine is the body of a function, or an argument, that is called at run time.
type routine struct {
	code
	generator bool
	// cells is how many parameters its caller pushes.
	cells int
}

// A closure is an argument, in both of the ways that it may be called.
type closure struct{ plain, tracked routine }

type pendingCall struct {
	routine *routine
	env     *env
	input   value.Value
}

func (c *compiler) call(n *tree.Node, at place) code {
	f := n.Function
	if f.Recursive || c.nodes > maxWrittenOut {
		return c.callRoutine(n, at)
	}
	inside := at
	for i, v := range f.Variables {
		inside = inside.with(scope{variable: v, depth: at.find(scope{variable: n.Values[i]}).depth})
	}
	for i, param := range f.Params {
		inside = inside.with(scope{param: param, argument: n.Args[i], argumentScope: at.scope})
	}
	return c.compile(f.Body, inside)
}

func (c *compiler) callRoutine(n *tree.Node, at place) code {
	definition := c.definition(n.Function, at)
	callee := c.routineOf(definition, at.tracked)
	distance := at.depth - definition.depth
	var values []int
	for _, v := range n.Values {
		values = append(values, at.distance(v))
	}
	var arguments []argument
	for i, param := range n.Function.Params {
		if param.Called {
			arguments = append(arguments, c.argument(n.Args[i], param, at))
		}
	}
	return invoke(callee.generator, at, func(e *env) (*routine, *env) {
		inside := e.up(distance)
		for _, distance := range values {
			inside = inside.push(e.up(distance).value)
		}
		for _, argument := range arguments {
			inside = inside.push(value.Null)
			inside.closure, inside.closureEnv = argument(e)
		}
		return callee, inside
	})
}

func (c *compiler) definition(f *tree.Function, at place) *scope {
	if found := at.find(scope{function: f}); found != nil {
		return found
	}
	if c.topLevel[f] == nil {
		c.topLevel[f] = &scope{function: f}
	}
	return c.topLevel[f]
}

func (c *compiler) routineOf(definition *scope, tracked bool) *routine {
	known := &definition.plain
	if tracked {
		known = &definition.tracked
	}
	if *known != nil {
		return *known
	}
	f := definition.function
	r := &routine{generator: tracked || c.generators[f]}
	*known = r
	inside := place{scope: definition, depth: definition.depth, tracked: tracked, tailOf: r}
	for _, v := range f.Variables {
		inside = inside.withCell(scope{variable: v})
	}
	for _, param := range f.Params {
		if param.Called {
			inside = inside.withCell(scope{param: param})
		}
	}
	r.cells = inside.depth - definition.depth
	r.code = c.compile(f.Body, inside)
	if r.many != nil && !r.generator {
		c.generators[f], c.learned = true, true
	}
	return r
}

// An argument returns the closure for a parameter, and the list that it sees.
type argument func(*env) (*closure, *env)

func (c *compiler) argument(n *tree.Node, param *tree.Param, at place) argument {
	compiled := &closure{plain: routine{code: c.compile(n, at.operand())}}
	if compiled.plain.many != nil && !c.generatorParams[param] {
		c.generatorParams[param], c.learned = true, true
	}
	if c.trackedParams[param] {
		at.tracked = true
		compiled.tracked.code = c.compile(n, at.inner())
	}
	if n.Op == tree.CallParam && n.Param == param {
		// A function that hands its parameter on to itself needs no new closure.
		if found := at.find(scope{param: param}); found.argument == nil {
			distance := at.depth - found.depth
			return func(e *env) (*closure, *env) { return e.up(distance).closure, e.up(distance).closureEnv }
		}
	}
	return func(e *env) (*closure, *env) { return compiled, e }
}

func (c *compiler) callParam(param *tree.Param, at place) code {
	found := at.find(scope{param: param})
	if found.argument != nil {
		at.scope = found.argumentScope
		return c.compile(found.argument, at)
	}
	if at.tracked && !c.trackedParams[param] {
		c.trackedParams[param], c.learned = true, true
	}
	distance, tracked := at.depth-found.depth, at.tracked
	return invoke(tracked || c.generatorParams[param], at.inner(), func(e *env) (*routine, *env) {
		cell := e.up(distance)
		if tracked {
			return &cell.closure.tracked, cell.closureEnv
		}
		return &cell.closure.plain, cell.closureEnv
	})
}

// invoke returns the code of a call, for which prepare gives the routine and its env.
func invoke(generator bool, at place, prepare func(*env) (*routine, *env)) code {
	isTail := at.tailOf != nil && at.tailOf.generator == generator
	if generator {
		return code{many: func(e *env, in value.Value, yield sink) error {
			r, inside := prepare(e)
			if isTail {
				return e.machine.postpone(r, inside, in)
			}
			_, err := e.machine.call(r, inside, in, yield)
			return err
		}}
	}
	return code{one: func(e *env, in value.Value) (value.Value, error) {
		r, inside := prepare(e)
		if isTail {
			return value.Null, e.machine.postpone(r, inside, in)
		}
		return e.machine.call(r, inside, in, nil)
	}}
}

func (m *Machine) postpone(r *routine, e *env, in value.Value) error {
	if err := m.Interrupted(); err != nil {
		return err
	}
	m.tailCall = pendingCall{r, e, in}
	return errTailCall
}

// call runs a routine and the tail calls that follow it. Without a sink, it
// returns the one output.
func (m *Machine) call(r *routine, e *env, in value.Value, yield sink) (v value.Value, err error) {
	if err := m.Interrupted(); err != nil {
		return value.Null, err
	}
	m.depth++
	if m.depth%callsPerStack == 0 {
		v, err = m.callOnNewStack(r, e, in, yield)
		m.depth--
		return v, err
	}
	for {
		if yield == nil {
			v, err = r.one(e, in)
		} else {
			err = r.each(e, in, yield)
		}
		if err != errTailCall {
			break
		}
		r, e, in = m.tailCall.routine, m.tailCall.env, m.tailCall.input
	}
	for range r.cells {
		cell := e
		e = e.outer
		cell.release(err)
	}
	m.depth--
	return v, err
}

func (m *Machine) callOnNewStack(r *routine, e *env, in value.Value, yield sink) (v value.Value, err error) {
	if m.depth > maxCallDepth {
		return value.Null, errTooDeep
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		v, err = m.call(r, e, in, yield)
	}()
	<-done
	return v, err
}
