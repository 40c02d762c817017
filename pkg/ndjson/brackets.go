package ndjson

import (
	"encoding/binary"
	"math/bits"
)

// brackets follows the nesting of a value that arrives in pieces. It checks
// nothing; it only tells when parsing the value again can succeed.
type brackets struct {
	depth    int
	inString uint64 // all ones or all zeros
	carry    uint64 // 1 if the next byte is escaped
}

// feed reads on, and reports whether the outermost bracket has closed.
func (b *brackets) feed(data []byte) bool {
	for len(data) >= blockSize {
		n := min(len(data)&^(blockSize-1), windowSize)
		if b.feedBlocks(data[:n]) {
			return true
		}
		data = data[n:]
	}
	// The bytes that are left go at the end of a block, so that the carry comes
	// out right. A backslash in front of them stands for the carry that came in.
	var last [blockSize]byte
	start := blockSize - len(data)
	copy(last[start:], data)
	if b.carry == 1 {
		last[start-1], b.carry = '\\', 0
	}
	return b.feedBlocks(last[:])
}

func (b *brackets) feedBlocks(text []byte) bool {
	var quotes, backslashes, openers, closers bitmap
	markBytes(text, '"', 0, quotes[:])
	markBytes(text, '\\', 0, backslashes[:])
	markBytes(text, '{', 0x20, openers[:])
	markBytes(text, '}', 0x20, closers[:])
	order := binary.LittleEndian
	for i := 0; i < len(text)/8; i += 8 {
		var escaped uint64
		escaped, b.carry = escapedBy(order.Uint64(backslashes[i:]), b.carry)
		inString := runningParity(order.Uint64(quotes[i:])&^escaped) ^ b.inString
		b.inString = -(inString >> 63)
		if b.nest(order.Uint64(openers[i:])&^inString, order.Uint64(closers[i:])&^inString) {
			return true
		}
	}
	return false
}

// nest follows the brackets of one block, and reports whether the outermost has closed.
func (b *brackets) nest(openers, closers uint64) bool {
	for ; closers != 0; closers &= closers - 1 {
		earlier := openers & (closers ^ (closers - 1))
		openers &^= earlier
		b.depth += bits.OnesCount64(earlier) - 1
		if b.depth <= 0 {
			return true
		}
	}
	b.depth += bits.OnesCount64(openers)
	return false
}

// runningParity sets each bit that has an odd number of bits set at or below it.
func runningParity(word uint64) uint64 {
	word ^= word << 1
	word ^= word << 2
	word ^= word << 4
	word ^= word << 8
	word ^= word << 16
	return word ^ word<<32
}
