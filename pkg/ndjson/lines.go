package ndjson

import (
	"encoding/binary"
	"math/bits"
)

// CountLines counts the lines of a string without decoding it, from the text
// between its quotes. A last line counts whether or not it ends in \n.
func CountLines(quoted []byte) (lines int) {
	if len(quoted) == 0 {
		return 0
	}
	// The last byte is left out, as it ends a line either way.
	quoted = quoted[:len(quoted)-1]
	var carry uint64
	for len(quoted) >= blockSize {
		n := min(len(quoted)&^(blockSize-1), windowSize)
		lines += countNewlines(quoted[:n], &carry)
		quoted = quoted[n:]
	}
	var last [blockSize]byte
	copy(last[:], quoted)
	return lines + countNewlines(last[:], &carry) + 1
}

// countNewlines counts the escapes \n in whole blocks. carry is as for escapedBy.
func countNewlines(text []byte, carry *uint64) (count int) {
	var backslashes, letters bitmap
	markBytes(text, '\\', 0, backslashes[:])
	markBytes(text, 'n', 0, letters[:])
	carried := *carry
	for i := 0; i < len(text)/8; i += 8 {
		var escaped uint64
		escaped, carried = escapedBy(binary.LittleEndian.Uint64(backslashes[i:]), carried)
		count += bits.OnesCount64(escaped & binary.LittleEndian.Uint64(letters[i:]))
	}
	*carry = carried
	return count
}
