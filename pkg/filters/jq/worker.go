package jq

import (
	"bytes"
	"errors"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

var newline = []byte{'\n'}

// A position is where a record stands in the input.
type position struct {
	source string
	line   int
	text   []byte
}

func (p *position) problem(kind ProblemKind, err error) Problem {
	return Problem{Kind: kind, Source: p.source, Line: p.line, Err: err}
}

// values returns what input_filename and input_line_number say, which is the
// line that the record ends on.
func (p *position) values() (filename any, line int) {
	if p.source == "" {
		return nil, 0
	}
	return value.ValidText(p.source), p.line + bytes.Count(bytes.TrimSuffix(p.text, newline), newline)
}

// A worker applies the filter to inputs and deals with what comes of that.
// Its methods return only the errors that end its work.
type worker struct {
	*machine
	position
	job     *Job
	printer *printer
	out     sink
	report  func(Problem)
	// applied is set once the filter has run, and so the outcome's Failed counts.
	applied bool
}

func newWorker(r *run, p *printer) *worker {
	w := &worker{machine: r.program.newMachine(r.ctx, r.plan, r.rest), job: &r.job, printer: p, out: p}
	w.host.Position = w.values
	return w
}

func (w *worker) record(record ndjson.Record) (err error) {
	w.line, w.text = record.Line, record.Text
	switch {
	case record.Fault != nil:
		w.report(w.problem(InvalidInput, errors.New(record.Fault.Cause)))
		return nil
	case w.job.Lines:
		return w.input(w.decoder.Line(bytes.TrimSuffix(record.Text, newline)))
	case w.job.Stream:
		w.decoder.Reset()
		v := w.decoder.Decode(record.Value, nil)
		if w.decoder.Malformed {
			return w.settle(w.begin(), value.ErrMalformed)
		}
		builtin.Stream(v, func(event any) bool {
			err = w.input(event)
			return err == nil
		})
		return err
	}
	before := w.begin()
	return w.settle(before, w.applyToRecord(record.Value, w.out))
}

func (w *worker) input(v any) error {
	before := w.begin()
	return w.settle(before, w.apply(&w.whole, v, w.out))
}

func (w *worker) begin() Outcome {
	w.printer.start = len(w.printer.buffer)
	return w.printer.outcome
}

// settle takes how the filter ended for one input. A record that turns out to
// be malformed leaves no trace but its problem.
func (w *worker) settle(before Outcome, err error) error {
	switch {
	case err == nil:
	case errors.Is(err, value.ErrMalformed):
		w.printer.buffer, w.printer.outcome = w.printer.buffer[:w.printer.start], before
		w.report(w.problem(InvalidInput, value.ErrMalformed))
		return nil
	case endsWork(err) || w.ctx.Err() != nil:
		return err
	default:
		w.report(w.problem(FilterFailed, err))
	}
	w.applied, w.printer.outcome.Failed = true, err != nil
	return nil
}

func endsWork(err error) bool {
	_, halted := errors.AsType[*HaltError](err)
	_, unwritable := errors.AsType[*WriteError](err)
	return halted || unwritable || errors.Is(err, errOverflow)
}
