package ndjson

import "sync"

const (
	// readRoom holds the text of any read: two bytes of UTF-16 make at most three of UTF-8.
	readRoom = readSize*3/2 + 3
	// longSize is the largest buffer that a batch keeps. A record that needs more
	// is read in parts of this size and joined once it is whole, which takes twice
	// its length at most. A buffer that grew in steps would take up to five times.
	longSize = 16 * readSize
)

// buffers make room for long records, so that memory follows the records in
// hand, and not the longest there has been or how many of them.
type buffers struct {
	long sync.Pool
	// parts are the start of a long record, and held is their length.
	parts [][]byte
	held  int
}

// makeRoom returns a buffer that has room for a read. Either it starts with
// text, or it is empty and text has become one of the parts.
func (b *buffers) makeRoom(text []byte) []byte {
	if cap(text)-len(text) >= readRoom {
		return text
	}
	if len(text) > readSize && b.held == 0 {
		if spare, ok := b.long.Get().(*[]byte); ok && cap(*spare) >= len(text)+readRoom {
			return append((*spare)[:0], text...)
		}
	}
	if len(text)+readRoom <= longSize {
		size := min(max(4*len(text), readSize/4)+readRoom, longSize)
		return append(make([]byte, 0, size), text...)
	}
	b.parts = append(b.parts, text)
	b.held += len(text)
	return make([]byte, 0, longSize)
}

// join returns the parts and then text in one buffer.
func (b *buffers) join(text []byte) []byte {
	if b.held == 0 {
		return text
	}
	// The room to spare lets the buffer serve the next record of about this length.
	whole := make([]byte, 0, b.held+len(text)+longSize/2)
	for _, part := range b.parts {
		whole = append(whole, part...)
	}
	b.parts, b.held = nil, 0
	return append(whole, text...)
}

// takeIfLong takes back a buffer that a batch should not keep, and reports whether it did.
func (b *buffers) takeIfLong(buffer []byte) bool {
	if cap(buffer) <= longSize {
		return false
	}
	b.long.Put(&buffer)
	return true
}
