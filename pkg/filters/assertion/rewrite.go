package assertion

import (
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/itchyny/gojq"
)

// A rewriter turns each unguarded read into a call of __read.
type rewriter struct {
	guarded map[*gojq.Term]bool
	// exempt are the queries that name places, and read nothing: del(.a), .a = 1.
	exempt map[*gojq.Query]bool
}

func checkReads(query *gojq.Query) {
	rewriter{map[*gojq.Term]bool{}, map[*gojq.Query]bool{}}.walk(reflect.ValueOf(query))
}

// walk visits every node, finding guards on the way down and rewriting on the way up.
func (r rewriter) walk(v reflect.Value) {
	switch v.Kind() {
	case reflect.Slice:
		for i := range v.Len() {
			r.walk(v.Index(i))
		}
	case reflect.Pointer:
		if v.IsNil() || !r.enter(v.Interface()) {
			return
		}
		for _, field := range v.Elem().Fields() {
			r.walk(field)
		}
		r.leave(v.Interface())
	}
}

func (r rewriter) enter(node any) (descend bool) {
	switch node := node.(type) {
	case *gojq.Query:
		r.findGuards(node)
		return !r.exempt[node]
	case *gojq.Term:
		if slices.ContainsFunc(node.SuffixList, func(s *gojq.Suffix) bool { return s.Optional }) {
			r.guard(node.Query)
		}
	case *gojq.Try:
		r.guard(node.Body)
	case *gojq.Func:
		if len(node.Args) == 1 && (node.Name == "del" || node.Name == "path") {
			r.exempt[node.Args[0]] = true
		}
	}
	return true
}

func (r rewriter) findGuards(q *gojq.Query) {
	switch q.Op {
	case gojq.OpAssign, gojq.OpUpdateAlt:
		r.exempt[q.Left] = true
	case gojq.OpPipe:
		if tested := testedForNull(q.Right); tested != nil && is(tested, gojq.TermTypeIdentity) && q.Patterns == nil {
			r.guard(q.Left) // as in .a | . == null
		}
	default:
		r.guard(testedForNull(q))
	}
}

// testedForNull returns x of x // y, x == null or x != null, and otherwise nil.
func testedForNull(q *gojq.Query) *gojq.Query {
	compares := q.Op == gojq.OpEq || q.Op == gojq.OpNe
	switch {
	case q.Op == gojq.OpAlt, compares && is(q.Right, gojq.TermTypeNull):
		return q.Left
	case compares && is(q.Left, gojq.TermTypeNull):
		return q.Right
	default:
		return nil
	}
}

func is(q *gojq.Query, kind gojq.TermType) bool {
	return q.Term != nil && q.Term.Type == kind && len(q.Term.SuffixList) == 0
}

// guard marks the reads whose value is that of q. A read that is computed with first,
// as in (.a | length) // 0, is not among them.
func (r rewriter) guard(q *gojq.Query) {
	switch {
	case q == nil:
	case q.Term != nil:
		r.guarded[q.Term] = true
		r.guard(q.Term.Query)
	case q.Op == gojq.OpComma, q.Op == gojq.OpAlt, q.Op == gojq.OpPipe && onlyReads(q.Right):
		r.guard(q.Left)
		r.guard(q.Right)
	case q.Op == gojq.OpPipe:
		r.guard(q.Right)
	}
}

func onlyReads(q *gojq.Query) bool {
	if q.Op == gojq.OpPipe {
		return onlyReads(q.Left) && onlyReads(q.Right)
	}
	return q.Term != nil && (q.Term.Type == gojq.TermTypeIndex || q.Term.Type == gojq.TermTypeIdentity)
}

func (r rewriter) leave(node any) {
	switch node := node.(type) {
	case *gojq.Term:
		if !r.guarded[node] {
			checkTerm(node)
		}
	case *gojq.ObjectKeyVal:
		if node.Val == nil && !strings.HasPrefix(node.Key, "$") {
			node.Val = read(identity(), keyOf(node.Key, node.KeyString, node.KeyQuery))
		}
	case *gojq.Query:
		node.Left = checkPattern(node.Left, node.Patterns)
	case *gojq.Reduce:
		node.Query = checkPattern(node.Query, node.Patterns)
	case *gojq.Foreach:
		node.Query = checkPattern(node.Query, node.Patterns)
	}
}

// checkTerm checks the reads of a chain such as .a.b[0], after its last question mark.
func checkTerm(t *gojq.Term) {
	head := *t
	suffixes := t.SuffixList
	if t.Type == gojq.TermTypeIndex {
		head = gojq.Term{Type: gojq.TermTypeIdentity}
		suffixes = append([]*gojq.Suffix{{Index: t.Index}}, suffixes...)
	}
	first := 0
	for i, s := range suffixes {
		if s.Optional {
			first = i + 1
		}
	}
	if first > 0 {
		head = *t
		head.SuffixList = slices.Clone(t.SuffixList[:len(t.SuffixList)-len(suffixes[first:])])
	} else {
		head.SuffixList = nil
		if head.Func != nil && isRead(head.Func) {
			head.Func.Name = "__" + head.Func.Name
		}
	}
	for _, s := range suffixes[first:] {
		if s.Index == nil || s.Index.IsSlice {
			head.SuffixList = append(head.SuffixList, s)
			continue
		}
		head = *read(&gojq.Query{Term: new(head)}, keyOf(s.Index.Name, s.Index.Str, s.Index.Start)).Term
	}
	*t = head
}

// isRead reports whether a function is another way to write .[key]. checked.jq has a twin of each.
func isRead(f *gojq.Func) bool {
	switch f.Name {
	case "first", "last":
		return len(f.Args) == 0
	case "getpath", "nth":
		return len(f.Args) == 1
	default:
		return false
	}
}

// checkPattern checks the reads of "source as {a: $x}". Alternatives with ?// are a guard.
func checkPattern(source *gojq.Query, patterns []*gojq.Pattern) *gojq.Query {
	if len(patterns) != 1 || patterns[0].Name != "" {
		return source
	}
	return pipe(source, tryReads(patterns[0]))
}

func tryReads(p *gojq.Pattern) *gojq.Query {
	q := identity()
	add := func(key *gojq.Query, inner *gojq.Pattern) {
		reads := read(identity(), key)
		if inner != nil {
			reads = pipe(reads, tryReads(inner))
		}
		q = pipe(q, call("__try", reads))
	}
	for i, element := range p.Array {
		add(&gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeNumber, Number: strconv.Itoa(i)}}, element)
	}
	for _, member := range p.Object {
		add(keyOf(strings.TrimPrefix(member.Key, "$"), member.KeyString, member.KeyQuery), member.Val)
	}
	return q
}

// keyOf returns whichever of the three ways to write a key was used.
func keyOf(name string, text *gojq.String, query *gojq.Query) *gojq.Query {
	if query != nil {
		return query
	}
	if text == nil {
		text = &gojq.String{Str: name}
	}
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeString, Str: text}}
}

func identity() *gojq.Query { return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeIdentity}} }

func read(source, key *gojq.Query) *gojq.Query { return call("__read", source, key) }

func call(name string, arguments ...*gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeFunc, Func: &gojq.Func{Name: name, Args: arguments}}}
}

func pipe(left, right *gojq.Query) *gojq.Query {
	return parenthesized(&gojq.Query{Left: parenthesized(left), Op: gojq.OpPipe, Right: right})
}

func parenthesized(q *gojq.Query) *gojq.Query {
	return &gojq.Query{Term: &gojq.Term{Type: gojq.TermTypeQuery, Query: q}}
}
