package plan

import (
	"strconv"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

func (a *analysis) call(f *gojq.Func, s *scope, out *need) *need {
	callee := s.find(f.Name, len(f.Args))
	if callee == nil {
		if strings.HasPrefix(f.Name, "$") {
			return nil
		}
		if in, ok := a.builtin(f, s, out); ok {
			return in
		}
		if callee = fromPrelude(f.Name, len(f.Args)); callee == nil {
			a.all(f.Args, s, everything)
			return everything
		}
	}
	switch {
	case callee.variable != nil:
		callee.variable.need = union(callee.variable.need, out)
		return nil
	case callee.argument != nil:
		return a.query(callee.argument.query, callee.argument.scope, out)
	case callee.definition != nil:
		return a.expand(callee, f.Args, s, out)
	}
	a.lost = true // recursion
	return everything
}

// expand goes through a function's body for one call.
func (a *analysis) expand(callee *scope, args []*gojq.Query, caller *scope, out *need) *need {
	s := callee.inside()
	parameters, body := syntax.Parameters(callee.definition)
	for i, name := range parameters {
		s = &scope{outer: s, name: name, argument: &argument{args[i], caller}}
	}
	return a.query(body, s, out)
}

// builtin knows the functions that need less than everything.
func (a *analysis) builtin(f *gojq.Func, s *scope, out *need) (in *need, ok bool) {
	arg := func(i int, out *need) *need { return a.query(f.Args[i], s, out) }
	switch f.Name + "/" + strconv.Itoa(len(f.Args)) {
	case "empty/0", "not/0", "type/0", "now/0", "env/0", "halt/0", "input_filename/0", "input_line_number/0":
		return nil, true
	case "range/1", "range/2", "range/3", "pow/2", "error/1":
		return a.all(f.Args, s, everything), true
	case "input/0", "inputs/0":
		a.inputs = union(a.inputs, out)
		return nil, true
	case "tostring/0", "tojson/0":
		return printing, true
	case "debug/0", "stderr/0":
		return union(out, printing), true
	case "length/0", "keys/0", "keys_unsorted/0":
		return allKeys, true
	case "has/1":
		if key, ok := syntax.Literal(f.Args[0]); ok {
			return field(key, nil), true
		}
		return union(allKeys, arg(0, nil)), true
	case "values/0", "nulls/0", "booleans/0", "numbers/0", "strings/0", "arrays/0", "objects/0",
		"iterables/0", "scalars/0", "reverse/0":
		return out, true
	case "select/1":
		return union(out, arg(0, nil)), true
	case "first/1", "last/1":
		return arg(0, out), true
	case "limit/2", "skip/2", "nth/2":
		return union(arg(0, everything), arg(1, out)), true
	case "isempty/1":
		return arg(0, nil), true
	case "any/2", "all/2":
		return arg(0, arg(1, nil)), true
	case "IN/1":
		if isScalarList(f.Args[0]) {
			return nil, true
		}
	case "del/1":
		return a.edit(f.Args[0], s, out, nil), true
	case "with_entries/1":
		return children(arg(0, fromEntries(out)).member("value")), true
	case "from_entries/0":
		return children(fromEntries(out)), true
	case "to_entries/0":
		return children(out.element().member("value")), true
	case "add/0":
		return children(union(out, allKeys)), true
	case "sort_by/1", "unique_by/1":
		return children(union(out.element(), arg(0, everything))), true
	case "group_by/1":
		return children(union(out.element().element(), arg(0, everything))), true
	case "min_by/1", "max_by/1":
		return children(union(out, arg(0, everything))), true
	case "walk/1": // its recursion would cost the analysis of the whole filter
		arg(0, everything)
		return everything, true
	}
	return nil, false
}

// fromEntries returns the need of each entry that goes into an object.
func fromEntries(object *need) *need {
	v := object.anyMember()
	return &need{fields: map[string]*need{"key": nil, "Key": nil, "name": nil, "Name": nil, "value": v, "Value": v}}
}

func isScalarList(q *gojq.Query) bool {
	return isScalar(q) || q.Op == gojq.OpComma && isScalarList(q.Left) && isScalarList(q.Right)
}
