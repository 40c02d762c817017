package value

import (
	"encoding/binary"
	"math/bits"
)

// These functions find their way through JSON text that has been checked.

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// A square bracket differs from its brace in one bit.
func isOpener(c byte) bool { return c|0x20 == '{' }
func isCloser(c byte) bool { return c|0x20 == '}' }

func isDigit(c byte) bool { return c-'0' <= 9 }

func wordAt(text string, i int) uint64 { return binary.LittleEndian.Uint64(bytesOf(text[i : i+8])) }

func skipSpace(text string, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

// nextSpecial returns the position, from i on, of the first byte that is not
// printable ASCII or is a quote or a backslash, or len(text).
func nextSpecial(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := wordAt(text, i)
		// Flipping one bit makes the quote the byte that follows the control characters.
		low, backslash := (word^(ones*0x02))-ones*0x21, (word^(ones*'\\'))-ones
		if found := (low | backslash | (word + ones) | word) & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(text) && text[i]-' ' < 0x7f-' ' && text[i] != '"' && text[i] != '\\' {
		i++
	}
	return i
}

// endOfWord returns the position after the number, true, false or null at text[i].
func endOfWord(text string, i int) int {
	for i < len(text) && text[i] > ' ' && text[i] != ',' && !isCloser(text[i]) {
		i++
	}
	return i
}
