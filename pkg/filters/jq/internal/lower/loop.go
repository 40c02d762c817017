package lower

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

// gojq copies a container to change it, so a loop that fills one takes
// quadratic time. Where the body of a loop only assigns to its state, all its
// turns share one edit, which changes in place what it has copied before.
// Whatever leaves the state is released from that edit first.

const editVariable = "$__edit"

func (l *Lowerer) reduce(r *gojq.Reduce, m mode) *gojq.Query {
	lowered := &gojq.Reduce{Query: l.query(r.Query, m), Patterns: l.patterns(r.Patterns), Start: l.query(r.Start, m)}
	loop := syntax.Of(gojq.Term{Type: gojq.TermTypeReduce, Reduce: lowered})
	if len(r.Patterns) > 1 || !accumulates(r.Update) {
		lowered.Update = l.query(r.Update, m)
		return loop
	}
	lowered.Update = l.accumulation(r.Update, m)
	return syntax.Bind(syntax.Call("__editor"), editVariable, loop)
}

func (l *Lowerer) foreach(f *gojq.Foreach, m mode) *gojq.Query {
	lowered := &gojq.Foreach{
		Query: l.query(f.Query, m), Patterns: l.patterns(f.Patterns), Start: l.query(f.Start, m), Extract: l.query(f.Extract, m),
	}
	loop := syntax.Of(gojq.Term{Type: gojq.TermTypeForeach, Foreach: lowered})
	if len(f.Patterns) > 1 || f.Extract == nil || !accumulates(f.Update) {
		lowered.Update = l.query(f.Update, m)
		return loop
	}
	lowered.Update = l.accumulation(f.Update, m)
	return syntax.Bind(syntax.Call("__editor"), editVariable, syntax.Pipe(loop, syntax.Call("__release", syntax.Call(editVariable))))
}

// accumulates reports whether q makes its output from its input by nothing but
// assignments and additions, and can make a container that way.
func accumulates(q *gojq.Query) bool {
	ok, edits := true, false
	var check func(*gojq.Query)
	check = func(q *gojq.Query) {
		switch q = syntax.Bare(q); {
		case q.FuncDefs != nil || len(q.Patterns) > 1:
			ok = false
		case syntax.IsPlain(q, gojq.TermTypeIdentity):
		case syntax.IsPlain(q, gojq.TermTypeIf):
			_, then, otherwise := syntax.Branches(q.Term.If)
			check(then)
			check(otherwise)
		case q.Op == gojq.OpPipe:
			if q.Patterns == nil {
				check(q.Left)
			}
			check(q.Right)
		case isAssignment(q.Op) || isAppend(q):
			edits = true
		default:
			ok = false
		}
	}
	check(q)
	return ok && edits
}

// isAppend recognises . + [x] and . + {x}, and leaves sums of numbers to run at full speed.
func isAppend(q *gojq.Query) bool {
	return q.Op == gojq.OpAdd && syntax.IsPlain(q.Left, gojq.TermTypeIdentity) &&
		syntax.IsPlain(q.Right, gojq.TermTypeArray, gojq.TermTypeObject)
}

// accumulation rewrites a query that accumulates, or a part of one.
func (l *Lowerer) accumulation(q *gojq.Query, m mode) *gojq.Query {
	edit := syntax.Call(editVariable)
	switch q = syntax.Bare(q); {
	case syntax.IsPlain(q, gojq.TermTypeIf):
		condition, then, otherwise := syntax.Branches(q.Term.If)
		return syntax.If(&gojq.If{
			Cond: settled(condition, l.Query(condition), edit), Then: l.accumulation(then, m), Else: l.accumulation(otherwise, m),
		})
	case q.Patterns != nil:
		source := syntax.Pipe(settled(q.Left, l.Query(q.Left), edit), syntax.Call("__release", edit))
		return &gojq.Query{Left: source, Op: q.Op, Patterns: l.patterns(q.Patterns), Right: l.accumulation(q.Right, m)}
	case q.Op == gojq.OpPipe:
		return syntax.Pipe(l.accumulation(q.Left, m), l.accumulation(q.Right, m))
	case isAppend(q):
		return l.assignment(syntax.Binary(q.Left, gojq.OpUpdateAdd, q.Right), edit)
	case isAssignment(q.Op):
		return l.assignment(q, edit)
	}
	return q
}

// settled evaluates an expression to its end before the state changes under it.
func settled(q, lowered, edit *gojq.Query) *gojq.Query {
	if syntax.IsPlain(q, gojq.TermTypeNumber, gojq.TermTypeTrue, gojq.TermTypeArray) {
		return lowered
	}
	return syntax.Each(syntax.Pipe(syntax.Collect(lowered), syntax.Call("__alternatives", edit)))
}
