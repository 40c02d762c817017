package tree

import (
	_ "embed"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// The functions that are written in jq. A definition is parsed only if it is called.
var (
	//go:embed library.jq
	library string
	//go:embed agents.jq
	agents string
)

// primitives are the functions that are operations of the tree.
var primitives = map[signature]Op{
	{"empty", 0}: Empty, {"recurse", 0}: Recurse, {"getpath", 1}: GetPath, {"first", 1}: First, {"path", 1}: Path,
}

func (r *resolver) callBuiltin(wanted signature, args []*Node) *Node {
	if op, ok := primitives[wanted]; ok {
		return node(op, args...)
	}
	if function := builtin.Lookup(wanted.name, wanted.arity); function != nil {
		r.effects |= function.Effects
		return &Node{Op: CallNative, Native: function, Args: args}
	}
	if d := r.libraryDefinition(wanted); d != nil {
		return r.callDefinition(d, args)
	}
	switch wanted {
	case signature{"builtins", 0}:
		return constant(stringArray(builtinNames()))
	case signature{"get_search_list", 0}:
		return constant(stringArray(r.ModulePaths))
	case signature{"modulemeta", 0}:
		return &Node{Op: CallNative, Native: &builtin.Function{Pure: searchPath(r.ModulePaths).describe}}
	}
	return r.fail(wanted.name, "function not defined: %s/%d", wanted.name, wanted.arity)
}

func (r *resolver) libraryDefinition(wanted signature) *definition {
	if d := r.library[wanted]; d != nil {
		return d
	}
	for found, source := range libraryDefinitions() {
		if found == wanted {
			r.library[wanted] = (*scope)(nil).withDefinition(r.parse("def " + source).FuncDefs[0]).definition
			break
		}
	}
	return r.library[wanted]
}

// libraryDefinitions yields what follows each "def" that starts a line.
func libraryDefinitions() iter.Seq2[signature, string] {
	return func(yield func(signature, string) bool) {
		for _, file := range []string{library, agents} {
			_, definitions, _ := strings.Cut(file, "\ndef ")
			for text := range strings.SplitSeq(definitions, "\ndef ") {
				head, _, _ := strings.Cut(text, ":")
				name, params, hasParams := strings.Cut(head, "(")
				found := signature{name: name}
				if hasParams {
					found.arity = 1 + strings.Count(params, ";")
				}
				if !yield(found, text) {
					return
				}
			}
		}
	}
}

func builtinNames() []string {
	names := append(builtin.Names(), "builtins/0", "get_search_list/0", "modulemeta/0")
	for s := range primitives {
		names = append(names, s.String())
	}
	for s := range libraryDefinitions() {
		names = append(names, s.String())
	}
	slices.Sort(names)
	return slices.DeleteFunc(names, func(name string) bool { return name[0] == '_' || name[0] == '@' })
}

func (s signature) String() string { return fmt.Sprintf("%s/%d", s.name, s.arity) }

func stringArray(texts []string) value.Value {
	array := value.NewArray(len(texts))
	for _, text := range texts {
		array.Add(value.String(value.ValidText(text)))
	}
	return array.Value()
}
