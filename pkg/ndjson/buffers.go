package ndjson

import (
	"runtime"
	"unsafe"
)

const (
	// readRoom holds the text of any read: two bytes of UTF-16 make at most three of UTF-8.
	readRoom = readSize*3/2 + 3
	// longSize is the largest buffer that a batch keeps for its next use.
	longSize = 4 << 20
	// partSize is as far as a buffer grows. A record that needs more is read in
	// parts and joined once it is whole, which takes twice its length. Growing on
	// in steps would take up to five times as much address space.
	partSize = 16 * longSize
)

// buffers make room for long records, so that memory follows the records in
// hand, and not the longest there has been or how many of them.
type buffers struct {
	spares spares
	// parts are the start of a long record, and held is their length.
	parts [][]byte
	held  int
}

// makeRoom returns a buffer that has room for a read. Either it starts with
// text, or it is empty and text has become one of the parts.
func (b *buffers) makeRoom(text []byte) []byte {
	need := len(text) + readRoom
	if need <= cap(text) {
		return text
	}
	if len(text) > readSize && b.held == 0 {
		if spare := b.spares.take(need); spare != nil {
			return append(spare, text...)
		}
	}
	if need > partSize || b.held > 0 {
		b.parts = append(b.parts, text)
		b.held += len(text)
		return allocate[byte](partSize / 4)
	}
	// Each size is a quarter of the next, so that little is copied.
	size := partSize
	for size/4 >= need {
		size /= 4
	}
	return append(allocate[byte](size), text...)
}

// join puts the parts in front of text, in one buffer.
func (b *buffers) join(text *[]byte) {
	if b.held == 0 {
		return
	}
	whole := allocate[byte](b.held + len(*text) + readRoom)
	for _, part := range b.parts {
		whole = append(whole, part...)
	}
	whole = append(whole, *text...)
	*text, b.parts, b.held = whole, nil, 0
	collect()
}

// collect frees what text longer than a part has left behind. The collector
// has just counted that as in use, and by itself would first let the heap grow
// to several times its size.
func collect() { runtime.GC() }

// allocate returns an empty slice with the given capacity.
func allocate[T byte | node](capacity int) []T {
	room := make([]T, capacity)
	if size := capacity * int(unsafe.Sizeof(room[0])); size > longSize {
		askForHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&room[0])), size))
	}
	return room[:0]
}
