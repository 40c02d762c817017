package lower

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

// updateOperators maps an operator such as -= to the one that it applies.
var updateOperators = [...]gojq.Operator{
	gojq.OpUpdateAdd: gojq.OpAdd, gojq.OpUpdateSub: gojq.OpSub, gojq.OpUpdateMul: gojq.OpMul,
	gojq.OpUpdateDiv: gojq.OpDiv, gojq.OpUpdateMod: gojq.OpMod, gojq.OpUpdateAlt: gojq.OpAlt,
}

func isAssignment(op gojq.Operator) bool { return op >= gojq.OpAssign }

// assignment rewrites =, |=, += and their kin. The edit is that of the
// accumulating loop around it, or nil.
func (l *Lowerer) assignment(q *gojq.Query, edit *gojq.Query) *gojq.Query {
	targets := l.query(q.Left, tracked)
	update := func(f *gojq.Query) *gojq.Query {
		if edit == nil {
			return l.call("__update", syntax.Call("__editor"), targets, f)
		}
		return l.call("__update", edit, targets, f)
	}
	if q.Op == gojq.OpModify {
		return update(l.Query(q.Right))
	}
	operand := l.Query(q.Right)
	shared := syntax.Of(gojq.Term{Type: gojq.TermTypeNull})
	if edit != nil {
		shared, operand = edit, settled(q.Right, operand, edit)
	}
	paths := syntax.Collect(syntax.Call("path", targets))
	if path, ok := fixedPath(q.Left); ok {
		paths = l.constant([]any{path})
	}
	switch q.Op {
	case gojq.OpAssign:
		return syntax.Call("__assign", shared, paths, operand)
	case gojq.OpUpdateAdd:
		return syntax.Call("__grow", shared, paths, operand)
	}
	const name = "$__operand"
	operand = syntax.Pipe(operand, syntax.Call("__release", shared))
	return syntax.Bind(operand, name, update(operate(syntax.Identity(), updateOperators[q.Op], syntax.Call(name))))
}

// fixedPath returns the path of a query such as .a.b, which then need not be tracked.
func fixedPath(q *gojq.Query) (path []any, ok bool) {
	if q.Term == nil || q.FuncDefs != nil {
		return nil, false
	}
	start, steps := syntax.Split(q.Term)
	for _, step := range steps {
		key, ok := syntax.Literal(step.Key)
		if !ok || step.Optional {
			return nil, false
		}
		path = append(path, key)
	}
	return path, start.Type == gojq.TermTypeIdentity
}
