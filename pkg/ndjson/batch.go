package ndjson

import "iter"

// A Batch is a run of whole records from one source. Its bytes are reused once
// the loop over [Map] moves on.
type Batch struct {
	// Source is the name of the source.
	Source string
	// First and Last mark the source's first and last batch, which may be empty.
	First, Last bool
	// Err is why the source ended with this batch, if not at its end.
	Err error

	data     []byte // may end in the start of a record that the next batch holds
	from     position
	fault    *Fault // in place of data
	splitter splitter
}

// Records yields the batch's records and faults in order.
func (b *Batch) Records() iter.Seq[Record] {
	return func(yield func(Record) bool) {
		if b.fault != nil {
			yield(Record{Line: b.from.line, Fault: b.fault})
			return
		}
		s := &b.splitter
		s.reset(b.data, b.from, b.Last)
		for s.next() {
			if !yield(s.record) {
				return
			}
		}
		if b.Last && s.array != outsideArray && s.arrayLine != 0 {
			s.unclosedArray()
			yield(s.record)
		}
	}
}
