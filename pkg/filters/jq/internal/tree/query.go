package tree

import (
	"slices"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

var operators = map[gojq.Operator]builtin.Operator{
	gojq.OpAdd: value.Add, gojq.OpSub: value.Subtract, gojq.OpMul: value.Multiply,
	gojq.OpDiv: value.Divide, gojq.OpMod: value.Remainder,
	gojq.OpEq: builtin.Equal, gojq.OpNe: builtin.NotEqual,
	gojq.OpLt: builtin.Less, gojq.OpLe: builtin.AtMost, gojq.OpGt: builtin.Greater, gojq.OpGe: builtin.AtLeast,
}

// updates gives the operator inside one such as +=.
var updates = map[gojq.Operator]gojq.Operator{
	gojq.OpUpdateAdd: gojq.OpAdd, gojq.OpUpdateSub: gojq.OpSub, gojq.OpUpdateMul: gojq.OpMul,
	gojq.OpUpdateDiv: gojq.OpDiv, gojq.OpUpdateMod: gojq.OpMod, gojq.OpUpdateAlt: gojq.OpAlt,
}

// query takes a missing expression for the identity.
func (r *resolver) query(q *gojq.Query, s *scope) *Node {
	if q == nil {
		return identity
	}
	outer := s
	for _, syntax := range q.FuncDefs {
		s = s.withDefinition(syntax)
	}
	body := r.expression(q, s)
	for ; s != outer; s = s.outer {
		if f := s.definition.function; f != nil {
			body = &Node{Op: Define, Function: f, Args: []*Node{body}}
		}
	}
	return body
}

func (r *resolver) expression(q *gojq.Query, s *scope) *Node {
	switch {
	case q.Term != nil:
		return r.term(q.Term, s)
	case q.Left == nil:
		return identity
	case q.Patterns != nil:
		return r.binding(r.query(q.Left, s), q.Patterns, q.Right, s)
	}
	return binary(q.Op, r.query(q.Left, s), r.query(q.Right, s))
}

func binary(op gojq.Operator, left, right *Node) *Node {
	switch op {
	case gojq.OpPipe:
		return pipe(left, right)
	case gojq.OpComma:
		if left.Op == Comma { // It is this node's alone, and a long list must not be copied for each comma.
			left.Args = append(left.Args, right)
			return left
		}
		return node(Comma, left, right)
	case gojq.OpAnd:
		return node(If, left, truth(right), constant(value.False))
	case gojq.OpOr:
		return node(If, left, constant(value.True), truth(right))
	case gojq.OpAlt:
		return node(Alternative, left, right)
	case gojq.OpModify:
		return node(Modify, left, right)
	case gojq.OpAssign:
		return with(right, func(v *Variable) *Node { return node(Modify, left, load(v)) })
	}
	if inner, ok := updates[op]; ok {
		return with(right, func(v *Variable) *Node { return node(Modify, left, binary(inner, identity, load(v))) })
	}
	return &Node{Op: Operate, Operator: operators[op], Args: []*Node{left, right}}
}

func truth(n *Node) *Node { return node(If, n, constant(value.True), constant(value.False)) }

func (r *resolver) term(t *gojq.Term, s *scope) *Node {
	n := r.primary(t, s)
	// A "?" right after an index covers only that, and not what it is applied to.
	justIndexed := t.Type == gojq.TermTypeIndex
	for _, suffix := range t.SuffixList {
		switch {
		case suffix.Iter:
			n = node(Iterate, n)
		case suffix.Index != nil:
			n = node(Index, n, r.key(suffix.Index, s))
		case justIndexed:
			n.Optional = true
		default:
			n = node(Try, n, empty)
		}
		justIndexed = !suffix.Optional
	}
	return n
}

func (r *resolver) primary(t *gojq.Term, s *scope) *Node {
	switch t.Type {
	case gojq.TermTypeRecurse:
		return r.call("recurse", nil, s)
	case gojq.TermTypeNull:
		return constant(value.Null)
	case gojq.TermTypeTrue, gojq.TermTypeFalse:
		return constant(value.Bool(t.Type == gojq.TermTypeTrue))
	case gojq.TermTypeNumber:
		return constant(value.Literal(t.Number))
	case gojq.TermTypeString:
		return r.string(t.Str, s)
	case gojq.TermTypeFormat:
		return format(t.Format)
	case gojq.TermTypeIndex:
		return node(Index, identity, r.key(t.Index, s))
	case gojq.TermTypeFunc:
		if t.Func.Name[0] == '$' {
			return r.variable(t.Func.Name, s)
		}
		return r.call(t.Func.Name, t.Func.Args, s)
	case gojq.TermTypeArray:
		if t.Array.Query == nil {
			return constant(value.EmptyArray)
		}
		return array(r.query(t.Array.Query, s))
	case gojq.TermTypeObject:
		return r.object(t.Object, s)
	case gojq.TermTypeUnary:
		return r.signed(t.Unary, s)
	case gojq.TermTypeIf:
		return r.conditional(t.If, s)
	case gojq.TermTypeTry:
		if t.Try.Catch == nil {
			return node(Try, r.query(t.Try.Body, s), empty)
		}
		return node(Try, r.query(t.Try.Body, s), r.query(t.Try.Catch, s))
	case gojq.TermTypeReduce:
		return r.loop(Reduce, t.Reduce.Query, t.Reduce.Patterns, t.Reduce.Start, s, t.Reduce.Update)
	case gojq.TermTypeForeach:
		f := t.Foreach
		return r.loop(Foreach, f.Query, f.Patterns, f.Start, s, f.Update, f.Extract)
	case gojq.TermTypeLabel:
		label := &Variable{labelPrefix + t.Label.Ident}
		body := r.query(t.Label.Body, s.withNode(label.Name, load(label)))
		return &Node{Op: Label, Variable: label, Args: []*Node{body}}
	case gojq.TermTypeBreak:
		if found := s.find(signature{name: labelPrefix + t.Break}); found != nil {
			return native("error", found.node)
		}
		return r.fail(t.Break, "label not defined: %s", t.Break)
	}
	return r.query(t.Query, s)
}

// labelPrefix keeps the names of labels apart from those of variables.
const labelPrefix = "label "

func (r *resolver) signed(u *gojq.Unary, s *scope) *Node {
	operand := r.term(u.Term, s)
	if u.Op == gojq.OpAdd {
		return r.fail("", `unexpected token "+"`)
	}
	if operand.Op == Constant {
		if negated, err := value.Negate(operand.Value); err == nil {
			return constant(negated)
		}
	}
	return pipe(operand, native("_negate"))
}

func (r *resolver) conditional(syntax *gojq.If, s *scope) *Node {
	n := r.query(syntax.Else, s)
	for _, branch := range slices.Backward(syntax.Elif) {
		n = node(If, r.query(branch.Cond, s), r.query(branch.Then, s), n)
	}
	return node(If, r.query(syntax.Cond, s), r.query(syntax.Then, s), n)
}

func (r *resolver) key(index *gojq.Index, s *scope) *Node {
	switch {
	case index.Name != "":
		return text(index.Name)
	case index.Str != nil:
		return r.string(index.Str, s)
	case !index.IsSlice:
		return r.query(index.Start, s)
	}
	bound := func(q *gojq.Query) *Node {
		if q == nil {
			return constant(value.Null)
		}
		return r.query(q, s)
	}
	return object(text("start"), bound(index.Start), text("end"), bound(index.End))
}
