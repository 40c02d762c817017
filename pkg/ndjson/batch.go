package ndjson

import (
	"errors"
	"io"
	"iter"
)

// A Batch is a run of whole records from one source. Its bytes are reused once
// the loop over [Map] moves on.
type Batch struct {
	// Source is the name of the source.
	Source string
	// First and Last mark the source's first and last batch, which may be empty.
	First, Last bool
	// Err is why the source ended with this batch, if not at its end.
	Err error
	// Turn is the one in which the batch was read.
	Turn Turn

	// paused is true for the empty batch that ends a turn, but not its source.
	paused bool
	// head, if it has a line, is a first record that the reader has already made.
	head Record
	// The other records are in data from start on. It may end in the start of a
	// record that the next batch holds.
	data     []byte
	start    int
	from     position
	complete bool // data ends with a whole record
	splitter splitter
}

// Records yields the batch's records and faults in order.
func (b *Batch) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		for more := b.firstRecord(); more; more = b.nextRecord() {
			// Copied whole just after it was written, the record would stall the processor.
			if r := &b.splitter.record; !yield(Record{r.Value, r.Text, r.Line, r.Fault}) {
				return
			}
		}
	}
}

func (b *Batch) firstRecord() bool {
	b.splitter.reset(b.data, b.start, b.from, b.complete)
	b.splitter.record = b.head
	return b.head.Line > 0 || b.nextRecord()
}

func (b *Batch) nextRecord() bool {
	s := &b.splitter
	return s.next() || b.Last && s.array != outsideArray && s.arrayLine != 0 && s.unclosedArray()
}

// end marks the batch as the last of a source whose last read gave err.
func (b *Batch) end(err error) {
	b.Last, b.complete = true, true
	if !errors.Is(err, io.EOF) {
		b.Err = err
	}
}
