// Package syntax builds and takes apart pieces of gojq's syntax tree. Nothing
// in it changes a tree that it is given.
package syntax

import (
	"slices"

	"github.com/itchyny/gojq"
)

// Of returns the query that consists of one term.
func Of(t gojq.Term) *gojq.Query { return &gojq.Query{Term: &t} }

// Identity returns the filter ".".
func Identity() *gojq.Query { return Of(gojq.Term{Type: gojq.TermTypeIdentity}) }

// Text returns a string literal.
func Text(s string) *gojq.Query {
	return Of(gojq.Term{Type: gojq.TermTypeString, Str: &gojq.String{Str: s}})
}

// Call returns a call to a function, or the use of a variable.
func Call(name string, args ...*gojq.Query) *gojq.Query {
	return Of(gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: args}})
}

// Collect returns [q].
func Collect(q *gojq.Query) *gojq.Query {
	return Of(gojq.Term{Type: gojq.TermTypeArray, Array: &gojq.Array{Query: q}})
}

// Binary returns left op right.
func Binary(left *gojq.Query, op gojq.Operator, right *gojq.Query) *gojq.Query {
	return &gojq.Query{Left: left, Op: op, Right: right}
}

// Pipe returns the stages joined by "|", or "." if there are none.
func Pipe(stages ...*gojq.Query) *gojq.Query {
	switch len(stages) {
	case 0:
		return Identity()
	case 1:
		return stages[0]
	}
	return Binary(Suffixed(stages[0]), gojq.OpPipe, Pipe(stages[1:]...))
}

// Bind returns source as name | body.
func Bind(source *gojq.Query, name string, body *gojq.Query) *gojq.Query {
	return &gojq.Query{Left: source, Op: gojq.OpPipe, Patterns: []*gojq.Pattern{{Name: name}}, Right: body}
}

// Suffixed returns q in parentheses, followed by suffixes.
func Suffixed(q *gojq.Query, suffixes ...*gojq.Suffix) *gojq.Query {
	return Of(gojq.Term{Type: gojq.TermTypeQuery, Query: q, SuffixList: suffixes})
}

// Each returns q[].
func Each(q *gojq.Query) *gojq.Query { return Suffixed(q, &gojq.Suffix{Iter: true}) }

// Bare returns q without the parentheses around it.
func Bare(q *gojq.Query) *gojq.Query {
	for IsPlain(q, gojq.TermTypeQuery) {
		q = q.Term.Query
	}
	return q
}

// IsPlain reports whether q is nothing but a term of one of the types.
func IsPlain(q *gojq.Query, types ...gojq.TermType) bool {
	return q.Term != nil && len(q.FuncDefs) == 0 && len(q.Term.SuffixList) == 0 && slices.Contains(types, q.Term.Type)
}

// Literal returns the text of a string without interpolations.
func Literal(q *gojq.Query) (_ string, ok bool) {
	if q == nil || !IsPlain(q, gojq.TermTypeString) || q.Term.Str.Queries != nil {
		return "", false
	}
	return q.Term.Str.Str, true
}

// IsNumber reports whether q is a number literal, with or without a sign.
func IsNumber(q *gojq.Query) bool {
	if q != nil && IsPlain(q, gojq.TermTypeUnary) {
		q = &gojq.Query{Term: q.Term.Unary.Term}
	}
	return q != nil && IsPlain(q, gojq.TermTypeNumber)
}

// A Step is one suffix of a term, with the question mark that follows it.
type Step struct {
	// Key is what stands in the brackets. It is nil for [] and for a slice.
	Key *gojq.Query
	// Slice is set for [from:to].
	Slice *gojq.Index
	// Optional steps yield nothing where they do not apply.
	Optional bool
}

// Iterates reports whether the step is [].
func (s Step) Iterates() bool { return s.Key == nil && s.Slice == nil }

// Split returns what a term starts with, and the steps taken from there. The
// keys of the steps are evaluated on the term's own input.
func Split(t *gojq.Term) (start gojq.Term, steps []Step) {
	start, suffixes := *t, t.SuffixList
	start.SuffixList = nil
	if t.Type == gojq.TermTypeIndex {
		start, steps = *Identity().Term, []Step{indexStep(t.Index)}
	}
	for i, suffix := range suffixes {
		switch last := len(steps) - 1; {
		case suffix.Index != nil:
			steps = append(steps, indexStep(suffix.Index))
		case suffix.Iter:
			steps = append(steps, Step{})
		case last >= 0 && !steps[last].Optional:
			steps[last].Optional = true
		default:
			body := *t
			body.SuffixList = suffixes[:i]
			start, steps = gojq.Term{Type: gojq.TermTypeTry, Try: &gojq.Try{Body: Of(body)}}, nil
		}
	}
	return start, steps
}

func indexStep(index *gojq.Index) Step {
	switch {
	case index.Name != "":
		return Step{Key: Text(index.Name)}
	case index.Str != nil:
		return Step{Key: Of(gojq.Term{Type: gojq.TermTypeString, Str: index.Str})}
	case index.IsSlice:
		return Step{Slice: index}
	}
	return Step{Key: index.Start}
}

// Key returns the key of an object's member or of a pattern, which the tree
// has in one of three forms.
func Key(name string, text *gojq.String, query *gojq.Query) *gojq.Query {
	switch {
	case text != nil:
		return Of(gojq.Term{Type: gojq.TermTypeString, Str: text})
	case query != nil:
		return query
	case name[0] == '$':
		return Text(name[1:])
	}
	return Text(name)
}

// Member returns the key and the value of a member with its shorthand written
// out. The value is nil if it is the input's member under the same key.
func Member(m *gojq.ObjectKeyVal) (key, value *gojq.Query) {
	key = Key(m.Key, m.KeyString, m.KeyQuery)
	switch isVariable := m.Key != "" && m.Key[0] == '$'; {
	case isVariable && m.Val == nil:
		return key, Call(m.Key)
	case isVariable:
		return Call(m.Key), m.Val
	}
	return key, m.Val
}

// Index returns .[key].
func Index(key *gojq.Query) *gojq.Query {
	return Of(gojq.Term{Type: gojq.TermTypeIndex, Index: &gojq.Index{Start: key}})
}

// Branches returns the parts of a conditional as if it had no elif and an else.
func Branches(c *gojq.If) (condition, then, otherwise *gojq.Query) {
	switch {
	case len(c.Elif) > 0:
		otherwise = If(&gojq.If{Cond: c.Elif[0].Cond, Then: c.Elif[0].Then, Elif: c.Elif[1:], Else: c.Else})
	case c.Else != nil:
		otherwise = c.Else
	default:
		otherwise = Identity()
	}
	return c.Cond, c.Then, otherwise
}

// If returns a conditional.
func If(c *gojq.If) *gojq.Query { return Of(gojq.Term{Type: gojq.TermTypeIf, If: c}) }

// Parameters returns a definition as if it had only filters for parameters: $x
// is short for a filter x whose outputs the body binds to $x.
func Parameters(d *gojq.FuncDef) (names []string, body *gojq.Query) {
	names, body = slices.Clone(d.Args), d.Body
	for i, name := range slices.Backward(d.Args) {
		if name[0] == '$' {
			names[i] = name[1:]
			body = Bind(Call(names[i]), name, body)
		}
	}
	return names, body
}
