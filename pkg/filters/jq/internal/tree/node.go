// Package tree turns gojq's syntax tree into a smaller one, in which every name
// is resolved and the language's shorthands are written out.
package tree

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// An Op says what a [Node] does.
type Op uint8

// The operations, with their arguments A, B and C.
const (
	Identity    Op = iota // .
	Constant              // Value
	Empty                 // empty
	Index                 // A[B], or A[B]? if Optional
	Iterate               // A[], or A[]? if Optional
	Recurse               // ..
	GetPath               // getpath(A)
	Pipe                  // A | B
	Comma                 // A, B, and so on
	If                    // if A then B else C end
	Alternative           // A // B
	Try                   // try A catch B
	Fallback              // A, and B too if A or whatever takes its outputs fails
	First                 // first(A)
	Label                 // label Variable | A, which is left by throwing the variable's value
	Operate               // Operator applied to A and B
	Collect               // [A]
	Object                // {(A): B}, and so on
	Interpolate           // "\(A)\(B)", and so on
	Load                  // Variable
	Bind                  // A as Variable | B
	Reduce                // reduce A as Variable (Values[0]; B)
	Foreach               // foreach A as Variable (Values[0]; B; C)
	Path                  // path(A)
	Modify                // A |= B
	Define                // def Function; A
	Call                  // Function(A; B; ...), with Values for its Variables
	CallParam             // Param
	CallNative            // Native(A; B; ...)
)

// A Node is an expression.
type Node struct {
	Op   Op
	Args []*Node

	Optional bool
	Value    value.Value
	Variable *Variable
	Values   []*Variable
	Function *Function
	Param    *Param
	Native   *builtin.Function
	Operator builtin.Operator
}

// A Variable is known by its address.
type Variable struct{ Name string }

// A Param is a filter that a function is given.
type Param struct {
	// Called says whether the function uses it, and not just the variable of that name.
	Called bool
}

// A Function is a definition that is called somewhere.
type Function struct {
	Params []*Param
	// Variables are those of the parameters that start with a dollar sign.
	Variables []*Variable
	Body      *Node
	// Recursive is set on at least one function of each cycle of calls.
	Recursive bool
}

var (
	identity = &Node{Op: Identity}
	empty    = &Node{Op: Empty}
)

func node(op Op, args ...*Node) *Node { return &Node{Op: op, Args: args} }
func constant(v value.Value) *Node    { return &Node{Op: Constant, Value: v} }
func text(s string) *Node             { return constant(value.String(value.ValidText(s))) }
func load(v *Variable) *Node          { return &Node{Op: Load, Variable: v} }

func bind(source *Node, v *Variable, body *Node) *Node {
	return &Node{Op: Bind, Variable: v, Args: []*Node{source, body}}
}

// with makes each output of source available to a body, under no name.
func with(source *Node, body func(*Variable) *Node) *Node {
	v := new(Variable)
	return bind(source, v, body(v))
}

// pipe keeps a pipeline leaning to the right, where its stages need the least plumbing.
func pipe(left, right *Node) *Node {
	switch {
	case left.Op == Identity:
		return right
	case right.Op == Identity:
		return left
	case left.Op == Pipe:
		return pipe(left.Args[0], pipe(left.Args[1], right))
	}
	return node(Pipe, left, right)
}

func native(name string, args ...*Node) *Node {
	return &Node{Op: CallNative, Native: builtin.Lookup(name, len(args)), Args: args}
}

// constants returns the values of the nodes, if all are constants.
func constants(nodes []*Node) ([]value.Value, bool) {
	var values []value.Value
	for _, n := range nodes {
		if n.Op != Constant {
			return nil, false
		}
		values = append(values, n.Value)
	}
	return values, true
}

// Parts returns the expressions between commas, or else the node itself.
func (n *Node) Parts() []*Node {
	if n.Op == Comma {
		return n.Args
	}
	return []*Node{n}
}
