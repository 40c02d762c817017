package plan

import (
	"strings"
	"unicode/utf8"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A verdict is what a condition with at most one output comes to.
type verdict uint8

const (
	nothing verdict = iota // no output
	no
	yes
	unsure
)

func verdictOf(b bool) verdict {
	if b {
		return yes
	}
	return no
}

// A test decides a condition on a value's text.
type test func(ndjson.Value) verdict

func (r *router) test(q *gojq.Query, s *scope) test {
	if q == nil {
		return nil
	}
	if hops, ok := pathOf(q); ok {
		return isTrue(hops)
	}
	switch q = syntax.Bare(q); {
	case q.FuncDefs != nil || q.Patterns != nil:
		return nil
	case isNot(q, s):
		return negate(isTrue(nil))
	case syntax.IsPlain(q, gojq.TermTypeFunc):
		return r.test(r.body(q.Term.Func, s))
	}
	switch q.Op {
	case gojq.OpAnd:
		return chain(r.test(q.Left, s), yes, r.test(q.Right, s))
	case gojq.OpOr:
		return chain(r.test(q.Left, s), no, r.test(q.Right, s))
	case gojq.OpPipe:
		if isNot(q.Right, s) {
			return negate(r.test(q.Left, s))
		}
		if hops, ok := pathOf(q.Left); ok {
			return at(hops, r.test(q.Right, s))
		}
	case gojq.OpEq:
		return r.equality(q)
	case gojq.OpNe:
		return negate(r.equality(q))
	}
	return nil
}

func isNot(q *gojq.Query, s *scope) bool {
	return syntax.IsPlain(q, gojq.TermTypeFunc) && isBuiltin(q.Term.Func, "not", 0, s)
}

// equality is for a path and a scalar that is known in advance.
func (r *router) equality(q *gojq.Query) test {
	for _, sides := range [][2]*gojq.Query{{q.Left, q.Right}, {q.Right, q.Left}} {
		if hops, ok := pathOf(sides[0]); ok {
			return at(hops, r.equals(sides[1]))
		}
	}
	return nil
}

func (r *router) equals(q *gojq.Query) test {
	var (
		constant any
		ok       bool
	)
	switch {
	case syntax.IsPlain(q, gojq.TermTypeNull):
		ok = true
	case syntax.IsPlain(q, gojq.TermTypeTrue, gojq.TermTypeFalse):
		constant, ok = q.Term.Type == gojq.TermTypeTrue, true
	case syntax.IsPlain(q, gojq.TermTypeFunc):
		constant, ok = r.variables[q.Term.Func.Name]
	case syntax.IsNumber(q):
		constant, ok = new(value.Decoder).Parse([]byte(q.String()))
	default:
		constant, ok = syntax.Literal(q)
	}
	if !ok {
		return nil
	}
	return equalTo(constant)
}

func equalTo(constant any) test {
	switch constant := constant.(type) {
	case []any, value.Object:
		return nil
	case nil:
		return func(v ndjson.Value) verdict { return verdictOf(!v.Exists()) }
	case bool:
		return func(v ndjson.Value) verdict { return verdictOf(v.Kind() == ndjson.Bool && v.True() == constant) }
	case string:
		if strings.ContainsRune(constant, utf8.RuneError) { // it has many spellings
			return nil
		}
		return func(v ndjson.Value) verdict { return verdictOf(v.Is(constant)) }
	}
	return func(v ndjson.Value) verdict {
		return verdictOf(v.Kind() == ndjson.Number && gojq.Compare(value.Number(v.Raw()), constant) == 0)
	}
}

func isTrue(hops path) test {
	return at(hops, func(v ndjson.Value) verdict {
		kind := v.Kind()
		return verdictOf(kind > ndjson.Bool || kind == ndjson.Bool && v.True())
	})
}

func at(hops path, t test) test {
	if t == nil {
		return nil
	}
	return func(v ndjson.Value) verdict {
		v, found := hops.follow(v)
		if found != yes {
			return found
		}
		return t(v)
	}
}

// chain asks second only if first answers with the given verdict.
func chain(first test, given verdict, second test) test {
	if first == nil || second == nil {
		return nil
	}
	return func(v ndjson.Value) verdict {
		if outcome := first(v); outcome != given {
			return outcome
		}
		return second(v)
	}
}

func negate(t test) test {
	if t == nil {
		return nil
	}
	return func(v ndjson.Value) verdict {
		return [...]verdict{nothing: nothing, no: yes, yes: no, unsure: unsure}[t(v)]
	}
}
