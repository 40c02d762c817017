package lower

import (
	"encoding/json"
	"slices"
	"strconv"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// constant returns a query that yields v, for values that have no syntax.
func (l *Lowerer) constant(v any) *gojq.Query {
	l.constants = append(l.constants, v)
	return syntax.Call("__constant", syntax.Of(gojq.Term{Type: gojq.TermTypeNumber, Number: strconv.Itoa(len(l.constants) - 1)}))
}

// number keeps the spelling of a literal such as 1.0.
func (l *Lowerer) number(t gojq.Term) *gojq.Query {
	if literal := []byte(t.Number); ndjson.Parse(literal).Exists() {
		if spelled, ok := value.Number(literal).(json.Number); ok {
			return l.constant(spelled)
		}
	}
	return syntax.Of(t)
}

// object shares one layout between all the objects that a construction makes,
// unless its keys are computed.
func (l *Lowerer) object(members []*gojq.ObjectKeyVal) *gojq.Query {
	var (
		keys    []string
		lowered []*gojq.ObjectKeyVal
	)
	for _, member := range members {
		key, _ := syntax.Member(member)
		name, ok := syntax.Literal(key)
		if !ok {
			return l.computedObject(members)
		}
		keys = append(keys, name)
	}
	if len(keys) == 0 {
		return l.constant(value.NewLayout().Object())
	}
	lowered = append(lowered, &gojq.ObjectKeyVal{Key: value.LayoutKey, Val: l.constant(value.NewLayout(value.Distinct(keys)...).Entry())})
	for i, member := range members {
		_, v := syntax.Member(member)
		lowered = append(lowered, &gojq.ObjectKeyVal{KeyString: &gojq.String{Str: keys[i]}, Val: l.Query(v)})
	}
	return syntax.Of(gojq.Term{Type: gojq.TermTypeObject, Object: &gojq.Object{KeyVals: lowered}})
}

func (l *Lowerer) computedObject(members []*gojq.ObjectKeyVal) *gojq.Query {
	// A part is bound before those that follow it, so that it varies slowest.
	join := func(first *gojq.Query, rest []*gojq.ObjectKeyVal) *gojq.Query {
		if len(rest) == 0 {
			return first
		}
		part := "$__part" + strconv.Itoa(len(rest))
		return syntax.Bind(first, part, syntax.Call("__add", syntax.Call(part), l.object(rest)))
	}
	var args []*gojq.Query
	for i, member := range members {
		key, v := syntax.Member(member)
		if v == nil && i == 0 {
			const name = "$__key"
			return join(syntax.Bind(l.Query(key), name, syntax.Call("__object", syntax.Index(syntax.Call(name)), syntax.Call(name))), members[1:])
		}
		if v == nil || len(args) == builtin.MaxArgs {
			break
		}
		args = append(args, l.Query(key), l.Query(v))
	}
	slices.Reverse(args)
	return join(syntax.Call("__object", args...), members[len(args)/2:])
}

func (l *Lowerer) text(s *gojq.String) *gojq.Query {
	if s.Queries == nil {
		return syntax.Text(value.ValidText(s.Str))
	}
	var joined *gojq.Query
	for _, part := range s.Queries {
		_, isLiteral := syntax.Literal(part)
		if part = l.Query(part); !isLiteral {
			part = syntax.Pipe(part, format(s.Format))
		}
		if joined != nil {
			part = syntax.Binary(joined, gojq.OpAdd, part)
		}
		joined = part
	}
	return joined
}

// format prepares the input so that gojq's format never has to write JSON.
func format(name string) *gojq.Query {
	host := syntax.Call(builtin.HostVariable)
	toString := syntax.Call("__tostring", host)
	native := syntax.Of(gojq.Term{Type: gojq.TermTypeFormat, Format: name})
	switch name {
	case "", "@text":
		return toString
	case "@json":
		return syntax.Call("__tojson", host)
	case "@csv", "@tsv", "@sh":
		return syntax.Pipe(syntax.Call("__spelled"), native)
	case "@base64d", "@urid":
		return syntax.Pipe(toString, native, syntax.Call("__valid_text"))
	}
	return syntax.Pipe(toString, native)
}
