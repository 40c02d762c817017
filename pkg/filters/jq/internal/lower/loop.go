package lower

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

// gojq copies a container to change it, so a loop that fills one takes
// quadratic time. Where the body of a loop only assigns to its state, all its
// turns share one editor, which changes in place what it has copied before.
// Whatever leaves the state is released from that editor first.

const editorVariable = "$__editor"

func (l *Lowerer) reduce(r *gojq.Reduce, m mode) *gojq.Query {
	lowered := &gojq.Reduce{Query: l.query(r.Query, m), Patterns: l.patterns(r.Patterns), Start: l.query(r.Start, m)}
	loop := syntax.Of(gojq.Term{Type: gojq.TermTypeReduce, Reduce: lowered})
	if len(r.Patterns) > 1 || syntax.IsNumber(r.Start) || !l.accumulates(r.Update) {
		lowered.Update = l.query(r.Update, m)
		return loop
	}
	lowered.Update = l.accumulation(r.Update)
	return syntax.Bind(syntax.Call("__editor"), editorVariable, loop)
}

func (l *Lowerer) foreach(f *gojq.Foreach, m mode) *gojq.Query {
	lowered := &gojq.Foreach{
		Query: l.query(f.Query, m), Patterns: l.patterns(f.Patterns), Start: l.query(f.Start, m), Extract: l.query(f.Extract, m),
	}
	loop := syntax.Of(gojq.Term{Type: gojq.TermTypeForeach, Foreach: lowered})
	if len(f.Patterns) > 1 || syntax.IsNumber(f.Start) || f.Extract == nil || !l.accumulates(f.Update) {
		lowered.Update = l.query(f.Update, m)
		return loop
	}
	lowered.Update = l.accumulation(f.Update)
	release := syntax.Call("__release", syntax.Call(editorVariable))
	return syntax.Bind(syntax.Call("__editor"), editorVariable, syntax.Pipe(loop, release))
}

// accumulates reports whether q makes its output from its input by nothing but
// assignments and additions.
func (l *Lowerer) accumulates(q *gojq.Query) bool {
	switch q = syntax.Bare(q); {
	case q.FuncDefs != nil || len(q.Patterns) > 1:
		return false
	case syntax.IsPlain(q, gojq.TermTypeIf):
		_, then, otherwise := syntax.Branches(q.Term.If)
		return l.accumulates(then) && l.accumulates(otherwise)
	case syntax.IsPlain(q, gojq.TermTypeFunc):
		return q.Term.Func.Name == "setpath" && len(q.Term.Func.Args) == 2 && l.isBuiltin("setpath", 2)
	case q.Op == gojq.OpPipe:
		return (q.Patterns != nil || l.accumulates(q.Left)) && l.accumulates(q.Right)
	case q.Op == gojq.OpAdd:
		return syntax.IsPlain(q.Left, gojq.TermTypeIdentity)
	}
	return isAssignment(q.Op) || syntax.IsPlain(q, gojq.TermTypeIdentity)
}

// accumulation rewrites a query that accumulates.
func (l *Lowerer) accumulation(q *gojq.Query) *gojq.Query {
	editor := syntax.Call(editorVariable)
	switch q = syntax.Bare(q); {
	case syntax.IsPlain(q, gojq.TermTypeIf):
		condition, then, otherwise := syntax.Branches(q.Term.If)
		return syntax.If(&gojq.If{Cond: l.settled(condition, editor), Then: l.accumulation(then), Else: l.accumulation(otherwise)})
	case syntax.IsPlain(q, gojq.TermTypeFunc):
		return syntax.Call("__setpath", editor, l.settled(q.Term.Func.Args[0], editor), l.settled(q.Term.Func.Args[1], editor))
	case q.Patterns != nil:
		source := syntax.Pipe(l.settled(q.Left, editor), syntax.Call("__release", editor))
		return &gojq.Query{Left: source, Op: q.Op, Patterns: l.patterns(q.Patterns), Right: l.accumulation(q.Right)}
	case q.Op == gojq.OpPipe:
		return syntax.Pipe(l.accumulation(q.Left), l.accumulation(q.Right))
	case q.Op == gojq.OpAdd:
		return l.assignment(syntax.Binary(q.Left, gojq.OpUpdateAdd, q.Right), editor)
	case isAssignment(q.Op):
		return l.assignment(q, editor)
	}
	return q
}

// settled rewrites q so that it has run to its end before an editor changes its input.
func (l *Lowerer) settled(q, editor *gojq.Query) *gojq.Query {
	if syntax.IsPlain(editor, gojq.TermTypeNull) || syntax.IsPlain(q, gojq.TermTypeNumber, gojq.TermTypeTrue, gojq.TermTypeArray) {
		return l.Query(q)
	}
	return syntax.Each(syntax.Pipe(syntax.Collect(l.Query(q)), syntax.Call("__alternatives", editor)))
}
