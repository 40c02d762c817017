package jq

import (
	"fmt"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/lower"
	"github.com/streamq/streamq/pkg/filters/jq/internal/plan"
	"github.com/streamq/streamq/pkg/filters/jq/internal/syntax"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// Options are what a filter can see besides its input. The zero value is ready to use.
type Options struct {
	// Named become variables and $ARGS.named. Of two with one name, the first counts.
	Named []Variable
	// Positional are the JSON texts of $ARGS.positional.
	Positional [][]byte
	// Environ holds the "key=value" entries of $ENV.
	Environ []string
	// ModulePaths are the folders that import and include search.
	ModulePaths []string
	// Definitions is jq source whose functions the filter can call.
	Definitions string
}

// A Variable is a name, without the dollar sign, and the JSON text of its value.
type Variable struct {
	Name string
	JSON []byte
}

// A Program is a compiled filter. It is safe for concurrent use.
type Program struct {
	query       *gojq.Query
	variables   map[string]any
	modulePaths []string

	whole *code
	// planner is [plan.Make], but for the tests that hold it against no plan.
	planner func(*gojq.Query, map[string]any, plan.Input) plan.Plan
	// eachRecord is the plan for the usual way to run, with the code of its Rest.
	eachRecord func() (plan.Plan, *code)
	// A filter that readsInputs sets its own pace, and one that has sideEffects
	// has them in order. Only the others run in parallel.
	readsInputs, sideEffects bool
}

// code is a query compiled into an endless loop that takes the host's current
// value and yields the query's outputs and then the host. That spares setting
// up gojq's stacks for each record.
type code struct {
	*gojq.Code
	values []any // of the variables after the host
}

// Compile checks and compiles a filter. A mistake in it is a [*CompileError].
func Compile(filter string, options Options) (*Program, error) {
	query, err := parse(filter)
	if err != nil {
		return nil, err
	}
	if options.Definitions != "" {
		common, err := parse(options.Definitions)
		if err != nil {
			return nil, err
		}
		query.Imports = append(common.Imports, query.Imports...)
		query.FuncDefs = append(common.FuncDefs, query.FuncDefs...)
	}
	p := &Program{query: query, modulePaths: options.ModulePaths, planner: plan.Make}
	if p.variables, err = globals(options); err != nil {
		return nil, err
	}
	var lowerer lower.Lowerer
	if p.whole, err = p.compile(query, &lowerer); err != nil {
		return nil, locate(err, filter)
	}
	p.readsInputs = lowerer.Calls("input") || lowerer.Calls("inputs")
	p.sideEffects = lowerer.Calls("debug") || lowerer.Calls("stderr")
	p.eachRecord = sync.OnceValues(p.planEachRecord)
	return p, nil
}

func (p *Program) planEachRecord() (plan.Plan, *code) {
	planned := p.planner(p.query, p.variables, plan.EachRecord)
	if planned.Rest == nil {
		return planned, nil
	}
	rest, err := p.compile(planned.Rest, new(lower.Lowerer))
	if err != nil {
		planned.Route = nil
	}
	return planned, rest
}

func (p *Program) compile(query *gojq.Query, lowerer *lower.Lowerer) (*code, error) {
	body := *lowerer.Query(query)
	host := syntax.Call(builtin.HostVariable)
	loop := syntax.Pipe(syntax.Call("__feed", host), syntax.Binary(syntax.Suffixed(&body), gojq.OpComma, host))
	loop.Imports, body.Imports = body.Imports, nil
	names := []string{builtin.HostVariable}
	var values []any
	for name, v := range p.variables {
		if isName(name[1:]) && name != builtin.HostVariable {
			names, values = append(names, name), append(values, v)
		}
	}
	compiled, err := lowerer.Compile(loop, names, p.modulePaths)
	return &code{compiled, values}, err
}

func globals(options Options) (map[string]any, error) {
	var (
		decoder        value.Decoder
		named, environ value.Builder
	)
	variables := map[string]any{}
	for _, variable := range options.Named {
		v, ok := decoder.Parse(variable.JSON)
		if !ok {
			return nil, fmt.Errorf("the value of $%s is not valid JSON", variable.Name)
		}
		if _, repeated := variables["$"+variable.Name]; !repeated {
			variables["$"+variable.Name] = v
			named.Set(value.ValidText(variable.Name), v)
		}
	}
	positional := make([]any, len(options.Positional))
	for i, text := range options.Positional {
		var ok bool
		if positional[i], ok = decoder.Parse(text); !ok {
			return nil, fmt.Errorf("positional argument %d is not valid JSON", i+1)
		}
	}
	for _, entry := range options.Environ {
		if key, text, ok := strings.Cut(value.ValidText(entry), "="); ok {
			environ.Set(key, text)
		}
	}
	variables["$ARGS"] = value.NewLayout("positional", "named").Object(positional, named.Object())
	variables["$ENV"] = environ.Object()
	variables["$__loc__"] = value.NewLayout("file", "line").Object("<top-level>", 1)
	return variables, nil
}
