package builtin

import (
	"io"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

// HostVariable names the variable that holds the [Host]. Functions that need
// it take it as their first argument, so one compiled filter serves any number
// of goroutines.
const HostVariable = "$__host"

// A Host is the world as one goroutine's filter sees it.
type Host struct {
	// Current is what __feed yields, again and again.
	Current any
	// Inputs feeds input and inputs. It may be nil.
	Inputs gojq.Iter
	// Position returns the values of input_filename and input_line_number.
	Position func() (filename any, line int)
	// Stderr takes what debug and stderr write.
	Stderr io.Writer
	// Encoder is the compact one behind tojson.
	Encoder value.Encoder

	decoder  value.Decoder
	text     []byte
	patterns map[patternKey]*pattern
	runes    []rune
}

// noInput is caught as the same word as in jq, which filters test for.
type noInput struct{}

func (noInput) Error() string { return "no more inputs" }
func (noInput) Value() any    { return "break" }

func hostOf(args []any) *Host { return args[0].(*Host) }

type feeder struct{ *Host }

func (f feeder) Next() (any, bool) { return f.Current, true }

func feed(_ any, args []any) gojq.Iter { return feeder{hostOf(args)} }

func inputs(_ any, args []any) gojq.Iter {
	if h := hostOf(args); h.Inputs != nil {
		return h.Inputs
	}
	return gojq.NewIter[any]()
}

func input(_ any, args []any) any {
	if v, ok := inputs(nil, args).Next(); ok {
		return v
	}
	return noInput{}
}

func filename(_ any, args []any) any {
	name, _ := hostOf(args).Position()
	return name
}

func line(_ any, args []any) any {
	_, number := hostOf(args).Position()
	return number
}

// stderr writes its second argument and passes the input on. As in jq, a
// failure to write a diagnostic is not an error.
func stderr(v any, args []any) any {
	text, _ := args[1].(string)
	_, _ = io.WriteString(hostOf(args).Stderr, text)
	return v
}
