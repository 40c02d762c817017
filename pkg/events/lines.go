package events

import (
	"encoding/binary"
	"math/bits"
	"strings"
)

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// CountQuotedLines counts the lines of a JSON string without decoding it. It
// tests eight places at a time, since tool output is most of a log.
func CountQuotedLines(quoted []byte) int {
	const ones = 0x0101010101010101
	lines := 0
	for i := 0; i < len(quoted); {
		if i+9 < len(quoted) {
			// A byte of first is zero at a backslash, and second holds the byte after it.
			first := binary.LittleEndian.Uint64(quoted[i:]) ^ ones*'\\'
			second := binary.LittleEndian.Uint64(quoted[i+1:])
			// After an escaped backslash an n is only an n, so that case goes byte by byte.
			if zeroBytes(first|(second^ones*'\\')) == 0 {
				lines += bits.OnesCount64(zeroBytes(first | (second ^ ones*'n')))
				i += 8
				continue
			}
		}
		isEscape := quoted[i] == '\\' && i+1 < len(quoted)
		i++
		if isEscape {
			i++
		}
		if i == len(quoted) || isEscape && quoted[i-1] == 'n' {
			lines++
		}
	}
	return lines
}

// zeroBytes returns a word with the top bit set in each byte that is zero in word.
func zeroBytes(word uint64) uint64 {
	const lows, highs = 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	return ^(word&lows + lows | word) & highs
}
