package jq

import (
	"errors"
	"iter"

	"github.com/streamq/streamq/pkg/filters/jq/internal/plan"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
	"github.com/streamq/streamq/pkg/ndjson"
)

// inOrder is for a filter that sees more than one record at a time. The
// records are still read and copied in parallel.
func (r *run) inOrder() error {
	w := r.directWorker()
	queue := &inputQueue{run: r, worker: w, projection: plan.Project(r.program.tree.Root, r.job.NullInput)}
	w.machine.Input = queue.next
	if r.job.Slurp {
		queue.projection = queue.projection.Elements()
		w.machine.Input = queue.all
	}
	var stop func()
	queue.nextBatch, stop = iter.Pull2(ndjson.Map(r.ctx, r.job.Sources, r.readOptions(), queue.copy))
	defer stop()
	if r.job.NullInput {
		return w.input(value.Null)
	}
	for {
		v, ok := w.machine.Input()
		if !ok || r.writeErr != nil || r.cancelled.Load() {
			return nil
		}
		if err := w.input(v); err != nil {
			return err
		}
	}
}

// An inputQueue hands out the inputs, and reports the problems between them.
type inputQueue struct {
	run        *run
	worker     *worker
	projection *value.Projection
	nextBatch  func() (*ndjson.Batch, *copies, bool)

	batch   *ndjson.Batch
	items   []item
	slurped bool
}

// copies holds the inputs in one batch, which the filter may keep.
type copies struct {
	copier value.Copier
	items  []item
}

// An item is an input, or the reason why a record is none.
type item struct {
	value value.Value
	fault error
	line  int
	text  []byte
}

// copy runs on the reader's goroutines.
func (q *inputQueue) copy(batch *ndjson.Batch, c *copies) {
	clear(c.items)
	c.items, c.copier.Reader = c.items[:0], &q.worker.machine.Decoder
	for record := range batch.Records() {
		it := item{line: record.Line, text: record.Text}
		switch job := &q.run.job; {
		case record.Fault != nil:
			it.fault = errors.New(record.Fault.Cause)
		case job.Lines && job.Slurp: // It is copied when the lines are joined.
			it.value = value.String(value.ValidText(value.View(record.Text)))
		case job.Lines:
			it.value = line(string(record.Text))
		default:
			it.value = c.copier.Copy(record.Value, q.projection)
		}
		c.items = append(c.items, it)
	}
}

func (q *inputQueue) next() (value.Value, bool) {
	for len(q.items) > 0 || q.refill() {
		it := &q.items[0]
		q.items = q.items[1:]
		at := position{q.batch.Source, it.line, it.text}
		if it.fault == nil {
			q.worker.position = at
			return it.value, true
		}
		q.run.report(at.problem(InvalidInput, it.fault))
	}
	return value.Null, false
}

func (q *inputQueue) refill() bool {
	// The text goes with its batch.
	_, q.worker.line = q.worker.place()
	q.worker.text = nil
	for len(q.items) == 0 {
		if q.batch != nil && q.batch.Err != nil {
			q.run.report(Problem{Kind: Unreadable, Source: q.batch.Source, Err: q.batch.Err})
		}
		q.batch = nil
		if q.run.flush() != nil {
			return false
		}
		batch, c, ok := q.nextBatch()
		if !ok {
			return false
		}
		q.batch, q.items = batch, c.items
	}
	return true
}

// all makes one input of all that there are.
func (q *inputQueue) all() (value.Value, bool) {
	if q.slurped {
		return value.Null, false
	}
	q.slurped = true
	var text []byte
	array := value.NewArray(0)
	for v, ok := q.next(); ok; v, ok = q.next() {
		if q.run.job.Lines {
			text = v.AppendText(text)
		} else {
			array.Add(v)
		}
	}
	if q.run.job.Lines {
		return value.Bytes(text), true
	}
	return array.Value(), true
}
