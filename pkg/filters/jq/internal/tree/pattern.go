package tree

import (
	"slices"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// A binder takes a value apart. It is a list of steps, each of which binds a variable.
type binder struct {
	sources   []*Node
	variables []*Variable
}

func (b *binder) add(source *Node, name string) *Node {
	v := &Variable{name}
	b.sources, b.variables = append(b.sources, source), append(b.variables, v)
	return load(v)
}

func (b *binder) around(body *Node) *Node { return bindAll(b.sources, b.variables, body) }

// addTo returns the scope with the variables that have names. Of two with one
// name, the one that is bound first counts.
func (b *binder) addTo(s *scope) *scope {
	for _, v := range slices.Backward(b.variables) {
		if v.Name != "" {
			s = s.withNode(v.Name, load(v))
		}
	}
	return s
}

func (r *resolver) destructure(b *binder, source *Node, pattern *gojq.Pattern, s *scope) {
	whole := b.add(source, pattern.Name)
	for i, element := range slices.Backward(pattern.Array) {
		r.destructure(b, node(Index, whole, constant(value.Int(i))), element, s)
	}
	for _, member := range pattern.Object {
		var part *Node
		if isVariable(member.Key) {
			part = b.add(node(Index, whole, text(member.Key[1:])), member.Key)
		} else {
			part = pipe(whole, node(Index, identity, r.memberKey(member.Key, member.KeyString, member.KeyQuery, s)))
		}
		if member.Val != nil {
			r.destructure(b, part, member.Val, s)
		}
	}
}

// binding resolves "source as patterns | body".
func (r *resolver) binding(source *Node, patterns []*gojq.Pattern, body *gojq.Query, s *scope) *Node {
	var b binder
	if len(patterns) == 1 {
		r.destructure(&b, source, patterns[0], s)
	} else {
		tuples, names := r.tuples(source, patterns, s)
		b.unpack(b.add(tuples, ""), names)
	}
	return b.around(r.query(body, b.addTo(s)))
}

// tuples returns an expression that yields an array of the variables' values for
// each way in which the patterns match, and the names of those variables.
func (r *resolver) tuples(source *Node, patterns []*gojq.Pattern, s *scope) (tuples *Node, names []string) {
	whole := new(Variable)
	binders := make([]binder, len(patterns))
	for i, pattern := range patterns {
		r.destructure(&binders[i], load(whole), pattern, s)
		for _, v := range binders[i].variables {
			if v.Name != "" && !slices.Contains(names, v.Name) {
				names = append(names, v.Name)
			}
		}
	}
	for _, b := range slices.Backward(binders) {
		bound, elements := b.addTo(nil), node(Comma)
		for _, name := range names {
			element := constant(value.Null)
			if found := bound.find(signature{name: name}); found != nil {
				element = found.node
			}
			elements.Args = append(elements.Args, element)
		}
		attempt := b.around(node(Collect, elements))
		if tuples != nil {
			attempt = node(Fallback, attempt, tuples)
		}
		tuples = attempt
	}
	return bind(source, whole, tuples), names
}

func (b *binder) unpack(tuple *Node, names []string) {
	for i, name := range names {
		b.add(node(Index, tuple, constant(value.Int(i))), name)
	}
}

// loop resolves reduce and foreach. The bodies see the patterns' variables.
func (r *resolver) loop(
	op Op, source *gojq.Query, patterns []*gojq.Pattern, start *gojq.Query, s *scope, bodies ...*gojq.Query,
) *Node {
	n := &Node{Op: op, Variable: new(Variable), Args: []*Node{r.query(source, s)}}
	var b binder
	var inner *scope
	if name := patterns[0].Name; name != "" && len(patterns) == 1 {
		inner = s.withNode(name, load(n.Variable))
	} else {
		var names []string
		n.Args[0], names = r.tuples(n.Args[0], patterns, s)
		b.unpack(load(n.Variable), names)
		inner = b.addTo(s)
	}
	for _, body := range bodies {
		n.Args = append(n.Args, b.around(r.query(body, inner)))
	}
	return with(r.query(start, s), func(state *Variable) *Node {
		n.Values = []*Variable{state}
		return n
	})
}
