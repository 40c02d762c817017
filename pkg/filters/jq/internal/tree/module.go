package tree

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A module is the definitions of one file, in their order.
type module struct{ definitions []*scope }

// addTo returns the scope with the module's definitions, under a prefix.
func (m *module) addTo(s *scope, prefix string) *scope {
	for _, d := range m.definitions {
		s = &scope{signature: signature{prefix + d.name, d.arity}, outer: s, definition: d.definition}
	}
	return s
}

// link makes a module of a file that is in the given folder.
func (r *resolver) link(file *gojq.Query, folder string) *module {
	m, s := new(module), r.imports(file.Imports, folder, nil)
	for _, syntax := range file.FuncDefs {
		s = s.withDefinition(syntax)
		m.definitions = append(m.definitions, s)
	}
	return m
}

func (r *resolver) imports(imports []*gojq.Import, folder string, s *scope) *scope {
	for _, syntax := range imports {
		paths := append(ownSearchPath(metadata(syntax.Meta), folder), r.ModulePaths...)
		switch name, alias := syntax.ImportPath+syntax.IncludePath, syntax.ImportAlias; {
		case isVariable(alias):
			data := r.data(name, paths)
			s = s.withNode(alias, data).withNode(alias+"::"+alias[1:], data)
		case alias == "":
			s = r.module(name, paths).addTo(s, "")
		default:
			s = r.module(name, paths).addTo(s, alias+"::")
		}
	}
	return s
}

func (r *resolver) module(name string, paths searchPath) *module {
	path, source, err := paths.read(name, ".jq")
	if err != nil {
		r.fail("", "%v", err)
		return new(module)
	}
	m, seen := r.modules[path]
	if seen && m == nil {
		r.fail("", "module %q imports itself", name)
		return new(module)
	}
	if !seen {
		r.modules[path] = nil
		m = r.link(r.parse(string(source)), filepath.Dir(path))
		r.modules[path] = m
	}
	return m
}

// data returns the array of the values in a file.
func (r *resolver) data(name string, paths searchPath) *Node {
	path, text, err := paths.read(name, ".json")
	if err != nil {
		return r.fail("", "%v", err)
	}
	values := value.NewArray(0)
	sources := ndjson.From(path, bytes.NewReader(text))
	for batch := range ndjson.Map(context.Background(), sources, ndjson.Options{}, func(*ndjson.Batch, *struct{}) {}) {
		for record := range batch.Records() {
			if record.Fault != nil {
				return r.fail("", "%s:%d: %s", path, record.Line, record.Fault.Cause)
			}
			v, _ := value.ParseShared(record.Text)
			values.Add(v)
		}
	}
	return constant(values.Value())
}

// A searchPath is a list of folders with modules.
type searchPath []string

// ownSearchPath returns the folders that an import names, or else the importer's.
func ownSearchPath(meta value.Value, folder string) (paths searchPath) {
	search, _ := meta.Get("search")
	if search.Kind() != value.ArrayKind {
		search = value.ArrayOf(search)
	}
	for _, entry := range search.Items() {
		switch {
		case entry.Kind() != value.StringKind:
		case filepath.IsAbs(entry.Text()):
			paths = append(paths, entry.Text())
		default:
			paths = append(paths, filepath.Join(folder, entry.Text()))
		}
	}
	if paths == nil && folder != "" {
		return searchPath{folder}
	}
	return paths
}

func (paths searchPath) read(name, extension string) (path string, text []byte, err error) {
	if slices.Contains(strings.Split(name, "/"), "..") {
		return "", nil, fmt.Errorf("the name of a module may not lead to a parent folder: %q", name)
	}
	for _, folder := range paths {
		for _, file := range []string{name, name + "/jq/main", name + "/" + filepath.Base(name)} {
			path = filepath.Join(folder, file+extension)
			if info, err := os.Stat(path); err == nil && !info.IsDir() {
				text, err = os.ReadFile(path)
				return path, text, err
			}
		}
	}
	return "", nil, fmt.Errorf("module not found: %q", name)
}

// describe is modulemeta.
func (paths searchPath) describe(name value.Value) (value.Value, error) {
	if name.Kind() != value.StringKind {
		return value.Null, value.Errorf("modulemeta input module name must be a string")
	}
	_, source, err := paths.read(name.Text(), ".jq")
	if err != nil {
		return value.Null, value.Errorf("%v", err)
	}
	file, err := gojq.Parse(string(source))
	if err != nil {
		return value.Null, value.Errorf("%s: %v", name.Text(), err)
	}
	dependencies := value.NewArray(0)
	for _, syntax := range file.Imports {
		d := metadata(syntax.Meta).Edit()
		if syntax.ImportAlias != "" {
			d.Set("as", value.String(strings.TrimPrefix(syntax.ImportAlias, "$")))
		}
		d.Set("is_data", value.Bool(isVariable(syntax.ImportAlias)))
		d.Set("relpath", value.String(value.ValidText(syntax.ImportPath+syntax.IncludePath)))
		dependencies.Add(d.Value())
	}
	var definitions []string
	for _, syntax := range file.FuncDefs {
		definitions = append(definitions, signature{syntax.Name, len(syntax.Args)}.String())
	}
	d := metadata(file.Meta).Edit()
	d.Set("deps", dependencies.Value())
	d.Set("defs", stringArray(definitions))
	return d.Value(), nil
}
