package lower

import (
	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// Compile compiles a query that is built from rewritten ones, along with the
// prelude and the modules that it finds in paths. It is a lowerer's last job.
func (l *Lowerer) Compile(q *gojq.Query, variables, paths []string) (*gojq.Code, error) {
	// What modules call is not known before gojq has loaded them.
	definitions := &gojq.Query{FuncDefs: l.prelude(q.Imports != nil)}
	modules := &loader{files: gojq.NewModuleLoader(paths).(fileLoader), prelude: definitions, lowerer: l}
	constant := func(_ any, args []any) any { return l.constants[args[0].(int)] }
	code, err := gojq.Compile(q, append(builtin.Options(),
		gojq.WithFunction("__constant", 1, 1, constant), gojq.WithModuleLoader(modules), gojq.WithVariables(variables))...)
	modules.lowerer = nil
	return code, err
}

// fileLoader is the part of gojq's own module loader that is used here.
type fileLoader interface {
	LoadModuleWithMeta(name string, meta map[string]any) (*gojq.Query, error)
	LoadJSONWithMeta(name string, meta map[string]any) (any, error)
}

type loader struct {
	files   fileLoader
	prelude *gojq.Query
	// lowerer is nil once the filter runs, when modulemeta only inspects modules.
	lowerer *Lowerer
}

func (l *loader) LoadInitModules() ([]*gojq.Query, error) { return []*gojq.Query{l.prelude}, nil }

func (l *loader) LoadModuleWithMeta(name string, meta map[string]any) (*gojq.Query, error) {
	module, err := l.files.LoadModuleWithMeta(name, meta)
	if l.lowerer != nil {
		module = l.lowerer.Query(module)
	}
	return module, err
}

func (l *loader) LoadJSONWithMeta(name string, meta map[string]any) (any, error) {
	data, err := l.files.LoadJSONWithMeta(name, meta)
	return value.Adopt(data), err
}
