package ndjson

import "io"

// A queue makes batches of its sources, one source after the other.
type queue struct {
	sources []Source
	options *Options
	open    io.ReadCloser // sources[0], once it is being read
	filler  filler
	// These are kept from one source to the next.
	buffers  buffers
	splitter splitter
}

// A filler makes the batches of one source, reading through the buffer raw. It
// returns as soon as it has a record, and sets Last when there are no more.
type filler interface {
	fill(b *Batch, raw []byte)
}

func (q *queue) empty() bool { return len(q.sources) == 0 }

// fill makes b the next batch.
func (q *queue) fill(b *Batch, raw []byte) {
	*b = Batch{Source: q.sources[0].Name, First: q.open == nil, data: b.data[:0], splitter: b.splitter}
	b.splitter.options = q.options
	if b.First {
		b.Err = q.openSource()
		b.Last = b.Err != nil
	}
	if !b.Last {
		q.filler.fill(b, raw)
	}
	if b.Last {
		q.closeSource()
		q.sources = q.sources[1:]
	}
}

func (q *queue) openSource() error {
	source, err := q.sources[0].Open()
	if err != nil {
		return err
	}
	q.open = source
	text := newTextReader(source)
	if mode := q.options.Mode; mode == Stream || q.options.Seq && mode != Lines {
		q.filler = newRewriter(text, q.options)
		return nil
	}
	q.filler = &framer{
		text:     text,
		options:  q.options,
		buffers:  &q.buffers,
		splitter: &q.splitter,
		position: position{line: 1},
	}
	return nil
}

func (q *queue) closeSource() {
	if q.open != nil {
		_ = q.open.Close() // It was only read, so nothing is lost.
		q.open = nil
	}
}
