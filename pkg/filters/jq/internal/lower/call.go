package lower

import (
	"strconv"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/prelude"
	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
)

// An expansion is a macro being written out for one call.
type expansion struct {
	arguments map[string]*gojq.Query
	caller    *expansion
}

func (l *Lowerer) function(f *gojq.Func, m mode) *gojq.Query {
	current := l.expansion
	defer func() { l.expansion = current }()
	if current != nil && f.Args == nil && current.arguments[f.Name] != nil {
		l.expansion = current.caller
		return syntax.Suffixed(l.query(current.arguments[f.Name], m))
	}
	if d := prelude.Find(f.Name, len(f.Args)); d != nil && d.Macro && l.isBuiltin(f.Name, len(f.Args)) && l.isBuiltin("empty", 0) {
		l.expansion = &expansion{arguments: map[string]*gojq.Query{}, caller: current}
		for i, name := range d.Syntax().Args {
			l.expansion.arguments[name] = f.Args[i]
		}
		return syntax.Suffixed(l.query(d.Syntax().Body, m))
	}
	if f.Name == "del" && len(f.Args) == 1 && l.isBuiltin("del", 1) {
		if deletion := l.deletion(f.Args[0]); deletion != nil {
			return deletion
		}
	}
	var args []*gojq.Query
	for _, arg := range f.Args {
		args = append(args, l.query(arg, tracked))
	}
	return l.call(f.Name, args...)
}

// isBuiltin errs on the side of false, as it knows nothing of scopes.
func (l *Lowerer) isBuiltin(name string, arity int) bool {
	return !l.imports && !l.defined[signature(name, arity)]
}

func (l *Lowerer) define(name string, arity int) {
	if l.defined == nil {
		l.defined = map[string]bool{}
	}
	l.defined[signature(name, arity)] = true
}

func signature(name string, arity int) string { return name + "/" + strconv.Itoa(arity) }
