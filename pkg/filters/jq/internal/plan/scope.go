package plan

import (
	"strings"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/prelude"
)

// maxWork bounds the planning of definitions that call each other many times over.
const maxWork = 20_000

// A scope is one name with all those that are visible behind it. The nil scope
// holds only the builtins.
type scope struct {
	outer *scope
	name  string
	arity int

	// One of these is set, or none for a function as seen from its own body.
	definition *gojq.FuncDef
	argument   *argument
	variable   *variable
}

// An argument is a filter that was passed to a function, with its caller's scope.
type argument struct {
	query *gojq.Query
	scope *scope
}

// A variable gathers what its uses need of it.
type variable struct{ need *need }

func (s *scope) define(definitions []*gojq.FuncDef) *scope {
	for _, d := range definitions {
		s = &scope{outer: s, name: d.Name, arity: len(d.Args), definition: d}
	}
	return s
}

// find returns nil for a name that the filter does not define.
func (s *scope) find(name string, arity int) *scope {
	for s != nil && (s.name != name || s.arity != arity) {
		s = s.outer
	}
	return s
}

// inside returns the scope of a definition's body, without its parameters.
func (s *scope) inside() *scope { return &scope{outer: s.outer, name: s.name, arity: s.arity} }

// fromPrelude returns the scope of a definition in the prelude, or nil. The
// prelude's own helpers count as opaque.
func fromPrelude(name string, arity int) *scope {
	d := prelude.Find(name, arity)
	if d == nil || strings.HasPrefix(name, "__") {
		return nil
	}
	return &scope{name: name, arity: arity, definition: d.Syntax()}
}
