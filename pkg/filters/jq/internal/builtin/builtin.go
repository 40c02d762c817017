// Package builtin holds the Go functions that stand in for gojq's wherever key
// order, the spelling of numbers or the outside world is involved. Their names
// start with two underscores; filters reach them through package lower.
package builtin

import (
	"errors"
	"fmt"
	"strings"
	"sync"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/prelude"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// MaxArgs is the most arguments that gojq passes to a Go function.
const MaxArgs = 30

// A function returns a value or an error.
type function = func(input any, args []any) any

// Options returns the options that define the functions.
func Options() []gojq.CompilerOption {
	var options []gojq.CompilerOption
	for name, f := range map[string]function{
		"__object": object, "__length": length, "__keys": sortedKeys, "__keys_unsorted": keysUnsorted,
		"__values": values, "__steps": steps, "__is_array": isArray, "__not_string": notString,
		"__to_entries": toEntries, "__from_entries": fromEntries, "__with_values": withValues,
		"__is": is, "__adopt": adopt, "__sort": sort, "__group": group,

		"__add": add, "__multiply": multiply, "__sum": sum,

		"__setpath": setPath, "__assign": assign, "__grow": grow, "__delete": deleteMembers,
		"__begin_update": beginUpdate, "__store": store, "__end_update": endUpdate,
		"__editor": newEditor, "__release": release, "__alternatives": alternatives,

		"__tojson": toJSON, "__tostring": toString, "__fromjson": fromJSON, "__tonumber": toNumber,
		"__spelled": spelled, "__valid_text": validText, "__message": message, "__clip": clip,

		"__test": test, "__match": match, "__cut": cut, "__weave": weave,

		"__input": input, "__filename": filename, "__line": line, "__stderr": stderr,
		"__prelude": func(any, []any) any { return prelude.Signatures() },
	} {
		options = append(options, gojq.WithFunction(name, 0, MaxArgs, f))
	}
	for name, f := range map[string]func(any, []any) gojq.Iter{
		"__feed": feed, "__inputs": inputs, "__descend": descend, "__paths": paths, "__tostream": toStream,
		"__old_values": oldValues,
	} {
		options = append(options, gojq.WithIterFunction(name, 0, MaxArgs, f))
	}
	return options
}

// delegate returns a function that leaves its work to gojq, for the rare cases
// and the errors of a function here. The filter finds two values in $a and $b.
func delegate(filter string) func(input, a, b any) any {
	compile := sync.OnceValues(func() (*gojq.Code, error) {
		query, err := gojq.Parse(filter)
		if err != nil {
			return nil, err
		}
		return gojq.Compile(query, gojq.WithVariables([]string{"$a", "$b"}))
	})
	return func(input, a, b any) any {
		code, err := compile()
		if err != nil {
			return err
		}
		result, _ := code.Run(input, a, b).Next()
		return result
	}
}

func describe(v any) string {
	if v == nil {
		return "null"
	}
	return gojq.TypeOf(v) + " (" + gojq.Preview(v) + ")"
}

// A typeError puts off its wording, as most are swallowed by a question mark.
type typeError struct {
	format string
	v      any
}

func (e typeError) Error() string { return fmt.Sprintf(e.format, describe(e.v)) }

// Message returns the text of an error that a filter ended in.
func Message(err error) string {
	thrown, ok := errors.AsType[gojq.ValueError](err)
	if !ok || errors.Is(err, noInput{}) {
		return value.HideLayouts(err.Error())
	}
	if text, ok := thrown.Value().(string); ok {
		return strings.Clone(text) // it may be borrowed from a record
	}
	return string(new(value.Encoder).Append(nil, thrown.Value())) + " (not a string)"
}
