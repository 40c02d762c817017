package lower

import (
	"slices"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

// updateOperators maps an operator such as -= to the one that it applies.
var updateOperators = [...]gojq.Operator{
	gojq.OpUpdateAdd: gojq.OpAdd, gojq.OpUpdateSub: gojq.OpSub, gojq.OpUpdateMul: gojq.OpMul,
	gojq.OpUpdateDiv: gojq.OpDiv, gojq.OpUpdateMod: gojq.OpMod, gojq.OpUpdateAlt: gojq.OpAlt,
}

func isAssignment(op gojq.Operator) bool { return op >= gojq.OpAssign }

// noEditor stands for the editor of an assignment outside an accumulating loop.
func noEditor() *gojq.Query { return syntax.Of(gojq.Term{Type: gojq.TermTypeNull}) }

// assignment rewrites =, |=, += and their kin.
func (l *Lowerer) assignment(q, editor *gojq.Query) *gojq.Query {
	var paths *gojq.Query
	if fixed, ok := fixedPaths(q.Left); ok && len(fixed) == 1 {
		paths = l.constant(fixed)
	} else {
		paths = syntax.Collect(syntax.Call("path", l.query(q.Left, tracked)))
	}
	if q.Op == gojq.OpModify {
		return update(editor, paths, l.Query(q.Right))
	}
	operand := l.settled(q.Right, editor)
	switch q.Op {
	case gojq.OpAssign:
		return syntax.Call("__assign", editor, paths, operand)
	case gojq.OpUpdateAdd:
		return syntax.Call("__grow", editor, paths, operand)
	}
	const name = "$__operand"
	operand = syntax.Pipe(operand, syntax.Call("__release", editor))
	return syntax.Bind(operand, name, update(editor, paths, operate(syntax.Identity(), updateOperators[q.Op], syntax.Call(name))))
}

// update replaces the value at each path by the first output of f.
func update(editor, paths, f *gojq.Query) *gojq.Query {
	const name, done = "$__update", "$__done"
	state := syntax.Call(name)
	first := syntax.Pipe(f, syntax.Call("__store", state), syntax.Of(gojq.Term{Type: gojq.TermTypeBreak, Break: done}))
	each := syntax.Pipe(syntax.Call("__old_values", state),
		syntax.Of(gojq.Term{Type: gojq.TermTypeLabel, Label: &gojq.Label{Ident: done, Body: first}}))
	return syntax.Bind(syntax.Call("__begin_update", editor, paths), name,
		syntax.Binary(each, gojq.OpComma, syntax.Call("__end_update", state)))
}

// deletion rewrites del if its paths are fixed, and else returns nil.
func (l *Lowerer) deletion(targets *gojq.Query) *gojq.Query {
	paths, ok := fixedPaths(targets)
	if !ok || slices.ContainsFunc(paths, func(path any) bool { return len(path.([]any)) == 0 }) {
		return nil
	}
	return syntax.Call("__delete", l.constant(paths))
}

// fixedPaths returns the paths of a query such as .a.b, .c, which then need not be tracked.
func fixedPaths(q *gojq.Query) (paths []any, ok bool) {
	switch {
	case q.FuncDefs != nil:
		return nil, false
	case q.Op == gojq.OpComma:
		left, leftOK := fixedPaths(q.Left)
		right, rightOK := fixedPaths(q.Right)
		return append(left, right...), leftOK && rightOK
	case q.Term == nil:
		return nil, false
	}
	start, steps := syntax.Split(q.Term)
	var path []any
	for _, step := range steps {
		key, ok := syntax.Literal(step.Key)
		if !ok || step.Optional {
			return nil, false
		}
		path = append(path, key)
	}
	return []any{path}, start.Type == gojq.TermTypeIdentity
}
