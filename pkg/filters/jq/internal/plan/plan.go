// Package plan works out which parts of a record a filter can touch. A filter
// that keeps records, or parts of them, is given copies of no more than that.
package plan

import (
	"slices"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/tree"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// maxSteps bounds the analysis, after which it gives up.
const maxSteps = 20_000

// Project returns what the filter can touch of its input, and of what it reads
// with input and inputs. With nullInput, only the latter counts.
func Project(root *tree.Node, nullInput bool) *value.Projection {
	a := &analysis{
		record:    new(value.Projection),
		variables: map[*tree.Variable]parts{},
		visited:   map[*tree.Function]bool{},
	}
	var in parts
	if !nullInput {
		in = parts{a.record}
	}
	a.flow(root, in, nil).expose()
	if a.steps > maxSteps {
		a.record.Whole = true
	}
	return a.record
}

// parts are the parts of a record that a value may be. It may also be anything
// that is already wholly included.
type parts []*value.Projection

// expose includes all of each part, as something is done with it that is not followed.
func (p parts) expose() {
	for _, part := range p {
		part.Whole = true
	}
}

func (p parts) or(others parts) parts {
	p = slices.Clip(p)
	for _, other := range others {
		if !slices.Contains(p, other) {
			p = append(p, other)
		}
	}
	return p
}

func (p parts) inside(step func(*value.Projection) *value.Projection) parts {
	inner := make(parts, len(p))
	for i, part := range p {
		inner[i] = step(part)
	}
	return inner
}

type analysis struct {
	record    *value.Projection
	variables map[*tree.Variable]parts
	visited   map[*tree.Function]bool
	// inPath is set where an error can show a value that is indexed.
	inPath bool
	steps  int
}

// A frame is a call whose body is being followed.
type frame struct {
	call   *tree.Node
	caller *frame
}

// flow returns what the outputs of n may be.
func (a *analysis) flow(n *tree.Node, in parts, f *frame) parts {
	a.steps += 1 + len(in)
	if a.steps > maxSteps {
		return nil
	}
	arg := func(i int, in parts) parts { return a.flow(n.Args[i], in, f) }
	switch n.Op {
	case tree.Identity:
		return in
	case tree.Constant, tree.Empty:
		return nil
	case tree.Index:
		return a.index(arg(0, in), n.Args[1], in, f)
	case tree.Iterate:
		return arg(0, in).inside((*value.Projection).Each)
	case tree.Pipe:
		return arg(1, arg(0, in))
	case tree.If:
		arg(0, in)
		return arg(1, in).or(arg(2, in))
	case tree.Try:
		return arg(0, in).or(arg(1, nil))
	case tree.Comma, tree.Alternative, tree.Fallback, tree.First, tree.Label, tree.Define:
		var out parts
		for i := range n.Args {
			out = out.or(arg(i, in))
		}
		return out
	case tree.Load:
		return a.load(n.Variable)
	case tree.Bind:
		a.bind(n.Variable, arg(0, in))
		return arg(1, in)
	case tree.Reduce, tree.Foreach:
		a.variables[n.Values[0]].expose()
		a.bind(n.Variable, arg(0, in))
		arg(1, nil).expose()
		if n.Op == tree.Foreach {
			return arg(2, nil)
		}
		return nil
	case tree.Operate, tree.Collect, tree.Object, tree.Interpolate:
		a.exposeAll(n.Args, in, f)
		return nil
	case tree.Path, tree.Modify:
		in.expose()
		a.inPathIs(true, func() { arg(0, nil) })
		a.exposeAll(n.Args[1:], nil, f)
		return nil
	case tree.Call:
		return a.call(n, in, f)
	case tree.CallParam:
		return a.param(n.Param, in, f)
	case tree.CallNative:
		if n.Native.Effects&builtin.ReadsInputs != 0 {
			return a.shown(parts{a.record})
		}
		if n.Native.SeesOnlyType {
			return nil
		}
	}
	in.expose()
	a.exposeAll(n.Args, nil, f)
	return nil
}

func (a *analysis) exposeAll(nodes []*tree.Node, in parts, f *frame) {
	for _, n := range nodes {
		a.flow(n, in, f).expose()
	}
}

func (a *analysis) inPathIs(inPath bool, follow func()) {
	before := a.inPath
	a.inPath = inPath
	follow()
	a.inPath = before
}

func (a *analysis) shown(p parts) parts {
	if a.inPath {
		p.expose()
	}
	return p
}

func (a *analysis) bind(v *tree.Variable, p parts) { a.variables[v] = a.variables[v].or(p) }
func (a *analysis) load(v *tree.Variable) parts    { return a.shown(a.variables[v]) }

func (a *analysis) index(target parts, key *tree.Node, in parts, f *frame) parts {
	switch {
	case key.Op == tree.Constant && key.Value.Kind() == value.StringKind:
		return target.inside(func(p *value.Projection) *value.Projection { return p.Member(key.Value.Text()) })
	case key.Op == tree.Constant && key.Value.Kind() == value.NumberKind:
		return target.inside((*value.Projection).Each)
	}
	a.inPathIs(false, func() { a.flow(key, in, f).expose() })
	target.expose()
	return nil
}

func (a *analysis) call(n *tree.Node, in parts, f *frame) parts {
	function := n.Function
	if !function.Recursive {
		for i, v := range function.Variables {
			a.bind(v, a.variables[n.Values[i]])
		}
		return a.flow(function.Body, in, &frame{n, f})
	}
	// All that goes into a recursive function is exposed, so one look at its
	// body finds what it does with the variables around it.
	in.expose()
	for _, v := range n.Values {
		a.variables[v].expose()
	}
	a.inPathIs(true, func() {
		a.exposeAll(n.Args, nil, f)
		if !a.visited[function] {
			a.visited[function] = true
			a.flow(function.Body, nil, f).expose()
			delete(a.visited, function)
		}
	})
	return nil
}

func (a *analysis) param(param *tree.Param, in parts, f *frame) parts {
	for ; f != nil; f = f.caller {
		if i := slices.Index(f.call.Function.Params, param); i >= 0 {
			return a.flow(f.call.Args[i], in, f.caller)
		}
	}
	in.expose() // It is a parameter of a recursive function.
	return nil
}
