package ndjson

import (
	"bytes"
	"errors"
	"fmt"
)

// A framer cuts one source into batches that end between records.
type framer struct {
	text     textReader
	options  *Options
	buffers  *buffers
	splitter *splitter

	position        // at the start of pending
	pending  []byte // read, but not yet known to be whole
	wait     wait
	// limit is how much of the pending record may be held.
	limit int
	// skipped counts the bytes dropped of a line over the limit, from 1.
	skipped int
}

// fill reads until b holds at least one whole record or the source has ended.
func (f *framer) fill(b *Batch, raw []byte) {
	b.data = append(b.data[:0], f.pending...)
	b.from = f.position
	for {
		b.data = f.buffers.makeRoom(b.data)
		fresh := len(b.data)
		var err error
		b.data, err = f.text.appendTo(b.data, raw)
		if errors.Is(err, ErrPaused) {
			f.pause(b)
			return
		}
		if f.skipped > 0 {
			err = errors.Join(err, f.skipLine(b))
		}
		if err != nil {
			f.buffers.join(&b.data)
			b.end(err)
			return
		}
		if f.buffers.held == 0 {
			f.limit = f.limitFor(b.data)
		}
		if f.cut(b, fresh) {
			return
		}
		if f.isOverLimit(b) {
			f.refuse(b)
			return
		}
	}
}

// pause keeps the unfinished record for the source's next turn, in no more memory than it needs.
func (f *framer) pause(b *Batch) {
	f.buffers.join(&b.data)
	f.pending = append([]byte(nil), b.data...)
	b.data = b.data[:0]
	b.paused = true
}

// cut ends the batch after its last whole record, and reports whether it has one.
// Only what follows the last boundary has to be parsed for that.
func (f *framer) cut(b *Batch, fresh int) bool {
	held := f.buffers.held
	boundary := f.lastBoundary(b.data, fresh)
	if boundary == 0 && !f.worthParsing(b) {
		return false
	}
	f.buffers.join(&b.data)
	data, end := b.data, 0
	if boundary > 0 {
		end = held + boundary
		f.pass(data[:end])
	}
	switch {
	case f.options.Mode == Lines:
		b.data = data[:end]
	case end > bulk && isUnfinishedLine(data[end:]):
		// One byte shows the worker that a boundary ends its records.
		b.data = data[:end+1]
	default:
		end = f.parse(b, end)
	}
	if end > 0 {
		f.pending = append(f.pending[:0], data[end:]...)
	}
	return end > 0
}

// worthParsing reports whether the pending record may now be settled.
func (f *framer) worthParsing(b *Batch) bool {
	if f.options.Mode == Lines {
		return false
	}
	// What is about to be refused may be a damaged record with good ones after it.
	return f.wait.follow(b.data[f.wait.seen-f.buffers.held:]) || f.wait.lines > 0 && f.isOverLimit(b)
}

func (f *framer) isOverLimit(b *Batch) bool { return f.buffers.held+len(b.data) > f.limit }

func (f *framer) lastBoundary(data []byte, from int) int {
	if f.options.Mode != Lines {
		return lastBoundary(data, from)
	}
	if bytes.IndexByte(data[from:], '\n') < 0 {
		return 0
	}
	return bytes.LastIndexByte(data, '\n') + 1
}

// bulk is more than arrives at once from a source that is waited for.
const bulk = 32 << 10

// isUnfinishedLine reports whether text is plainly the start of a record, which
// the next read will go on with.
func isUnfinishedLine(text []byte) bool {
	last := text[len(text)-1]
	return startsRecord(text) && last != '}' && !isSpace(last) && endOfLine(text, 0) == len(text)
}

// pass moves on over text that ends at a boundary, or that is dropped.
func (f *framer) pass(passed []byte) {
	f.position = position{line: f.line + bytes.Count(passed, newline)}
	f.wait = wait{}
}

// parse passes the whole records in the batch from start on, and returns where they end.
func (f *framer) parse(b *Batch, start int) int {
	s := f.splitter
	s.reset(b.data, start, f.position, false)
	more := s.next()
	if more && start == 0 && len(s.record.Text) > longSize {
		// A long record goes to the worker with its index, to be parsed only once.
		b.head, b.start, b.from = s.record, s.at, s.position
		s.parser = nil
		s.reset(b.data, s.at, s.position, false)
	}
	for more {
		more = s.next()
	}
	end := s.at
	f.position = s.position
	if end > 0 {
		f.wait = wait{}
	}
	f.wait.parsed = len(b.data) - end
	if len(b.data) > longSize {
		*s = splitter{options: f.options} // It would keep the buffer alive.
	}
	return end
}

// maxNoise is how much of a line is held if it does not even start like JSON.
const maxNoise = 32 << 20

func (f *framer) limitFor(pending []byte) int {
	if c := byteAt(pending, 0); f.options.Mode == Lines || isOpener(c) || isDigit(c) || c == '"' || c == '-' {
		return f.options.MaxRecord
	}
	return min(maxNoise, f.options.MaxRecord)
}

// refuse reports the record in b as too long, without waiting for its end.
func (f *framer) refuse(b *Batch) {
	b.head = Record{Line: b.from.line, Fault: tooLong(f.limit)}
	for _, part := range f.buffers.parts {
		f.pass(part)
	}
	f.pass(b.data)
	f.buffers.parts, f.buffers.held = nil, 0
	b.data, b.from = nil, f.position
	f.pending, f.skipped = nil, 1
}

// skipLine drops what b holds of a refused line. A line that goes on and on
// ends the source, or an endless one would be read for ever.
func (f *framer) skipLine(b *Batch) error {
	end := endOfLine(b.data, 0)
	f.skipped += end
	if end < len(b.data) {
		f.skipped = 0
		f.line++
		b.from = f.position
		end++
	}
	b.data = b.data[:copy(b.data, b.data[end:])]
	if f.skipped > DefaultMaxRecord {
		return endlessLine(f.line)
	}
	return nil
}

func endlessLine(line int) error { return fmt.Errorf("line %d does not end", line) }
