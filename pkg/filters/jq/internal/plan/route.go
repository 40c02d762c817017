package plan

import (
	"slices"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A Route appends the parts of v that paths and selections lead to. An absent
// part is null. It reports false where only gojq can tell, as on any error.
type Route func(v ndjson.Value, ends []ndjson.Value) (_ []ndjson.Value, certain bool)

func arrive(v ndjson.Value, ends []ndjson.Value) ([]ndjson.Value, bool) { return append(ends, v), true }
func stop(_ ndjson.Value, ends []ndjson.Value) ([]ndjson.Value, bool)   { return ends, true }

// A router turns queries into routes and tests. Its methods return nil for a
// query that is anything more.
type router struct {
	variables map[string]any
	work      int
}

// stages splits a pipeline as finely as it can, so that a route gets as far as possible.
func (r *router) stages(q *gojq.Query, s *scope) []*gojq.Query {
	q = syntax.Bare(q)
	if q.Op == gojq.OpPipe && q.Patterns == nil && q.FuncDefs == nil {
		return append(r.stages(q.Left, s), r.stages(q.Right, s)...)
	}
	if !syntax.IsPlain(q, gojq.TermTypeFunc) || !isBuiltin(q.Term.Func, "select", 1, s) {
		return []*gojq.Query{q}
	}
	if c := syntax.Bare(q.Term.Func.Args[0]); c.Op == gojq.OpAnd && c.FuncDefs == nil {
		return append(r.stages(syntax.Call("select", c.Left), s), r.stages(syntax.Call("select", c.Right), s)...)
	}
	return []*gojq.Query{q}
}

func isBuiltin(f *gojq.Func, name string, arity int, s *scope) bool {
	return f.Name == name && len(f.Args) == arity && s.find(name, arity) == nil
}

// body returns the definition that a call without arguments stands for, or nil.
func (r *router) body(f *gojq.Func, s *scope) (*gojq.Query, *scope) {
	callee := s.find(f.Name, 0)
	if callee == nil {
		callee = fromPrelude(f.Name, 0)
	}
	if r.work++; r.work > maxWork || f.Args != nil || callee == nil || callee.definition == nil {
		return nil, nil
	}
	return callee.definition.Body, callee.inside()
}

// compile returns the route that follows q and goes on with next.
func (r *router) compile(q *gojq.Query, s *scope, next Route) Route {
	if q == nil || next == nil || q.Patterns != nil {
		return nil
	}
	s = s.define(q.FuncDefs)
	switch {
	case q.Term != nil:
		start, steps := syntax.Split(q.Term)
		return r.start(start, s, walk(steps, next))
	case q.Op == gojq.OpPipe:
		return r.compile(q.Left, s, r.compile(q.Right, s, next))
	case q.Op == gojq.OpComma:
		return both(r.compile(q.Left, s, next), r.compile(q.Right, s, next))
	case q.Op == gojq.OpAlt:
		// With one output on the left, this is a conditional.
		if hops, ok := pathOf(q.Left); ok {
			truth := isTrue(hops)
			present := func(v ndjson.Value) verdict { return max(no, truth(v)) }
			return branch(present, r.compile(q.Left, s, next), r.compile(q.Right, s, next))
		}
	}
	return nil
}

func (r *router) start(t gojq.Term, s *scope, next Route) Route {
	switch t.Type {
	case gojq.TermTypeIdentity:
		return next
	case gojq.TermTypeQuery:
		return r.compile(t.Query, s, next)
	case gojq.TermTypeIf:
		condition, then, otherwise := syntax.Branches(t.If)
		return branch(r.test(condition, s), r.compile(then, s, next), r.compile(otherwise, s, next))
	case gojq.TermTypeFunc:
		if isBuiltin(t.Func, "select", 1, s) {
			return branch(r.test(t.Func.Args[0], s), next, stop)
		}
		if isBuiltin(t.Func, "empty", 0, s) {
			return stop
		}
		body, inside := r.body(t.Func, s)
		return r.compile(body, inside, next)
	}
	return nil
}

func walk(steps []syntax.Step, next Route) Route {
	if len(steps) == 0 || next == nil {
		return next
	}
	n := slices.IndexFunc(steps, syntax.Step.Iterates)
	if n == 0 {
		return each(steps[0].Optional, walk(steps[1:], next))
	}
	if n < 0 {
		n = len(steps)
	}
	hops, ok := hopsOf(steps[:n])
	if next = walk(steps[n:], next); !ok || next == nil {
		return nil
	}
	return func(v ndjson.Value, ends []ndjson.Value) ([]ndjson.Value, bool) {
		v, found := hops.follow(v)
		if found != yes {
			return ends, found == nothing
		}
		return next(v, ends)
	}
}

// each leaves objects to gojq, as their text may repeat a key.
func each(optional bool, next Route) Route {
	if next == nil {
		return nil
	}
	return func(v ndjson.Value, ends []ndjson.Value) (_ []ndjson.Value, certain bool) {
		if kind := v.Kind(); kind != ndjson.Array {
			return ends, optional && kind != ndjson.Object
		}
		for element := range v.Elements() {
			if ends, certain = next(element, ends); !certain {
				return ends, false
			}
		}
		return ends, true
	}
}

func both(first, second Route) Route {
	if first == nil || second == nil {
		return nil
	}
	return func(v ndjson.Value, ends []ndjson.Value) ([]ndjson.Value, bool) {
		ends, certain := first(v, ends)
		if !certain {
			return ends, false
		}
		return second(v, ends)
	}
}

func branch(t test, then, otherwise Route) Route {
	if t == nil || then == nil || otherwise == nil {
		return nil
	}
	return func(v ndjson.Value, ends []ndjson.Value) ([]ndjson.Value, bool) {
		switch outcome := t(v); outcome {
		case yes:
			return then(v, ends)
		case no:
			return otherwise(v, ends)
		default:
			return ends, outcome == nothing
		}
	}
}
