package ndjson

import "io"

// A queue frames its sources one after the other.
type queue struct {
	sources []Source
	options *Options
	open    io.ReadCloser // sources[0], once it is being read
	framer  framer
	buffers buffers
}

func (q *queue) empty() bool { return len(q.sources) == 0 }

// fill makes b the next batch, reading through the buffer raw.
func (q *queue) fill(b *Batch, raw []byte) {
	b.Source, b.First, b.Last, b.Err = q.sources[0].Name, q.open == nil, false, nil
	b.splitter.options, b.splitter.outline = q.options, q.options.Outline
	b.data, b.fault = b.data[:0], nil
	if q.buffers.takeIfLarge(b.data) {
		b.data, b.splitter.index = nil, index{}
	}
	if b.First {
		b.Err = q.openSource()
		b.Last = b.Err != nil
	}
	if !b.Last {
		q.framer.fill(b, raw)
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
	q.framer = framer{
		text:     newTextReader(source, &q.buffers),
		options:  q.options,
		splitter: splitter{options: q.options, index: q.framer.splitter.index},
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
