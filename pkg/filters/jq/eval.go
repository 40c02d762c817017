package jq

import (
	"context"
	"errors"
	"iter"

	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

var (
	errNotOneValue = errors.New("the input is not one JSON value")
	errLoopLeft    = errors.New("the caller left the loop")
)

// Eval applies the filter to one JSON value, and yields each output as compact
// JSON that the caller may keep. An error is the last thing that it yields.
// There are no further inputs, and what debug and stderr write is dropped.
func (p *Program) Eval(ctx context.Context, input []byte) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		planned, rest := p.eachRecord()
		record := new(ndjson.Parser).Parse(input, planned.Outline)
		if record.Kind() == ndjson.Absent {
			yield(nil, errNotOneValue)
			return
		}
		err := p.newMachine(ctx, planned, rest).applyToRecord(record, &yielder{yield: yield})
		if err != nil && !errors.Is(err, errLoopLeft) {
			yield(nil, err)
		}
	}
}

// A yielder is the sink of [Program.Eval].
type yielder struct {
	yield   func([]byte, error) bool
	encoder value.Encoder
}

func (y *yielder) value(v any) error         { return y.send(y.encoder.Append(nil, v)) }
func (y *yielder) part(v ndjson.Value) error { return y.send(y.encoder.AppendText(nil, textOf(v))) }

func (y *yielder) send(output []byte) error {
	if y.encoder.Malformed {
		return value.ErrMalformed
	}
	if !y.yield(output, nil) {
		return errLoopLeft
	}
	return nil
}

func textOf(v ndjson.Value) []byte {
	if text := v.Raw(); text != nil {
		return text
	}
	return []byte("null")
}
