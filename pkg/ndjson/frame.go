package ndjson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

// A framer cuts one source into batches that end between records.
type framer struct {
	text     textReader
	options  *Options
	splitter splitter

	position        // at the start of pending
	pending  []byte // read, but not yet known to be whole
	wait     wait
	// skipped counts the bytes dropped of a line over the limit, from 1.
	skipped int
}

// wait is what is known about a record that was incomplete when it was last
// parsed. Parsing it again after every read would take quadratic time.
type wait struct {
	brackets
	seen, parsed int // bytes followed so far, and at the last parse
	lines        int
	closed       bool
}

// worthParsing follows the bytes that are new in pending, and reports whether
// they may have settled its first record.
func (w *wait) worthParsing(pending []byte, mode Mode) bool {
	// Twice the bytes at least pay for a try, and a few bytes cost nothing.
	const few = 512
	if w.parsed < few || len(pending) > 2*w.parsed && len(pending) < 4*readSize {
		return true
	}
	fresh := pending[w.seen:]
	w.seen = len(pending)
	// A cut line is settled by its end, or by the start of the next one.
	const settlingLines = 2
	lines := bytes.Count(fresh, newline)
	worth := w.lines < settlingLines && w.lines+lines > 0
	w.lines += lines
	if !w.closed && mode != Lines && w.feed(fresh) {
		w.closed, worth = true, true
	}
	return worth || w.lines > 0 && len(pending) > 2*w.parsed
}

// fill reads until b holds at least one whole record or the source has ended.
func (f *framer) fill(b *Batch, raw []byte) {
	b.data = append(b.data[:0], f.pending...)
	b.from = f.position
	for {
		fresh := len(b.data)
		var err error
		b.data, err = f.text.appendTo(b.data, raw)
		if f.skipped > 0 {
			err = errors.Join(err, f.skipLine(b))
		}
		if err != nil {
			b.Last = true
			if !errors.Is(err, io.EOF) {
				b.Err = err
			}
			return
		}
		if f.cut(b, fresh) {
			return
		}
		if limit := f.limit(b.data); len(b.data) > limit {
			f.refuse(b, limit)
			return
		}
	}
}

// cut ends the batch after its last whole record, and reports whether it has one.
// Only what follows the last seam has to be parsed for that.
func (f *framer) cut(b *Batch, fresh int) bool {
	data, end := b.data, 0
	seam := lastSeam(data, fresh)
	if seam > 0 {
		f.decideLayout(data[:seam])
	}
	switch {
	case seam == 0 && !f.wait.worthParsing(data, f.options.Mode):
	case seam == 0:
		end = f.parse(data)
	case seam > bulk && isUnfinishedLine(data[seam:]):
		f.passSeam(data[:seam])
		// One byte shows the worker that a seam ends its records.
		end, b.data = seam, data[:seam+1]
	default:
		f.passSeam(data[:seam])
		end = seam + f.parse(data[seam:])
	}
	if end > 0 {
		f.pending = append(f.pending[:0], data[end:]...)
	}
	return end > 0
}

// bulk is more than arrives at once from a source that is waited for.
const bulk = 32 << 10

// isUnfinishedLine reports whether text is plainly the start of a record.
func isUnfinishedLine(text []byte) bool {
	last := text[len(text)-1]
	return startsRecord(text) && last != '}' && !isSpace(last) && endOfLine(text, 0) == len(text)
}

// decideLayout reads as far as the source's first record, if that is still to come.
func (f *framer) decideLayout(data []byte) {
	s := &f.splitter
	s.reset(data, f.position, true)
	for more := f.options.Mode != Lines; more && s.layout == undecided; {
		more = s.next()
	}
	f.layout = s.layout
}

func (f *framer) passSeam(passed []byte) {
	f.position = position{line: f.line + bytes.Count(passed, newline), layout: f.layout}
	f.wait = wait{}
}

// parse passes the whole records at the start of data, and returns their length.
func (f *framer) parse(data []byte) int {
	s := &f.splitter
	s.reset(data, f.position, false)
	for s.next() {
	}
	f.position = s.position
	if s.at > 0 {
		f.wait = wait{}
	}
	f.wait.parsed = len(data) - s.at
	return s.at
}

// maxNoise is how much of a line is held if it does not even start like JSON.
const maxNoise = 32 << 20

func (f *framer) limit(pending []byte) int {
	if len(pending) > maxNoise && kinds[pending[0]] == Absent && f.options.Mode != Lines {
		return maxNoise
	}
	return f.options.MaxRecord
}

// refuse reports the record in b as too long, without waiting for its end.
func (f *framer) refuse(b *Batch, limit int) {
	b.fault = tooLong(limit)
	f.passSeam(b.data)
	b.data, f.pending, f.skipped = nil, nil, 1
}

// skipLine drops what b holds of a refused line. A line that goes on and on
// ends the source, or an endless one would be read for ever.
func (f *framer) skipLine(b *Batch) error {
	end := endOfLine(b.data, 0)
	f.skipped += end
	if b.data = b.data[:copy(b.data, b.data[end:])]; len(b.data) > 0 {
		f.skipped = 0
	}
	if f.skipped > DefaultMaxRecord {
		return fmt.Errorf("line %d does not end", f.line)
	}
	return nil
}
