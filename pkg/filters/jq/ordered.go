package jq

import (
	"errors"
	"iter"
	"slices"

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
	queue.more, stop = iter.Pull(queue.read)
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
	more       func() ([]item, bool)

	source  string
	items   []item
	slurped bool
}

// Tiny records take many times their size once they are copied. So only the
// start of a batch is copied ahead, and any more just before it is needed.
const (
	copiedAhead = 4096
	copiedLate  = 256
)

// copies holds inputs of one batch, which the filter may keep.
type copies struct {
	copier value.Copier
	items  []item
	// complete says that the batch has no more.
	complete bool
}

// An item is an input, or the reason why a record is none.
type item struct {
	value value.Value
	fault error
	line  int
	text  []byte
}

// read yields the items, some at a time, and flushes the output before it may block.
func (q *inputQueue) read(yield func([]item) bool) {
	r := q.run
	for batch, c := range ndjson.Map(r.ctx, r.job.Sources, r.readOptions(), q.copyAhead) {
		q.source = batch.Source
		if !yield(c.items) || !c.complete && !q.copyLate(batch, c, yield) {
			return
		}
		// The latest record's text is about to be reused, so its lines are counted now.
		_, q.worker.line = q.worker.place()
		q.worker.text = nil
		if r.endBatch(batch) != nil {
			return
		}
	}
}

// copyAhead runs on the reader's goroutines.
func (q *inputQueue) copyAhead(batch *ndjson.Batch, c *copies) {
	clear(c.items)
	c.items, c.complete, c.copier.Reader = c.items[:0], false, &q.worker.machine.Decoder
	if q.run.job.Stream { // Events are always tiny.
		return
	}
	for record := range batch.Records() {
		if len(c.items) == copiedAhead {
			return
		}
		q.add(record, c)
	}
	c.complete = true
}

func (q *inputQueue) copyLate(batch *ndjson.Batch, c *copies, yield func([]item) bool) bool {
	rest := recordsAfter(batch, len(c.items))
	c.items = c.items[:0]
	for record := range rest {
		q.add(record, c)
		if len(c.items) == copiedLate {
			if !yield(c.items) {
				return false
			}
			c.items = c.items[:0]
		}
	}
	return yield(c.items)
}

func (q *inputQueue) add(record ndjson.Record, c *copies) {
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

func (q *inputQueue) next() (value.Value, bool) {
	for more := true; more; q.items, more = q.more() {
		for len(q.items) > 0 {
			it := &q.items[0]
			q.items = q.items[1:]
			at := position{q.source, it.line, it.text}
			if it.fault == nil {
				q.worker.position = at
				return it.value, true
			}
			q.run.report(at.problem(InvalidInput, it.fault))
		}
	}
	return value.Null, false
}

// all makes one input of all that there are.
func (q *inputQueue) all() (value.Value, bool) {
	if q.slurped {
		return value.Null, false
	}
	q.slurped = true
	if q.run.job.Lines {
		return q.allText(), true
	}
	array := value.NewArray(0)
	for v, ok := q.next(); ok; v, ok = q.next() {
		array.Add(v)
	}
	return array.Value(), true
}

// allText gathers the lines in pieces, as a buffer that grows would be copied many times.
func (q *inputQueue) allText() value.Value {
	const pieceSize = 256 << 10
	var pieces [][]byte
	var piece []byte
	for v, ok := q.next(); ok; v, ok = q.next() {
		if len(piece)+len(v.Text()) > cap(piece) {
			pieces, piece = append(pieces, piece), make([]byte, 0, pieceSize)
		}
		piece = v.AppendText(piece)
	}
	return value.Bytes(slices.Concat(append(pieces, piece)...))
}
