// Package prelude holds the definitions that every filter can use on top of
// gojq's. Only those that a filter asks for are ever parsed.
package prelude

import (
	_ "embed"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/itchyny/gojq"
)

var (
	//go:embed macros.jq
	macros string
	//go:embed builtins.jq
	builtins string
	//go:embed agents.jq
	agents string
)

// A Definition is one function of the prelude.
type Definition struct {
	// Rank is its place. It can call only definitions of a lower rank, and itself.
	Rank int
	// Macro says that a call may be replaced by the body.
	Macro bool

	name  string
	arity int
	parse func() *gojq.FuncDef
}

// Syntax returns the parsed definition, which the caller must not change.
func (d *Definition) Syntax() *gojq.FuncDef { return d.parse() }

// Signatures returns name/arity for each definition that filters are meant to call.
func Signatures() (signatures []any) {
	for _, d := range All() {
		if !strings.HasPrefix(d.name, "__") {
			signatures = append(signatures, d.name+"/"+strconv.Itoa(d.arity))
		}
	}
	return signatures
}

// All returns the definitions by rank.
func All() []*Definition { return index() }

// Find returns a definition, or nil.
func Find(name string, arity int) *Definition {
	all := All()
	if i := slices.IndexFunc(all, func(d *Definition) bool { return d.name == name && d.arity == arity }); i >= 0 {
		return all[i]
	}
	return nil
}

var index = sync.OnceValue(func() (all []*Definition) {
	for _, file := range []string{macros, builtins, agents} {
		for _, text := range strings.Split(file, "\ndef ")[1:] {
			head, _, _ := strings.Cut(text, ":")
			name, parameters, _ := strings.Cut(head, "(")
			d := &Definition{Rank: len(all), Macro: file == macros, name: name}
			if parameters != "" {
				d.arity = 1 + strings.Count(parameters, ";")
			}
			d.parse = sync.OnceValue(func() *gojq.FuncDef { return mustParse(text) })
			all = append(all, d)
		}
	}
	return all
})

func mustParse(text string) *gojq.FuncDef {
	query, err := gojq.Parse("def " + text)
	if err != nil {
		panic("prelude: " + err.Error() + " in def " + text)
	}
	return query.FuncDefs[0]
}
