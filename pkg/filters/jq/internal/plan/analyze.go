package plan

import (
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

// maxNeed is the most parts that a need has before it counts as everything.
const maxNeed = 512

// An analysis goes through a filter backwards. Each of its methods is told what
// is needed of an expression's outputs, and returns what that needs of its input.
type analysis struct {
	inputs *need // of the values that input and inputs read
	// editing is set on the left of an assignment. A changed object cannot be
	// printed from its text, so those on the way need all their members.
	editing bool
	work    int
	lost    bool
}

// analyze returns what a filter needs of its input, and of further inputs.
func analyze(q *gojq.Query) (input, inputs *need) {
	var a analysis
	if input = a.query(q, nil, printing); a.lost {
		return everything, everything
	}
	return input, a.inputs
}

func (a *analysis) query(q *gojq.Query, s *scope, out *need) *need {
	if a.work++; a.work > maxWork {
		a.lost = true
	}
	if q == nil || a.lost {
		return nil
	}
	if budget := maxNeed; out.exceeds(&budget) {
		out = everything
	}
	s = s.define(q.FuncDefs)
	switch {
	case q.Term != nil:
		return a.term(q.Term, s, out)
	case q.Left == nil:
		return out
	case q.Patterns != nil:
		return a.bind(q.Left, q.Patterns, s, func(s *scope) *need { return a.query(q.Right, s, out) })
	}
	return a.operation(q, s, out)
}

func (a *analysis) operation(q *gojq.Query, s *scope, out *need) *need {
	operands := everything
	switch q.Op {
	case gojq.OpPipe:
		return a.query(q.Left, s, a.query(q.Right, s, out))
	case gojq.OpComma, gojq.OpAlt:
		operands = out
	case gojq.OpAdd:
		operands = union(out, allKeys)
	case gojq.OpAnd, gojq.OpOr:
		operands = nil
	case gojq.OpEq, gojq.OpNe, gojq.OpLt, gojq.OpLe, gojq.OpGt, gojq.OpGe:
		if isScalar(q.Left) || isScalar(q.Right) {
			operands = nil
		}
	case gojq.OpAssign:
		return union(a.edit(q.Left, s, out, nil), a.query(q.Right, s, everything))
	case gojq.OpModify:
		return a.edit(q.Left, s, out, a.query(q.Right, s, everything))
	case gojq.OpUpdateAdd, gojq.OpUpdateSub, gojq.OpUpdateMul, gojq.OpUpdateDiv, gojq.OpUpdateMod, gojq.OpUpdateAlt:
		return union(a.edit(q.Left, s, out, everything), a.query(q.Right, s, everything))
	}
	return union(a.query(q.Left, s, operands), a.query(q.Right, s, operands))
}

func isScalar(q *gojq.Query) bool {
	return syntax.IsNumber(q) ||
		syntax.IsPlain(q, gojq.TermTypeString, gojq.TermTypeNull, gojq.TermTypeTrue, gojq.TermTypeFalse)
}

// edit is for a change to the targets, whose old values are needed as old.
func (a *analysis) edit(targets *gojq.Query, s *scope, out, old *need) *need {
	defer func(was bool) { a.editing = was }(a.editing)
	a.editing = true
	return union(out, a.query(targets, s, old))
}

func (a *analysis) term(t *gojq.Term, s *scope, out *need) *need {
	start, steps := syntax.Split(t)
	var keys *need
	for _, step := range slices.Backward(steps) {
		if slice := step.Slice; slice != nil {
			keys = union(keys, union(a.query(slice.Start, s, nil), a.query(slice.End, s, nil)))
			out = elements(out.element())
		} else {
			keys = union(keys, a.query(step.Key, s, everything))
			out = a.index(step.Key, out)
		}
	}
	return union(keys, a.start(start, s, out))
}

// index returns the need of a container from which key, or [] if it is nil, picks out.
func (a *analysis) index(key *gojq.Query, out *need) *need {
	name, isName := syntax.Literal(key)
	switch {
	case isName && a.editing:
		return union(field(name, out), allKeys)
	case isName:
		return field(name, out)
	case key == nil:
		return children(out)
	case syntax.IsNumber(key):
		return elements(out)
	}
	// An array can also be searched or sliced by its key.
	return &need{open: true, members: out, elements: everything}
}

func (a *analysis) start(t gojq.Term, s *scope, out *need) *need {
	switch t.Type {
	case gojq.TermTypeIdentity:
		return out
	case gojq.TermTypeNull, gojq.TermTypeTrue, gojq.TermTypeFalse, gojq.TermTypeNumber, gojq.TermTypeBreak:
		return nil
	case gojq.TermTypeFunc:
		return a.call(t.Func, s, out)
	case gojq.TermTypeObject:
		return a.object(t.Object, s, out)
	case gojq.TermTypeArray:
		return a.query(t.Array.Query, s, out.element())
	case gojq.TermTypeUnary:
		return a.term(t.Unary.Term, s, nil)
	case gojq.TermTypeFormat:
		return printing
	case gojq.TermTypeString:
		return a.all(t.Str.Queries, s, printing)
	case gojq.TermTypeIf:
		condition, then, otherwise := syntax.Branches(t.If)
		return union(a.query(condition, s, nil), union(a.query(then, s, out), a.query(otherwise, s, out)))
	case gojq.TermTypeTry:
		// The handler's input is a message, or a value that error needed whole.
		a.query(t.Try.Catch, s, out)
		return a.query(t.Try.Body, s, out)
	case gojq.TermTypeReduce:
		r := t.Reduce
		return a.loop(&gojq.Foreach{Query: r.Query, Patterns: r.Patterns, Start: r.Start, Update: r.Update}, s, out)
	case gojq.TermTypeForeach:
		return a.loop(t.Foreach, s, out)
	case gojq.TermTypeLabel:
		return a.query(t.Label.Body, s, out)
	case gojq.TermTypeQuery:
		return a.query(t.Query, s, out)
	}
	return everything
}

func (a *analysis) all(queries []*gojq.Query, s *scope, out *need) (in *need) {
	for _, q := range queries {
		in = union(in, a.query(q, s, out))
	}
	return in
}

func (a *analysis) object(o *gojq.Object, s *scope, out *need) (in *need) {
	for _, member := range o.KeyVals {
		key, v := syntax.Member(member)
		wanted := out.anyMember()
		if name, ok := syntax.Literal(key); ok {
			wanted = out.member(name)
		}
		if v == nil {
			v = syntax.Index(key)
		}
		in = union(in, union(a.query(key, s, nil), a.query(v, s, wanted)))
	}
	return in
}

// loop takes the state to be needed whole, which saves seeking a fixed point.
func (a *analysis) loop(f *gojq.Foreach, s *scope, out *need) *need {
	return union(a.query(f.Start, s, everything), a.bind(f.Query, f.Patterns, s, func(s *scope) *need {
		a.query(f.Extract, s, out)
		a.query(f.Update, s, everything)
		return nil
	}))
}

// bind is for source as patterns | body.
func (a *analysis) bind(source *gojq.Query, patterns []*gojq.Pattern, s *scope, body func(*scope) *need) *need {
	inner := s
	for _, p := range patterns {
		inner = a.declare(p, inner, s)
	}
	in := body(inner)
	var bound *need
	for _, p := range patterns {
		bound = union(bound, a.pattern(p, inner))
	}
	return union(in, a.query(source, s, bound))
}

// declare adds a pattern's variables to s, which extends outer.
func (a *analysis) declare(p *gojq.Pattern, s, outer *scope) *scope {
	if p == nil {
		return s
	}
	if strings.HasPrefix(p.Name, "$") && s.find(p.Name, 0) == outer.find(p.Name, 0) {
		s = &scope{outer: s, name: p.Name, variable: new(variable)}
	}
	for _, element := range p.Array {
		s = a.declare(element, s, outer)
	}
	for _, member := range p.Object {
		// A computed key sees some of the pattern's variables and not others.
		if _, ok := syntax.Literal(syntax.Key(member.Key, member.KeyString, member.KeyQuery)); !ok {
			a.lost = true
		}
		s = a.declare(member.Val, a.declare(&gojq.Pattern{Name: member.Key}, s, outer), outer)
	}
	return s
}

func (a *analysis) pattern(p *gojq.Pattern, s *scope) (n *need) {
	if p == nil {
		return nil
	}
	if strings.HasPrefix(p.Name, "$") {
		return s.find(p.Name, 0).variable.need
	}
	for _, element := range p.Array {
		n = union(n, elements(a.pattern(element, s)))
	}
	for _, member := range p.Object {
		wanted := union(a.pattern(&gojq.Pattern{Name: member.Key}, s), a.pattern(member.Val, s))
		n = union(n, a.index(syntax.Key(member.Key, member.KeyString, member.KeyQuery), wanted))
	}
	return n
}
