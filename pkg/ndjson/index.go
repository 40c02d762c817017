package ndjson

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// MaxDepth is how deeply a record may nest: the size of sonic's stack.
const MaxDepth = 4096

// An index says where the values of one record are.
type index struct {
	data    []byte
	nodes   []node
	scratch []byte
}

// A node locates a value in the index's data. The record itself is node 0, so
// 0 can also end a list.
type node struct {
	keyStart, keyEnd int32 // without the quotes
	start, end       int32
	first, next      int32 // first child, next sibling
	escapedKey       bool
	open             bool // the children are indexed
}

// load checks and indexes the value that data starts with. It returns the
// value's length, or -1 if it is malformed or incomplete.
func (x *index) load(data []byte, outline *Outline) int {
	x.data = data
	x.nodes = append(x.nodes[:0], node{})
	var end int
	if isOpener(data[0]) {
		end = x.children(0, 0, outline, 1)
	} else {
		end = endOfValue(data, 0)
	}
	x.nodes[0].end = int32(end)
	return end
}

// children indexes the members or elements of the container at data[i], and
// returns where it ends, or -1.
func (x *index) children(parent, i int, outline *Outline, depth int) int {
	data := x.data
	isObject, closer := data[i] == '{', data[i]+2 // as '{'+2 is '}', '['+2 is ']'
	x.nodes[parent].open = true
	if i = skipSpace(data, i+1); i == len(data) || depth > MaxDepth {
		return -1
	}
	if data[i] == closer {
		return i + 1
	}
	x.nodes[parent].first = int32(len(x.nodes))
	for {
		at := len(x.nodes)
		x.nodes = append(x.nodes, node{})
		n, below := &x.nodes[at], outline
		if isObject {
			if data[i] != '"' {
				return -1
			}
			end := quoteOrBackslash(data, i+1)
			if end == len(data) || data[end] != '"' {
				if end = endOfValue(data, i) - 1; end < 0 {
					return -1
				}
				n.escapedKey = true
			}
			n.keyStart, n.keyEnd = int32(i+1), int32(end)
			if i = skipSpace(data, end+1); i == len(data) || data[i] != ':' {
				return -1
			}
			if i = skipSpace(data, i+1); i == len(data) {
				return -1
			}
			if isOpener(data[i]) {
				below = outline.child(data[n.keyStart:n.keyEnd])
			}
		}
		n.start = int32(i)
		if below != nil && isOpener(data[i]) {
			i = x.children(at, i, below, depth+1)
			n = &x.nodes[at]
		} else {
			i = endOfValue(data, i)
		}
		if i < 0 {
			return -1
		}
		n.end = int32(i)
		if i = skipSpace(data, i); i == len(data) {
			return -1
		}
		if data[i] == closer {
			return i + 1
		}
		if data[i] != ',' {
			return -1
		}
		if i = skipSpace(data, i+1); i == len(data) {
			return -1
		}
		n.next = int32(len(x.nodes))
	}
}

// endOfValue returns where the value at data[i] ends, or -1. The commonest
// small values are not worth the fixed cost of a call into sonic.
func endOfValue(data []byte, i int) int {
	rest := data[i:]
	switch c := rest[0]; {
	case c == '"':
		if n := bytes.IndexByte(rest[1:], '"'); n >= 0 && rest[n] != '\\' {
			return i + n + 2
		}
	case c == 'n' || c == 't':
		if len(rest) >= 4 && (string(rest[:4]) == "null" || string(rest[:4]) == "true") {
			return i + 4
		}
		return -1
	case c == 'f':
		if len(rest) >= 5 && string(rest[:5]) == "false" {
			return i + 5
		}
		return -1
	case isDigit(c):
		n := 1
		for c != '0' && n < len(rest) && isDigit(rest[n]) {
			n++
		}
		if n == len(rest) || rest[n] != '.' && rest[n]|0x20 != 'e' {
			return i + n
		}
	case c != '-' && !isOpener(c):
		return -1
	}
	if n := skip(rest); n >= 0 {
		return i + n
	}
	return -1
}

// quoteOrBackslash returns the position of the first of either from i on, or
// len(data). It tests eight bytes at a time.
func quoteOrBackslash(data []byte, i int) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	for ; i+8 <= len(data); i += 8 {
		word := binary.LittleEndian.Uint64(data[i:])
		quote, backslash := word^(ones*'"'), word^(ones*'\\')
		if found := ((quote - ones) | (backslash - ones)) &^ word & highs; found != 0 {
			return i + bits.TrailingZeros64(found)/8
		}
	}
	for i < len(data) && data[i] != '"' && data[i] != '\\' {
		i++
	}
	return i
}

func skipSpace(data []byte, i int) int {
	for i < len(data) && isSpace(data[i]) {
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

func isSpace(c byte) bool  { return c <= ' ' && (c == ' ' || c == '\n' || c == '\r' || c == '\t') }
func isDigit(c byte) bool  { return c-'0' <= 9 }
func isOpener(c byte) bool { return c|0x20 == '{' }
