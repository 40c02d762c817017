package jq

import (
	"bytes"
	"errors"
	"strings"

	"github.com/streamq/streamq/pkg/filters/jq/internal/eval"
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

// place returns what input_filename and input_line_number say, which is the
// line that the record ends on.
func (p *position) place() (source string, line int) {
	return p.source, p.line + bytes.Count(bytes.TrimSuffix(p.text, newline), newline)
}

// A worker applies the filter to inputs and deals with what comes of that.
// Its methods return only the errors that end its work.
type worker struct {
	position
	run     *run
	machine *eval.Machine
	printer *printer
	print   func(value.Value) error
	report  func(Problem)
	// applied is set once the filter has run, and so the outcome's Failed counts.
	applied bool
}

func newWorker(r *run, p *printer) *worker {
	w := &worker{run: r, machine: r.program.newMachine(&r.cancelled), printer: p, print: p.print}
	w.machine.Position = w.place
	return w
}

// record applies the filter to a record, of which nothing is kept.
func (w *worker) record(record ndjson.Record) error {
	w.line, w.text = record.Line, record.Text
	w.machine.Decoder.Recycle()
	switch {
	case record.Fault != nil:
		w.report(w.problem(InvalidInput, errors.New(record.Fault.Cause)))
		return nil
	case w.run.job.Lines:
		return w.input(line(value.View(record.Text)))
	}
	return w.input(w.machine.Decoder.Record(record.Value))
}

func line(text string) value.Value {
	return value.String(value.ValidText(strings.TrimSuffix(text, "\n")))
}

func (w *worker) input(v value.Value) error {
	err := w.machine.Run(v, w.print)
	if err != nil {
		_, isThrown := errors.AsType[*value.Error](err)
		err = explain(w.run.ctx, err)
		if !isThrown && !errors.Is(err, errHoldsNUL) {
			return err
		}
		w.report(w.problem(FilterFailed, err))
	}
	w.applied, w.printer.outcome.Failed = true, err != nil
	return nil
}
