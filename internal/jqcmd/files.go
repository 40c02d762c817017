package jqcmd

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/sources"
)

// readFiles fills in what the command line names by file, and returns the filter.
func (f *flags) readFiles(ctx context.Context, home string) (filter string, err error) {
	for _, variable := range f.fileVariables {
		f.options.Named[variable.index].JSON, err = variable.read(ctx, f.job.MaxRecord)
		if err != nil {
			return "", err
		}
	}
	// ~/.jq is either a folder of modules or a file of definitions.
	if personal := filepath.Join(home, ".jq"); home != "" && isFile(personal) {
		f.options.Definitions, err = readText(personal)
		if err != nil {
			return "", err
		}
	} else if f.options.ModulePaths == nil && home != "" {
		f.options.ModulePaths = []string{personal}
	}
	f.options.ModulePaths = append(f.options.ModulePaths, ".")
	switch {
	case len(f.words) == 0:
		return ".", nil
	case f.fromFile:
		f.options.ModulePaths = append(f.options.ModulePaths, filepath.Dir(f.words[0]))
		return readText(f.words[0])
	}
	return f.words[0], nil
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.IsDir()
}

func readText(path string) (string, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return "", fmt.Errorf("%s: %w", path, input.Cause(err))
	}
	return string(text), nil
}

// read returns the variable's value as JSON.
func (v fileVariable) read(ctx context.Context, maxRecord int) ([]byte, error) {
	if v.raw {
		text, err := readText(v.path)
		return quote(text), err
	}
	array := []byte{'['}
	file := []ndjson.Source{sources.File(v.path)}
	for batch := range ndjson.Map(ctx, file, ndjson.Options{MaxRecord: maxRecord}, func(*ndjson.Batch, *struct{}) {}) {
		for record := range batch.Records() {
			if record.Fault != nil {
				return nil, fmt.Errorf("%s:%d: %s", v.path, record.Line, record.Fault.Cause)
			}
			array = append(append(array, record.Text...), ',')
		}
		if batch.Err != nil {
			return nil, fmt.Errorf("%s: %w", v.path, input.Cause(batch.Err))
		}
	}
	return append(bytes.TrimSuffix(array, []byte(",")), ']'), ctx.Err()
}

func (f *flags) sources(stdin io.Reader) (list []ndjson.Source) {
	paths := []string{"-"}
	if len(f.words) > 1 {
		paths = f.words[1:]
	}
	for _, path := range paths {
		source := sources.File(path)
		if path == "-" {
			source = sources.Reader(input.StdinName, stdin)
		}
		list = append(list, source)
	}
	return list
}
