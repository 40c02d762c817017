package jq

import (
	"bytes"
	"errors"
	"iter"
	"strings"

	"github.com/itchyny/gojq"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// inOrder is for a filter that sees more than one record at a time. The
// records are still decoded in parallel.
func (r *run) inOrder() error {
	w := r.directWorker()
	r.printer.encoder.Spill = r.spill
	next, stop := iter.Pull2(ndjson.Map(r.ctx, r.job.Sources, r.readOptions(), r.decode))
	defer stop()
	var inputs gojq.Iter = &inputQueue{run: r, at: &w.position, nextBatch: next}
	if r.job.Slurp {
		inputs = &slurper{inputs, r.job.Lines}
	}
	if w.host.Inputs = inputs; r.job.NullInput {
		return w.input(nil)
	}
	for v, ok := inputs.Next(); ok && r.writeErr == nil && r.ctx.Err() == nil; v, ok = inputs.Next() {
		if err := w.input(v); err != nil {
			return err
		}
	}
	return nil
}

// spill writes the start of a long output. Nothing can cut it short, as the
// records were checked when they were decoded.
func (r *run) spill(buffer []byte) []byte {
	if len(buffer) < shareSize {
		return buffer
	}
	r.write(buffer)
	return buffer[:0]
}

// decoded holds the inputs in one batch.
type decoded struct {
	decoder value.Decoder
	items   []item
}

// An item is an input, or the reason why a record is none.
type item struct {
	position
	value any
	fault error
}

func (r *run) decode(batch *ndjson.Batch, d *decoded) {
	clear(d.items)
	d.items = d.items[:0]
	for record := range batch.Records() {
		it := item{position: position{batch.Source, record.Line, record.Text}}
		d.decoder.Reset()
		switch {
		case record.Fault != nil:
			it.fault = errors.New(record.Fault.Cause)
		case r.job.Lines && r.job.Slurp:
			it.value = d.decoder.Line(record.Text)
		case r.job.Lines:
			it.value = d.decoder.Line(bytes.TrimSuffix(record.Text, newline))
		default:
			if it.value = d.decoder.Decode(record.Value, r.plan.Record); d.decoder.Malformed {
				it.fault = value.ErrMalformed
			}
		}
		if !r.job.Stream || r.job.Lines || it.fault != nil {
			d.items = append(d.items, it)
			continue
		}
		builtin.Stream(it.value, func(event any) bool {
			d.items = append(d.items, item{position: it.position, value: event})
			return true
		})
	}
}

// An inputQueue hands out the inputs, and reports the problems between them.
type inputQueue struct {
	run       *run
	at        *position
	nextBatch func() (*ndjson.Batch, *decoded, bool)
	batch     *ndjson.Batch
	items     []item
}

func (q *inputQueue) Next() (any, bool) {
	for len(q.items) > 0 || q.refill() {
		it := &q.items[0]
		q.items = q.items[1:]
		if it.fault == nil {
			*q.at = it.position
			return it.value, true
		}
		q.run.report(it.problem(InvalidInput, it.fault))
	}
	return nil, false
}

func (q *inputQueue) refill() bool {
	// The text goes with its batch.
	_, q.at.line = q.at.values()
	q.at.text = nil
	for len(q.items) == 0 {
		if q.batch != nil && q.batch.Err != nil {
			q.run.report(Problem{Kind: Unreadable, Source: q.batch.Source, Err: q.batch.Err})
		}
		if q.batch = nil; q.run.flush() != nil {
			return false
		}
		batch, d, ok := q.nextBatch()
		if !ok {
			return false
		}
		q.batch, q.items = batch, d.items
	}
	return true
}

// A slurper makes one input of all that are left.
type slurper struct {
	inputs gojq.Iter // nil once used up
	lines  bool
}

func (s *slurper) Next() (any, bool) {
	if s.inputs == nil {
		return nil, false
	}
	var text strings.Builder
	all := []any{}
	for v, ok := s.inputs.Next(); ok; v, ok = s.inputs.Next() {
		if s.lines {
			text.WriteString(v.(string))
		} else {
			all = append(all, v)
		}
	}
	if s.inputs = nil; s.lines {
		return text.String(), true
	}
	return all, true
}
