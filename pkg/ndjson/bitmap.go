package ndjson

import (
	"encoding/binary"
	"math/bits"
)

// Text is searched in blocks of 64 bytes, each of which becomes a word with a
// bit for every byte. This file is the portable twin of bitmap_amd64.s.
const (
	blockSize = 64
	// windowSize is how much text has its bitmaps made at once. The text is then
	// still in the fastest cache when it is parsed.
	windowSize = 64 * blockSize
)

// A bitmap has a bit for each byte of a window. It ends in a word of zeros, so
// that a word can be loaded from any of its bytes.
type bitmap [windowSize/8 + 8]byte

const (
	lowBits  = 0x0101010101010101
	highBits = 0x8080808080808080
	evenBits = 0x5555555555555555
)

// isPlainEscape holds the characters that a backslash may escape without a
// closer look. The vector code has no room for 'b' in its table.
var isPlainEscape = [256]bool{'"': true, '\\': true, '/': true, 'f': true, 'n': true, 'r': true, 't': true}

// markStringsPortable writes two words for each whole block of text.
//
// In specials it marks quotes, backslashes and control characters. In stops it
// marks where a reader of a string must stop: quotes that are not escaped,
// control characters, and escaped characters that are not plain.
//
// carry is 1 if the first byte is escaped, and the result says the same of the
// byte after the last block.
func markStringsPortable(text []byte, carry uint64, specials, stops []byte) uint64 {
	for at := 0; at+blockSize <= len(text); at += blockSize {
		block := (*[blockSize]byte)(text[at:])
		var special, backslashes uint64
		for i := 0; i < blockSize; i += 8 {
			word := binary.LittleEndian.Uint64(block[i:])
			// Flipping one bit makes the quote the next value after the control characters.
			quoteOrControl := bytesBelow(word^(lowBits*2), ' '+1)
			backslash := bytesBelow(word^(lowBits*'\\'), 1)
			special = special>>8 | gather(quoteOrControl|backslash)
			backslashes = backslashes>>8 | gather(backslash)
		}
		var escaped uint64
		escaped, carry = escapedBy(backslashes, carry)
		stop := special &^ backslashes &^ escaped
		for ; escaped != 0; escaped &= escaped - 1 {
			if !isPlainEscape[block[bits.TrailingZeros64(escaped)%blockSize]] {
				stop |= escaped & -escaped
			}
		}
		binary.LittleEndian.PutUint64(specials[at/8:], special)
		binary.LittleEndian.PutUint64(stops[at/8:], stop)
	}
	return carry
}

// markBytesPortable writes a word for each whole block of text, which marks
// the bytes that equal want once the bits of ignore are set in them.
func markBytesPortable(text []byte, want, ignore byte, marks []byte) {
	for at := 0; at+blockSize <= len(text); at += blockSize {
		block := (*[blockSize]byte)(text[at:])
		var found uint64
		for i := 0; i < blockSize; i += 8 {
			word := binary.LittleEndian.Uint64(block[i:]) | lowBits*uint64(ignore)
			found = found>>8 | gather(bytesBelow(word^(lowBits*uint64(want)), 1))
		}
		binary.LittleEndian.PutUint64(marks[at/8:], found)
	}
}

// bytesBelow sets the high bit of each byte of word that is less than n, which
// is at most 128.
func bytesBelow(word, n uint64) uint64 {
	return ^((word | highBits) - lowBits*n | word) & highBits
}

// gather packs the high bits of eight bytes into the top byte.
func gather(highs uint64) uint64 {
	return highs * 0x0002040810204081 &^ (1<<56 - 1)
}

// escapedBy marks the bytes of a block that a backslash escapes: every second
// one from the start of a run of backslashes. As in simdjson, an addition runs
// through the runs that start on an odd bit, which tells them from the others.
func escapedBy(backslashes, carry uint64) (escaped, carryOut uint64) {
	backslashes &^= carry
	follows := backslashes<<1 | carry
	oddStarts := backslashes &^ follows &^ evenBits
	evenRuns, carryOut := bits.Add64(backslashes, oddStarts, 0)
	return (evenRuns<<1 ^ evenBits) & follows, carryOut
}
