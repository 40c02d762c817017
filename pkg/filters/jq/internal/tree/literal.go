package tree

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func (r *resolver) string(syntax *gojq.String, s *scope) *Node {
	if syntax.Queries == nil {
		return text(syntax.Str)
	}
	n := node(Interpolate)
	for _, part := range syntax.Queries {
		resolved := r.query(part, s)
		if syntax.Format != "" && part.Term.Type == gojq.TermTypeQuery {
			resolved = pipe(resolved, format(syntax.Format))
		}
		n.Args = append(n.Args, resolved)
	}
	return n
}

// format takes a name such as @csv. An unknown one only fails when it is applied.
func format(name string) *Node {
	if builtin.Lookup(name, 0) != nil {
		return native(name)
	}
	return native("format", text(name[1:]))
}

func array(elements *Node) *Node {
	if values, ok := constants(elements.Parts()); ok {
		return constant(value.Array(values))
	}
	return node(Collect, elements)
}

func (r *resolver) object(syntax *gojq.Object, s *scope) *Node {
	var members []*Node
	for _, member := range syntax.KeyVals {
		key := r.memberKey(member.Key, member.KeyString, member.KeyQuery, s)
		switch {
		case member.Val != nil:
			members = append(members, key, r.query(member.Val, s))
		case isVariable(member.Key):
			members = append(members, text(member.Key[1:]), key)
		case key.Op == Constant:
			members = append(members, key, node(Index, identity, key))
		default:
			return r.objectWithComputedName(members, key, syntax.KeyVals[len(members)/2+1:], s)
		}
	}
	return object(members...)
}

// objectWithComputedName is for a member such as {"\(f)"}, whose key and value
// must come from one output of f.
func (r *resolver) objectWithComputedName(before []*Node, key *Node, after []*gojq.ObjectKeyVal, s *scope) *Node {
	member := with(key, func(name *Variable) *Node { return object(load(name), node(Index, identity, load(name))) })
	return with(object(before...), func(start *Variable) *Node {
		return with(binary(gojq.OpAdd, load(start), member), func(sum *Variable) *Node {
			return binary(gojq.OpAdd, load(sum), r.object(&gojq.Object{KeyVals: after}, s))
		})
	})
}

func isVariable(name string) bool { return name != "" && name[0] == '$' }

// memberKey resolves the key in an object or a pattern, which is given in one of three ways.
func (r *resolver) memberKey(name string, quoted *gojq.String, computed *gojq.Query, s *scope) *Node {
	switch {
	case isVariable(name):
		return r.variable(name, s)
	case quoted != nil:
		return r.string(quoted, s)
	case computed == nil:
		return text(name)
	}
	key := r.query(computed, s)
	isWritten := computed.Term != nil && computed.Term.Func == nil && computed.Term.Query == nil
	if isWritten && key.Op == Constant && key.Value.Kind() != value.StringKind {
		return r.fail(computed.Term.Number, "%v", value.NotAKey(key.Value))
	}
	return key
}

// object takes keys and values in turns.
func object(members ...*Node) *Node {
	values, ok := constants(members)
	if !ok {
		return node(Object, members...)
	}
	made, err := value.ObjectOf(values...)
	if err != nil {
		return node(Object, members...)
	}
	return constant(value.Shared(made))
}

// metadata returns the object after a module's or an import's name.
func metadata(syntax *gojq.ConstObject) value.Value {
	d := value.NewDraft(0)
	if syntax != nil {
		for _, member := range syntax.KeyVals {
			d.Set(member.Key+member.KeyString, metadataValue(member.Val))
		}
	}
	return d.Value()
}

func metadataValue(syntax *gojq.ConstTerm) value.Value {
	switch {
	case syntax.Object != nil:
		return metadata(syntax.Object)
	case syntax.Array != nil:
		elements := value.NewArray(0)
		for _, element := range syntax.Array.Elems {
			elements.Add(metadataValue(element))
		}
		return elements.Value()
	case syntax.Number != "":
		return value.Literal(syntax.Number)
	case syntax.Null:
		return value.Null
	case syntax.True || syntax.False:
		return value.Bool(syntax.True)
	}
	return value.String(value.ValidText(syntax.Str))
}
