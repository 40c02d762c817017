package eval

import (
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// A Program is a compiled filter. Machines on several goroutines can share it.
type Program struct{ code code }

// Compile turns a tree into closures.
func Compile(root *tree.Node) *Program {
	c := &compiler{
		generators:      map[*tree.Function]bool{},
		generatorParams: map[*tree.Param]bool{},
		trackedParams:   map[*tree.Param]bool{},
	}
	for {
		c.learned, c.nodes, c.topLevel = false, 0, map[*tree.Function]*scope{}
		compiled := c.compile(root, place{})
		if !c.learned {
			return &Program{compiled}
		}
	}
}

// A compiler must compile some calls before it has seen what is called. It
// assumes the best, and starts again whenever it has learned otherwise.
type compiler struct {
	// generators and generatorParams can have several outputs.
	generators      map[*tree.Function]bool
	generatorParams map[*tree.Param]bool
	// trackedParams are called where paths are tracked.
	trackedParams map[*tree.Param]bool
	learned       bool

	nodes int
	// topLevel holds the functions of modules and of the library.
	topLevel map[*tree.Function]*scope
}

// A place is what the compiler knows of an expression's surroundings.
type place struct {
	scope *scope
	// depth is how many cells the env has there.
	depth int
	// tracked is set inside path(f), where indexing extends the path.
	tracked bool
	// tailOf is the routine that has nothing left to do after the expression.
	tailOf *routine
}

// inner is the place of a part after which there is more to do.
func (at place) inner() place {
	at.tailOf = nil
	return at
}

// operand is the place of a part that only supplies a value.
func (at place) operand() place {
	at.tailOf, at.tracked = nil, false
	return at
}

// after is the place of the last part, which follows the outputs of head.
func (at place) after(head code) place {
	if head.many != nil {
		return at.inner()
	}
	return at
}

// A scope is a list that says where variables, parameters and functions are.
type scope struct {
	outer *scope
	// One of these three is what the entry is about.
	variable *tree.Variable
	param    *tree.Param
	function *tree.Function
	// depth is that of the cell, or of the function's definition.
	depth int
	// A parameter of a function that is written out has no cell, but its argument.
	argument      *tree.Node
	argumentScope *scope
	// A function that is not written out is compiled once for each way it is used.
	plain, tracked *routine
}

// with returns the place inside an entry that has no cell of its own.
func (at place) with(entry scope) place {
	entry.outer = at.scope
	at.scope = &entry
	return at
}

// withCell returns the place inside an entry whose cell is pushed at run time.
func (at place) withCell(entry scope) place {
	at.depth++
	entry.depth = at.depth
	return at.with(entry)
}

// find returns the entry about the same thing as wanted, or nil.
func (at place) find(wanted scope) *scope {
	s := at.scope
	for s != nil && (s.variable != wanted.variable || s.param != wanted.param || s.function != wanted.function) {
		s = s.outer
	}
	return s
}

// distance returns how many cells up a variable is.
func (at place) distance(v *tree.Variable) int { return at.depth - at.find(scope{variable: v}).depth }

func (c *compiler) compile(n *tree.Node, at place) code {
	c.nodes++
	switch n.Op {
	case tree.Constant:
		v := n.Value
		return code{one: func(*env, value.Value) (value.Value, error) { return v, nil }}
	case tree.Empty:
		return code{one: func(*env, value.Value) (value.Value, error) { return value.Null, errEmpty }}
	case tree.Index:
		return c.index(n, at)
	case tree.Iterate:
		return pipe(c.compile(n.Args[0], at.inner()), iterate(n.Optional, at.tracked))
	case tree.Recurse:
		return recurse(at.tracked)
	case tree.GetPath:
		return c.getPath(n, at)
	case tree.Pipe:
		left := c.compile(n.Args[0], at.inner())
		return pipe(left, c.compile(n.Args[1], at.after(left)))
	case tree.Comma:
		return c.comma(n, at)
	case tree.If:
		return c.conditional(n, at)
	case tree.Alternative:
		return alternative(c.compile(n.Args[0], at.inner()), c.compile(n.Args[1], at))
	case tree.Try:
		return c.try(n, at)
	case tree.Fallback:
		return fallback(c.compile(n.Args[0], at.inner()), c.compile(n.Args[1], at))
	case tree.First:
		return first(c.compile(n.Args[0], at.inner()), at.tracked)
	case tree.Label:
		return label(c.compile(n.Args[0], at.inner().withCell(scope{variable: n.Variable})))
	case tree.Operate:
		return c.operate(n, at)
	case tree.Collect:
		return c.collect(n.Args[0], at.inner())
	case tree.Object:
		return c.object(n, at)
	case tree.Interpolate:
		return combine(c.operands(n.Args, at), interpolate)
	case tree.Load:
		return load(at.distance(n.Variable))
	case tree.Bind:
		return c.bind(n, at)
	case tree.Reduce:
		return c.reduce(n, at)
	case tree.Foreach:
		return c.foreach(n, at)
	case tree.Path:
		return c.path(n.Args[0], at)
	case tree.Modify:
		return c.modify(n, at)
	case tree.Define:
		return c.compile(n.Args[0], at.with(scope{function: n.Function, depth: at.depth}))
	case tree.Call:
		return c.call(n, at)
	case tree.CallParam:
		return c.callParam(n.Param, at)
	case tree.CallNative:
		return c.callNative(n, at)
	}
	return code{one: func(_ *env, in value.Value) (value.Value, error) { return in, nil }}
}
