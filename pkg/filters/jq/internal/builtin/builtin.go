// Package builtin holds the functions of jq that are written in Go.
package builtin

import (
	"strconv"
	"sync"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// A Function has one of Pure, Apply and Generate.
type Function struct {
	// Pure is for a function of nothing but its input.
	Pure func(value.Value) (value.Value, error)
	// Apply returns the one output.
	Apply func(Call) (value.Value, error)
	// Generate yields any number of outputs.
	Generate func(Call, func(value.Value) error) error

	// TakesFilter says that the last argument is given as a filter, and not by its outputs.
	TakesFilter bool
	// FollowsFilter says that Generate has one output at most if the filter has.
	FollowsFilter bool
	// SeesOnlyType says that the output depends on no more of the input.
	SeesOnlyType bool
	Effects      Effects
}

// Effects are what a function does besides computing.
type Effects uint8

// The effects.
const (
	ReadsInputs Effects = 1 << iota
	WritesStderr
)

// A Call is what a function is given. It must not keep Args.
type Call struct {
	Host   *Host
	Input  value.Value
	Args   []value.Value
	Filter Filter
}

// A Filter is an argument that the function runs itself.
type Filter interface {
	Each(in value.Value, yield func(value.Value) error) error
	// First returns the first output, and whether there is one.
	First(in value.Value) (value.Value, bool, error)
	// IsSingle reports whether First is sure to give all outputs.
	IsSingle() bool
}

// An Operator is a function of two values, such as +.
type Operator func(a, b value.Value) (value.Value, error)

// A table has functions by name and number of arguments, such as "has/1".
type table map[string]Function

var tables = sync.OnceValue(func() []table {
	return []table{
		containerFunctions(), orderFunctions(), pathFunctions(), numberFunctions(), mathFunctions(),
		textFunctions(), formatFunctions(), regexFunctions(), dateFunctions(), hostFunctions(),
	}
})

// Lookup returns a function, or nil.
func Lookup(name string, arity int) *Function {
	key := name + "/" + strconv.Itoa(arity)
	for _, t := range tables() {
		if f, ok := t[key]; ok {
			return &f
		}
	}
	return nil
}

// Names returns the name and number of arguments of each function.
func Names() (names []string) {
	for _, t := range tables() {
		for name := range t {
			names = append(names, name)
		}
	}
	return names
}

// withArgument makes a function of its input and one argument.
func withArgument(f Operator) Function {
	return Function{Apply: func(c Call) (value.Value, error) { return f(c.Input, c.Args[0]) }}
}

// withFilter makes a function that runs its only argument itself.
func withFilter(f func(value.Value, Filter) (value.Value, error)) Function {
	return Function{TakesFilter: true, Apply: func(c Call) (value.Value, error) { return f(c.Input, c.Filter) }}
}

func fail(format string, args ...any) (value.Value, error) {
	return value.Null, value.Errorf(format, args...)
}

func isString(v value.Value) bool { return v.Kind() == value.StringKind }
func isNumber(v value.Value) bool { return v.Kind() == value.NumberKind }
func isArray(v value.Value) bool  { return v.Kind() == value.ArrayKind }
func isObject(v value.Value) bool { return v.Kind() == value.ObjectKind }
