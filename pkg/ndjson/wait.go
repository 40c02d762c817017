package ndjson

import "bytes"

// A wait is what is known about a record that was incomplete when it was last
// parsed. Parsing it again after every read would take quadratic time.
type wait struct {
	brackets
	seen, parsed int // bytes followed so far, and at the last parse
	lines        int
	closed       bool
}

// follow takes the bytes that have arrived, and reports whether they may have
// settled the record.
func (w *wait) follow(fresh []byte) bool {
	const (
		// few bytes are parsed about as fast as they are followed.
		few = 512
		// settlingLines is how far a cut line has to be read: to its end, and
		// through the next line, which may still complete it.
		settlingLines = 2
		// growth bounds both how late damage is found that leaves the brackets
		// open, and the work that goes into looking for it.
		growth = 16
	)
	w.seen += len(fresh)
	lines := 0
	if w.lines < settlingLines {
		lines = bytes.Count(fresh, newline)
		w.lines += lines
	}
	if !w.closed && w.feed(fresh) {
		w.closed = true
		return true
	}
	isOpenLine := w.lines == 0 && !w.closed && (w.depth > 0 || w.inString != 0)
	return w.seen < few || lines > 0 || !isOpenLine && w.seen > growth*w.parsed
}
