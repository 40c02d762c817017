package ndjson

import "sync"

// buffers make room for long records, so that memory follows the records in
// hand, and not the longest there has been or how many of them.
type buffers struct {
	limit int // the longest record
	large sync.Pool
}

// grow returns text in a buffer that has room for so many more bytes.
func (b *buffers) grow(text []byte, room int) []byte {
	if len(text) > readSize {
		if spare, ok := b.large.Get().(*[]byte); ok && cap(*spare) >= len(text)+room {
			return append((*spare)[:0], text...)
		}
	}
	// Steps of four that end at the limit leave the least behind: room that is
	// never filled takes no memory.
	size := max(b.limit, len(text))
	for size/4 > len(text) && size > readSize/2 {
		size /= 4
	}
	return append(make([]byte, 0, size+room), text...)
}

// takeIfLarge takes back a buffer that a batch should not keep, and reports whether it did.
func (b *buffers) takeIfLarge(buffer []byte) bool {
	if cap(buffer) <= 16*readSize {
		return false
	}
	b.large.Put(&buffer)
	return true
}
