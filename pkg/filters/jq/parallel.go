package jq

import (
	"errors"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A share's output is bounded, as a filter can have any amount of it. The bound
// grows with the record, so that a large one is not worked on twice.
const (
	shareSize      = 1 << 20
	outputPerInput = 4
)

var errOverflow = errors.New("too much output to hold back")

// A share is the work on one batch, held back until its turn.
type share struct {
	*worker
	problems []heldProblem
	// done is how many records are dealt with, if that is not all of them.
	done int
	// err is errOverflow if the rest is to be worked on in order.
	err error
}

type heldProblem struct {
	Problem
	at int // in the output
}

// inParallel is for a filter that sees one record at a time.
func (r *run) inParallel() error {
	direct := r.newWorker()
	work := r.workAhead
	if r.program.sideEffects || r.job.Unbuffered {
		work = func(_ *ndjson.Batch, s *share) { s.err = errOverflow }
	}
	for batch, s := range ndjson.Map(r.ctx, r.job.Sources, r.readOptions(), work) {
		err := r.release(s)
		if errors.Is(err, errOverflow) {
			err = direct.finish(batch, s.done)
		}
		if err != nil {
			return err
		}
		if batch.Err != nil {
			r.report(Problem{Kind: Unreadable, Source: batch.Source, Err: batch.Err})
		}
		if err := r.flush(); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) workAhead(batch *ndjson.Batch, s *share) {
	if s.worker == nil {
		s.worker = newWorker(r, newPrinter(r.job.Format, func() error { return errOverflow }), func(p Problem) {
			s.problems = append(s.problems, heldProblem{p, len(s.printer.buffer)})
		})
	}
	p := s.printer
	if p.buffer = p.buffer[:0]; cap(p.buffer) > outputPerInput*shareSize {
		p.buffer = nil
	}
	s.source, s.problems, s.done, s.applied, p.outcome = batch.Source, s.problems[:0], 0, false, Outcome{}
	s.err = nil
	for record := range batch.Records() {
		output, problems := len(p.buffer), len(s.problems)
		p.limit = shareSize + outputPerInput*len(record.Text)
		if s.err = s.record(record); s.err != nil {
			if errors.Is(s.err, errOverflow) {
				p.buffer, s.problems = p.buffer[:output], s.problems[:problems]
			}
			return
		}
		s.done++
	}
}

// release writes and reports what a share has held back.
func (r *run) release(s *share) error {
	if s.worker == nil {
		return s.err
	}
	written := 0
	for _, held := range s.problems {
		r.write(s.printer.buffer[written:held.at])
		r.report(held.Problem)
		written = held.at
	}
	r.write(s.printer.buffer[written:])
	if last := s.printer.outcome.Last; last != NoOutput {
		r.printer.outcome.Last = last
	}
	if s.applied {
		r.printer.outcome.Failed = s.printer.outcome.Failed
	}
	return s.err
}

// finish works on the records of a batch that follow the first few.
func (w *worker) finish(batch *ndjson.Batch, skip int) error {
	w.source = batch.Source
	for record := range batch.Records() {
		if skip--; skip >= 0 {
			continue
		}
		if err := w.record(record); err != nil {
			return err
		}
	}
	return nil
}
