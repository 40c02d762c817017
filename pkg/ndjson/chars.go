package ndjson

import "bytes"

// recordSeparator starts each text of a sequence (RFC 7464).
const recordSeparator = 0x1e

const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'

var newline = []byte{'\n'}

func isSpace(c byte) bool  { return c <= ' ' && spaces>>(c%64)&1 != 0 }
func isDigit(c byte) bool  { return c-'0' <= 9 }
func isOpener(c byte) bool { return c|0x20 == '{' }
func isCloser(c byte) bool { return c|0x20 == '}' }

// closerOf returns '}' for '{' and ']' for '['.
func closerOf(opener byte) byte { return opener + 2 }

// byteAt returns data[i], or 0 outside data.
func byteAt(data []byte, i int) byte {
	if uint(i) < uint(len(data)) {
		return data[i]
	}
	return 0
}

func skipSpace(data []byte, i int) int {
	for isSpace(byteAt(data, i)) {
		i++
	}
	return i
}

func trimSpaceRight(data []byte) []byte {
	for len(data) > 0 && isSpace(data[len(data)-1]) {
		data = data[:len(data)-1]
	}
	return data
}

// endOfLine returns the first newline at or after from, or len(data).
func endOfLine(data []byte, from int) int {
	if n := bytes.IndexByte(data[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(data)
}

// startsRecord reports whether text starts as an agent's record does.
func startsRecord(text []byte) bool { return len(text) > 1 && text[0] == '{' && text[1] == '"' }
