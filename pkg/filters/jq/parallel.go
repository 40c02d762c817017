package jq

import (
	"errors"

	"github.com/streamq/streamq/pkg/filters/jq/internal/builtin"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A share's output is bounded, as a filter can have any amount of it. The bound
// grows with the record, so that a large one is not worked on twice.
const (
	shareSize      = 1 << 20
	outputPerInput = 4
	// hugeRecord is the size from which a record's outputs are never held back.
	hugeRecord = 16 << 20
)

var errOverflow = errors.New("too much output to hold back")

// A share is what came of one batch, held back until its turn.
type share struct {
	output   []byte
	problems []heldProblem
	outcome  Outcome
	applied  bool
	// done is how many records are dealt with. If err is errOverflow, the rest
	// is to be worked on in order.
	done int
	err  error
}

type heldProblem struct {
	Problem
	at int // in the output
}

// inParallel is for a filter that sees one record at a time.
func (r *run) inParallel() error {
	// After a halt or a failed write, workers may still be busy with later records.
	defer r.cancelled.Store(true)
	direct := r.directWorker()
	work := r.workAhead
	if r.program.tree.Effects&builtin.WritesStderr != 0 || r.job.Unbuffered {
		// Nothing may be held back, so each batch is left whole to the direct worker.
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
		if err := r.endBatch(batch); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) workAhead(batch *ndjson.Batch, s *share) {
	w, ok := r.idle.Get().(*worker)
	if !ok {
		w = newWorker(r, newPrinter(r.job.Format, func() error { return errOverflow }))
	}
	defer r.idle.Put(w)
	p := w.printer
	p.buffer = s.output[:0]
	if cap(p.buffer) > outputPerInput*shareSize {
		p.buffer = nil
	}
	*s = share{problems: s.problems[:0]}
	w.source, w.applied, p.outcome = batch.Source, false, Outcome{}
	w.report = func(problem Problem) { s.problems = append(s.problems, heldProblem{problem, len(p.buffer)}) }
	for record := range batch.Records() {
		if len(record.Text) >= hugeRecord {
			s.err = errOverflow
			break
		}
		output, problems := len(p.buffer), len(s.problems)
		p.limit = shareSize + outputPerInput*len(record.Text)
		s.err = w.record(record)
		if s.err != nil {
			if errors.Is(s.err, errOverflow) {
				p.buffer, s.problems = p.buffer[:output], s.problems[:problems]
			}
			break
		}
		s.done++
	}
	s.output, s.outcome, s.applied = p.buffer, p.outcome, w.applied
}

// release writes and reports what a share has held back.
func (r *run) release(s *share) error {
	written := 0
	for _, held := range s.problems {
		r.write(s.output[written:held.at])
		r.report(held.Problem)
		written = held.at
	}
	r.write(s.output[written:])
	if s.outcome.Last != NoOutput {
		r.printer.outcome.Last = s.outcome.Last
	}
	if s.applied {
		r.printer.outcome.Failed = s.outcome.Failed
	}
	return s.err
}

// finish works on the records of a batch that follow the first few.
func (w *worker) finish(batch *ndjson.Batch, skip int) error {
	w.source = batch.Source
	for record := range recordsAfter(batch, skip) {
		if err := w.record(record); err != nil {
			return err
		}
	}
	return nil
}
