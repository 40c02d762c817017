package ndjson

import (
	"encoding/binary"
	"math/bits"
)

// isBoundary reports whether the line that starts at data[i] starts with a
// bracket that cannot belong to what came before. No valid JSON value spans a
// boundary, so input can be cut there without being parsed.
func isBoundary(data []byte, i int) bool {
	if !isOpener(byteAt(data, i)) {
		return false
	}
	before := trimSpaceRight(data[:i])
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	return last != ',' && last != ':' && last != '['
}

// lastBoundary returns the last boundary at or after from, or 0.
func lastBoundary(data []byte, from int) int {
	from = max(from, 1)
	end := len(data)
	for end-from >= blockSize {
		start := end - min((end-from)&^(blockSize-1), windowSize)
		var afterNewline, openers bitmap
		markBytes(data[start-1:end-1], '\n', 0, afterNewline[:])
		markBytes(data[start:end], '{', 0x20, openers[:])
		for ; end > start; end -= blockSize {
			block := end - blockSize
			at := (block - start) / 8
			found := binary.LittleEndian.Uint64(afterNewline[at:]) & binary.LittleEndian.Uint64(openers[at:])
			for found != 0 {
				last := bits.Len64(found) - 1
				if isBoundary(data, block+last) {
					return block + last
				}
				found &^= 1 << last
			}
		}
	}
	for i := end - 1; i >= from; i-- {
		if data[i-1] == '\n' && isBoundary(data, i) {
			return i
		}
	}
	return 0
}
