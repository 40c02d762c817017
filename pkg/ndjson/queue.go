package ndjson

import (
	"errors"
	"io"
)

// ErrPaused is what a source of [MapTurns] returns, with no bytes, to end its turn.
// A record that is unfinished then goes on in its next turn. It is not for the
// mode [Stream], nor for [Options.Seq].
var ErrPaused = errors.New("the source has nothing more for now")

// A Turn is one reading of a source that may have been read before.
type Turn struct {
	// Source is the same pointer in each of its turns.
	Source *Source
	// Group is the same for sources that belong together, and EndsGroup is true
	// for their last turn. Both are only passed on, in [Batch.Turn].
	Group     int32
	EndsGroup bool
}

// A queue makes batches of its sources, one turn after the other.
type queue struct {
	next    func() (Turn, bool)
	options *Options
	turn    Turn // its Source is nil between two turns
	open    map[*Source]openSource
	// These are kept from one source to the next.
	buffers  buffers
	splitter splitter
}

type openSource struct {
	io.Closer
	filler
}

// A filler makes the batches of one source, reading through the buffer raw. It
// returns as soon as it has a record, and sets Last when there are no more.
type filler interface {
	fill(b *Batch, raw []byte)
}

// awaitSource reports whether there is more to read.
func (q *queue) awaitSource() bool {
	more := true
	if q.turn.Source == nil {
		q.turn, more = q.next()
	}
	return more
}

// fill makes b the next batch.
func (q *queue) fill(b *Batch, raw []byte) {
	source := q.turn.Source
	_, isOpen := q.open[source]
	*b = Batch{Source: source.Name, Turn: q.turn, First: !isOpen, data: b.data[:0], splitter: b.splitter}
	b.splitter.options = q.options
	if b.First {
		b.Err = q.openSource(source)
		b.Last = b.Err != nil
	}
	if !b.Last {
		q.open[source].fill(b, raw)
	}
	if b.Last {
		q.closeSource(source)
	}
	if b.Last || b.paused {
		q.turn = Turn{}
	}
}

func (q *queue) openSource(source *Source) error {
	stream, err := source.Open()
	if err != nil {
		return err
	}
	if q.open == nil {
		q.open = map[*Source]openSource{}
	}
	q.open[source] = openSource{stream, q.newFiller(newTextReader(stream))}
	return nil
}

func (q *queue) newFiller(text textReader) filler {
	if mode := q.options.Mode; mode == Stream || q.options.Seq && mode != Lines {
		return newRewriter(text, q.options)
	}
	return &framer{
		text:     text,
		options:  q.options,
		buffers:  &q.buffers,
		splitter: &q.splitter,
		position: position{line: 1},
	}
}

func (q *queue) closeSource(source *Source) {
	if open, isOpen := q.open[source]; isOpen {
		_ = open.Close() // It was only read, so nothing is lost.
		delete(q.open, source)
	}
}

func (q *queue) closeAll() {
	for source := range q.open {
		q.closeSource(source)
	}
}
