// Package lower rewrites a filter so that gojq runs it as jq would: whatever
// makes, lists or prints objects goes through package builtin instead.
package lower

import (
	"cmp"
	"maps"
	"slices"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/prelude"
	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

// A Lowerer rewrites one filter and its modules. It leaves the trees that it is
// given as they are. The zero value is ready to use.
type Lowerer struct {
	called    map[string]bool
	wanted    []*prelude.Definition
	constants []any

	// defined holds the functions and parameters that have come up so far.
	// Imports can define anything.
	defined   map[string]bool
	imports   bool
	expansion *expansion
}

// A mode says whether gojq may be tracking the path of an expression's outputs,
// which only its own ways of indexing allow. Where it is not, faster ways do.
type mode bool

const (
	untracked mode = false
	tracked   mode = true
)

// Query returns q rewritten.
func (l *Lowerer) Query(q *gojq.Query) *gojq.Query { return l.query(q, untracked) }

// Calls reports whether the filter or one of its modules names a function.
func (l *Lowerer) Calls(name string) bool { return l.called[name] }

// prelude returns, rewritten and in order, the definitions that the queries so
// far depend on, or all of them.
func (l *Lowerer) prelude(all bool) []*gojq.FuncDef {
	if all {
		l.wanted = slices.Clone(prelude.All())
	}
	lowered := map[*prelude.Definition]*gojq.FuncDef{}
	defer func(called map[string]bool) { l.called = called }(maps.Clone(l.called))
	for len(lowered) < len(l.wanted) { // the list grows on the way
		d := l.wanted[len(lowered)]
		lowered[d] = l.definition(d.Syntax())
	}
	slices.SortFunc(l.wanted, func(a, b *prelude.Definition) int { return cmp.Compare(a.Rank, b.Rank) })
	definitions := make([]*gojq.FuncDef, len(l.wanted))
	for i, d := range l.wanted {
		definitions[i] = lowered[d]
	}
	return definitions
}

func (l *Lowerer) call(name string, args ...*gojq.Query) *gojq.Query {
	if l.called == nil {
		l.called = map[string]bool{}
	}
	l.called[name] = true
	if d := prelude.Find(name, len(args)); d != nil && !slices.Contains(l.wanted, d) {
		l.wanted = append(l.wanted, d)
	}
	return syntax.Call(name, args...)
}

func (l *Lowerer) definition(d *gojq.FuncDef) *gojq.FuncDef {
	parameters, body := syntax.Parameters(d)
	for _, name := range parameters {
		l.define(name, 0)
	}
	return &gojq.FuncDef{Name: d.Name, Args: parameters, Body: l.query(body, tracked)}
}

func (l *Lowerer) query(q *gojq.Query, m mode) *gojq.Query {
	if q == nil {
		return nil
	}
	l.imports = l.imports || q.Imports != nil
	var definitions []*gojq.FuncDef
	for _, d := range q.FuncDefs {
		l.define(d.Name, len(d.Args))
		definitions = append(definitions, l.definition(d))
	}
	var body *gojq.Query
	switch {
	case q.Term != nil:
		body = l.term(q.Term, m)
	case q.Left != nil:
		body = l.operation(q, m)
	default: // a module, or a filter that only defines
		body = syntax.Identity()
	}
	if definitions == nil && q.Meta == nil && q.Imports == nil {
		return body
	}
	return &gojq.Query{Meta: q.Meta, Imports: q.Imports, FuncDefs: definitions, Term: syntax.Suffixed(body).Term}
}

func (l *Lowerer) operation(q *gojq.Query, m mode) *gojq.Query {
	switch q.Op {
	case gojq.OpPipe, gojq.OpComma, gojq.OpAlt:
		if q.Patterns != nil {
			return &gojq.Query{Left: l.Query(q.Left), Op: q.Op, Patterns: l.patterns(q.Patterns), Right: l.query(q.Right, m)}
		}
		return syntax.Binary(l.query(q.Left, m), q.Op, l.query(q.Right, m))
	}
	if isAssignment(q.Op) {
		return l.assignment(q, noEditor())
	}
	return operate(l.operand(q.Left, q.Op), q.Op, l.operand(q.Right, q.Op))
}

// operand leaves a number alone, as an operator uses up its spelling. The
// exception is +, which passes one operand on if the other is null.
func (l *Lowerer) operand(q *gojq.Query, op gojq.Operator) *gojq.Query {
	if op != gojq.OpAdd && syntax.IsNumber(q) {
		return q
	}
	return l.Query(q)
}

// operate applies an operator to operands that are already rewritten.
func operate(left *gojq.Query, op gojq.Operator, right *gojq.Query) *gojq.Query {
	switch {
	case isNeverObject(left) || isNeverObject(right):
	case op == gojq.OpAdd:
		return syntax.Call("__add", left, right)
	case op == gojq.OpMul:
		return syntax.Call("__multiply", left, right)
	}
	return syntax.Binary(left, op, right)
}

func isNeverObject(q *gojq.Query) bool {
	return syntax.IsPlain(q, gojq.TermTypeNumber, gojq.TermTypeString, gojq.TermTypeArray)
}

func (l *Lowerer) patterns(patterns []*gojq.Pattern) (lowered []*gojq.Pattern) {
	for _, p := range patterns {
		pattern := &gojq.Pattern{Name: p.Name, Array: l.patterns(p.Array)}
		for _, member := range p.Object {
			entry := &gojq.PatternObject{Key: member.Key}
			if member.Key == "" {
				entry.KeyQuery = l.Query(syntax.Key("", member.KeyString, member.KeyQuery))
			}
			if member.Val != nil {
				entry.Val = l.patterns([]*gojq.Pattern{member.Val})[0]
			}
			pattern.Object = append(pattern.Object, entry)
		}
		lowered = append(lowered, pattern)
	}
	return lowered
}
