package jq

import (
	"context"
	"errors"
	"iter"
	"sync/atomic"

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
		record := ndjson.Parse(input)
		if record.Kind() == ndjson.Absent {
			yield(nil, errNotOneValue)
			return
		}
		var cancelled atomic.Bool
		defer watch(ctx, &cancelled)()
		m := p.newMachine(&cancelled)
		err := m.Run(m.Decoder.Record(record), func(output value.Value) error {
			if !yield(output.AppendJSON(nil), nil) {
				return errLoopLeft
			}
			return nil
		})
		if err != nil && !errors.Is(err, errLoopLeft) {
			yield(nil, explain(ctx, err))
		}
	}
}
