// Package eval compiles a filter's tree to closures, and runs them.
//
// An expression that has at most one output becomes a plain function. Only a
// generator is given a continuation, which it calls with each output.
//
//nolint:errorlint // Errors are control flow here, and never wrapped.
package eval

import (
	"errors"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

type (
	// A sink takes an output. An error from it ends the generator, which returns it.
	sink = func(value.Value) error
	// A single returns its one output, or errEmpty.
	single func(e *env, in value.Value) (value.Value, error)
	// A stream has any number of outputs.
	stream func(e *env, in value.Value, yield sink) error
)

var (
	// errEmpty passes through singles like any error, which is just what the lack
	// of an output does. It never leaves a stream.
	errEmpty = errors.New("no output")
	// errEnough stops a generator whose other outputs are not wanted.
	errEnough = errors.New("no more outputs are wanted")
)

// code is a compiled expression. One of its fields is set.
type code struct {
	one  single
	many stream
}

// each runs the code in whichever form it has.
func (c code) each(e *env, in value.Value, yield sink) error {
	if c.many != nil {
		return c.many(e, in, yield)
	}
	v, err := c.one(e, in)
	if err == nil {
		return yield(v)
	}
	return unlessEmpty(err)
}

func unlessEmpty(err error) error {
	if err == errEmpty {
		return nil
	}
	return err
}

// first returns the first output, or errEmpty.
func (c code) first(e *env, in value.Value) (value.Value, error) {
	if c.one != nil {
		return c.one(e, in)
	}
	var output value.Value
	err := c.many(e, in, func(v value.Value) error {
		output = v
		return errEnough
	})
	switch err {
	case nil:
		return value.Null, errEmpty
	case errEnough:
		return output, nil
	}
	return value.Null, err
}

// A Machine runs a program on one goroutine.
type Machine struct {
	builtin.Host
	program *Program
	root    env
	// spare is a list of cells that can be used again.
	spare *env
	// operands is a stack of the values that unfinished expressions have so far.
	operands []value.Value

	depth    int // of calls
	tailCall pendingCall
	tracker  *tracker
	labels   int
}

// NewMachine returns a machine whose host is yet to be filled in.
func (p *Program) NewMachine() *Machine {
	m := &Machine{program: p}
	m.root.machine = m
	return m
}

// Run applies the program to an input.
func (m *Machine) Run(in value.Value, yield func(value.Value) error) error {
	m.labels = 0
	return m.program.code.each(&m.root, in, yield)
}

// An env is a cell in the list of the variables and parameters that are in
// scope. The compiler knows how far up the list each of them is.
type env struct {
	value   value.Value
	outer   *env
	machine *Machine
	// For a parameter: the argument, and the list that it sees.
	closure    *closure
	closureEnv *env
}

// push returns the list with one more cell. As closures cannot be returned in
// jq, the cell can be released as soon as its scope is left.
func (e *env) push(v value.Value) *env {
	m := e.machine
	cell := m.spare
	if cell == nil {
		cell = &env{machine: m}
	}
	m.spare = cell.outer
	cell.value, cell.outer = v, e
	return cell
}

// release gives a cell back when its scope has ended in err. After a tail call
// it may still be in use, and is left to the garbage collector.
func (e *env) release(err error) {
	if err != errTailCall {
		e.outer, e.machine.spare = e.machine.spare, e
	}
}

func (e *env) up(cells int) *env {
	for range cells {
		e = e.outer
	}
	return e
}
