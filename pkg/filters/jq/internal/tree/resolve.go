package tree

import (
	"errors"
	"fmt"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// Options are what a filter can name besides jq's own functions.
type Options struct {
	// Globals are variables by their names, with the dollar sign.
	Globals map[string]value.Value
	// ModulePaths are the folders that import and include search.
	ModulePaths []string
	// Definitions is source whose functions the filter can call.
	Definitions string
}

// A Program is a filter without mistakes.
type Program struct {
	Root *Node
	// Effects are those of all the functions that it calls.
	Effects builtin.Effects
}

// A Mistake is what is wrong with a filter or a module.
type Mistake struct {
	Message string
	// Source is the text with the mistake, and Offset the byte at fault, or -1 if none is.
	Source string
	Offset int
}

// Resolve parses a filter. As in jq, a function that is never called is only
// checked for its syntax.
func Resolve(filter string, options Options) (*Program, *Mistake) {
	r := &resolver{Options: options, modules: map[string]*module{}, library: map[signature]*definition{}}
	var s *scope
	if options.Definitions != "" {
		s = r.link(r.parse(options.Definitions), "").addTo(nil, "")
	}
	query := r.parse(filter)
	s = r.imports(query.Imports, "", s)
	if query.Term == nil && query.Left == nil {
		r.fail("", `the filter is empty, or has only definitions (try ".")`)
	}
	root := r.query(query, s)
	if r.mistake != nil {
		return nil, r.mistake
	}
	return &Program{Root: root, Effects: r.effects}, nil
}

// A resolver goes on after a mistake, and keeps the first.
type resolver struct {
	Options
	// sources are the texts that have been parsed.
	sources []string
	modules map[string]*module
	library map[signature]*definition
	effects builtin.Effects
	mistake *Mistake
}

func (r *resolver) parse(source string) *gojq.Query {
	r.sources = append(r.sources, source)
	query, err := gojq.Parse(source)
	if err == nil {
		return query
	}
	offset := -1
	if syntaxErr, ok := errors.AsType[*gojq.ParseError](err); ok {
		offset = max(0, min(syntaxErr.Offset, len(source))-len(syntaxErr.Token))
	}
	if r.mistake == nil {
		r.mistake = &Mistake{Message: err.Error(), Source: source, Offset: offset}
	}
	return new(gojq.Query)
}

// fail notes a mistake at a token, which may be empty.
func (r *resolver) fail(token, format string, args ...any) *Node {
	if r.mistake == nil {
		source, offset := r.locate(token)
		r.mistake = &Mistake{Message: fmt.Sprintf(format, args...), Source: source, Offset: offset}
	}
	return empty
}

// locate finds where a token was written. The syntax tree has no positions, but
// its names are slices of the source.
func (r *resolver) locate(token string) (source string, offset int) {
	for _, source := range r.sources {
		if offset, ok := value.OffsetIn(source, token); ok {
			return source, offset
		}
	}
	return "", -1
}

// A signature is what a name is looked up by. Variables have no arguments.
type signature struct {
	name  string
	arity int
}

// A scope is a list of names, the innermost first. Each has a node or a definition.
type scope struct {
	signature
	outer *scope

	node       *Node // of a variable or a parameter
	definition *definition
}

func (s *scope) find(wanted signature) *scope {
	for s != nil && s.signature != wanted {
		s = s.outer
	}
	return s
}

func (s *scope) withNode(name string, n *Node) *scope {
	return &scope{signature: signature{name: name}, outer: s, node: n}
}

// A definition becomes a function when it is first called.
type definition struct {
	syntax   *gojq.FuncDef
	scope    *scope
	function *Function
}

// withDefinition adds a definition that sees the scope, and itself.
func (s *scope) withDefinition(syntax *gojq.FuncDef) *scope {
	s = &scope{signature: signature{syntax.Name, len(syntax.Args)}, outer: s}
	s.definition = &definition{syntax: syntax, scope: s}
	return s
}

func (r *resolver) variable(name string, s *scope) *Node {
	if found := s.find(signature{name: name}); found != nil {
		return found.node
	}
	if v, ok := r.Globals[name]; ok {
		return constant(v)
	}
	if name != "$__loc__" {
		return r.fail(name, "variable not defined: %s", name)
	}
	source, offset := r.locate(name)
	line := 1 + strings.Count(source[:max(offset, 0)], "\n")
	return constant(value.NewLayout("file", "line").Object(value.String("<top-level>"), value.Int(line)))
}

func (r *resolver) call(name string, syntax []*gojq.Query, s *scope) *Node {
	args := make([]*Node, len(syntax))
	for i, arg := range syntax {
		args[i] = r.query(arg, s)
	}
	wanted := signature{name, len(args)}
	switch found := s.find(wanted); {
	case found == nil:
		return r.callBuiltin(wanted, args)
	case found.definition != nil:
		return r.callDefinition(found.definition, args)
	default:
		found.node.Param.Called = true
		return found.node
	}
}

func (r *resolver) callDefinition(d *definition, args []*Node) *Node {
	if d.function == nil {
		r.define(d)
	} else if d.function.Body == nil {
		d.function.Recursive = true
	}
	call := &Node{Op: Call, Function: d.function, Args: args}
	var sources []*Node
	for i, name := range d.syntax.Args {
		if name[0] == '$' {
			call.Values = append(call.Values, new(Variable))
			sources = append(sources, args[i])
		}
	}
	return bindAll(sources, call.Values, call)
}

func bindAll(sources []*Node, variables []*Variable, body *Node) *Node {
	if len(sources) == 0 {
		return body
	}
	return bind(sources[0], variables[0], bindAll(sources[1:], variables[1:], body))
}

func (r *resolver) define(d *definition) {
	f, s := new(Function), d.scope
	d.function = f
	for _, name := range d.syntax.Args {
		param := new(Param)
		f.Params = append(f.Params, param)
		s = s.withNode(strings.TrimPrefix(name, "$"), &Node{Op: CallParam, Param: param})
		if name[0] == '$' {
			variable := &Variable{name}
			f.Variables = append(f.Variables, variable)
			s = s.withNode(name, load(variable))
		}
	}
	f.Body = r.query(d.syntax.Body, s)
}
