package lower

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

func (l *Lowerer) term(t *gojq.Term, m mode) *gojq.Query {
	start, steps := syntax.Split(t)
	q := l.start(start, m)
	for _, step := range steps {
		if step.Iterates() {
			q = syntax.Pipe(q, iterate(step.Optional, m))
			continue
		}
		if m == untracked && isPrefix(step.Slice) {
			q = syntax.Pipe(q, syntax.Call("__clip", step.Slice.End))
		}
		q = l.index(q, step)
	}
	return q
}

// isPrefix recognises [:n] and [m:n] with bounds that count from the start.
func isPrefix(slice *gojq.Index) bool {
	return slice != nil && slice.End != nil && syntax.IsPlain(slice.End, gojq.TermTypeNumber) &&
		(slice.Start == nil || syntax.IsPlain(slice.Start, gojq.TermTypeNumber))
}

// start rewrites a term without suffixes.
func (l *Lowerer) start(t gojq.Term, m mode) *gojq.Query {
	switch t.Type {
	case gojq.TermTypeRecurse:
		if m == tracked {
			return everyPath()
		}
		return syntax.Call("__descend")
	case gojq.TermTypeFunc:
		return l.function(t.Func, m)
	case gojq.TermTypeObject:
		return l.object(t.Object.KeyVals)
	case gojq.TermTypeNumber:
		return l.number(t)
	case gojq.TermTypeFormat:
		return format(t.Format)
	case gojq.TermTypeString:
		return l.text(t.Str)
	case gojq.TermTypeArray:
		return syntax.Collect(l.Query(t.Array.Query))
	case gojq.TermTypeUnary:
		t.Unary = &gojq.Unary{Op: t.Unary.Op, Term: asTerm(l.term(t.Unary.Term, untracked))}
	case gojq.TermTypeIf:
		condition, then, otherwise := syntax.Branches(t.If)
		t.If = &gojq.If{Cond: l.Query(condition), Then: l.query(then, m), Else: l.query(otherwise, m)}
	case gojq.TermTypeTry:
		try := &gojq.Try{Body: l.query(t.Try.Body, m)}
		if t.Try.Catch != nil {
			try.Catch = syntax.Pipe(syntax.Call("__message"), l.query(t.Try.Catch, m))
		}
		t.Try = try
	case gojq.TermTypeReduce:
		return l.reduce(t.Reduce, m)
	case gojq.TermTypeForeach:
		return l.foreach(t.Foreach, m)
	case gojq.TermTypeLabel:
		t.Label = &gojq.Label{Ident: t.Label.Ident, Body: l.query(t.Label.Body, m)}
	case gojq.TermTypeQuery:
		t.Query = l.query(t.Query, m)
	}
	return syntax.Of(t)
}

func asTerm(q *gojq.Query) *gojq.Term {
	if q.Term != nil && q.FuncDefs == nil {
		return q.Term
	}
	return syntax.Suffixed(q).Term
}

// everyPath returns .. in a form whose paths gojq can track.
func everyPath() *gojq.Query {
	self := syntax.Call("__every_path")
	body := syntax.Binary(syntax.Identity(), gojq.OpComma, syntax.Pipe(iterate(true, tracked), self))
	return syntax.Suffixed(&gojq.Query{FuncDefs: []*gojq.FuncDef{{Name: self.Term.Func.Name, Body: body}}, Term: self.Term})
}

// iterate returns .[] or .[]? with an object's members in order.
func iterate(optional bool, m mode) *gojq.Query {
	var lenient []*gojq.Query
	if optional {
		lenient = append(lenient, syntax.Identity())
	}
	if m == untracked {
		return syntax.Each(syntax.Call("__values", lenient...))
	}
	return syntax.If(&gojq.If{
		Cond: syntax.Call("__is_array"),
		Then: syntax.Each(syntax.Identity()),
		Else: syntax.Index(syntax.Each(syntax.Call("__steps", lenient...))),
	})
}

// index returns the rewritten target followed by a key or a slice.
func (l *Lowerer) index(target *gojq.Query, step syntax.Step) *gojq.Query {
	_, isLiteral := syntax.Literal(step.Key)
	switch {
	case isLiteral:
		return syntax.Pipe(target, try(syntax.Index(step.Key), step.Optional))
	case syntax.IsNumber(step.Key):
		return syntax.Pipe(target, try(syntax.Pipe(syntax.Call("__not_string"), syntax.Index(step.Key)), step.Optional))
	case !step.Optional:
		return syntax.Suffixed(target, &gojq.Suffix{Index: l.brackets(step, syntax.Identity())})
	}
	// The question mark covers only the last step, whose key still looks at the term's input.
	const input = "$__input"
	last := syntax.Of(gojq.Term{Type: gojq.TermTypeIndex, Index: l.brackets(step, syntax.Call(input))})
	return syntax.Bind(syntax.Identity(), input, syntax.Pipe(target, try(last, true)))
}

// brackets returns a step's key or bounds, to be evaluated on input.
func (l *Lowerer) brackets(step syntax.Step, input *gojq.Query) *gojq.Index {
	on := func(q *gojq.Query) *gojq.Query {
		if q == nil || syntax.IsNumber(q) {
			return q
		}
		return syntax.Pipe(input, l.Query(q))
	}
	if step.Slice == nil {
		return &gojq.Index{Start: on(step.Key)}
	}
	return &gojq.Index{Start: on(step.Slice.Start), End: on(step.Slice.End), IsSlice: true}
}

func try(q *gojq.Query, optional bool) *gojq.Query {
	if !optional {
		return q
	}
	return syntax.Of(gojq.Term{Type: gojq.TermTypeTry, Try: &gojq.Try{Body: q}})
}
