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
	tables  []table
	scratch []byte
	// fitting is how many nodes a record had that the next may be refitted to, or 0.
	fitting int
	// changes[:changed] are those of the last refit.
	changes [maxChanges]change
	changed int
}

// A node locates a value in the index's data. The record itself is node 0, so
// 0 can also end a list.
type node struct {
	keyStart, keyEnd int32 // without the quotes
	start, end       int32
	// Once a container's children are indexed, table is 1 + the position of an
	// object's table, or -1 for an array.
	table, first int32
	next         int32 // the next sibling
	rival        int32 // the sibling before it whose key has the same slot
	escapedKey   bool
}

// A table leads from a key's slot to an object's last member with that slot.
type table [32]int32

func slot[Key string | []byte](key Key) uint {
	if len(key) == 0 {
		return 0
	}
	return (uint(len(key))*5 + uint(key[0]) + uint(key[len(key)-1])*3) % uint(len(table{}))
}

// load checks and indexes the value that data starts with. It returns the
// value's length, or -1 if it is malformed or incomplete.
func (x *index) load(data []byte, outline *Outline) int {
	x.data, x.nodes, x.tables = data, append(x.nodes[:0], node{}), x.tables[:0]
	x.fitting, x.changed = 0, 0
	var end int
	if isOpener(data[0]) {
		end = x.children(0, 0, outline, 1)
	} else {
		end = endOfValue(data, 0)
	}
	x.nodes[0].end = int32(end)
	return end
}

// loadNext is load for a line that follows the one before it in the same buffer.
func (x *index) loadNext(line []byte, outline *Outline) int {
	if len(line) > maxRefit {
		return x.load(line, outline)
	}
	// Looking into a value that was not indexed adds nodes out of order.
	if x.fitting > 0 && x.fitting == len(x.nodes) {
		if end := x.refit(line); end >= 0 {
			return end
		}
	}
	end := x.load(line, outline)
	if end >= 0 && isOpener(line[0]) {
		x.fitting = len(x.nodes)
	}
	return end
}

// children indexes the members or elements of the container at data[i], and
// returns where it ends, or -1. Most of the time that streamq takes is spent here.
func (x *index) children(parent, i int, outline *Outline, depth int) int {
	data := x.data
	closer, keys := data[i]+2, -1 // as '{'+2 is '}', '['+2 is ']'
	if closer == '}' {
		x.tables = append(x.tables, table{})
		keys = len(x.tables)
	}
	x.nodes[parent].table = int32(keys)
	i, c := nextToken(data, i+1)
	if c == closer {
		return i + 1
	}
	if depth > MaxDepth {
		return -1
	}
	for x.nodes[parent].first = int32(len(x.nodes)); ; i, c = nextToken(data, i+1) {
		at := len(x.nodes)
		x.nodes = append(x.nodes, node{})
		n, below := &x.nodes[at], outline
		if keys > 0 {
			if c != '"' {
				return -1
			}
			end := quoteOrBackslash(data, i+1)
			key := data[i+1 : end]
			if end == len(data) || data[end] != '"' {
				if key, end = escapedKey(data, i); end < 0 {
					return -1
				}
				n.escapedKey = true
			}
			last := &x.tables[keys-1][slot(key)]
			n.keyStart, n.keyEnd, n.rival, *last = int32(i+1), int32(end), *last, int32(at)
			if i, c = nextToken(data, end+1); c != ':' {
				return -1
			}
			if i, c = nextToken(data, i+1); isOpener(c) {
				below = outline.child(key)
			}
		}
		n.start = int32(i)
		switch {
		case c == '"':
			i = endOfString(data, i)
		case below != nil && isOpener(c):
			i = x.children(at, i, below, depth+1)
			n = &x.nodes[at]
		default:
			i = endOfValue(data, i)
		}
		if i < 0 {
			return -1
		}
		n.end = int32(i)
		if i, c = nextToken(data, i); c == closer {
			return i + 1
		} else if c != ',' {
			return -1
		}
		n.next = int32(len(x.nodes))
	}
}

// escapedKey decodes the key at data[i], and returns where its last quote is, or -1.
func escapedKey(data []byte, i int) (key []byte, end int) {
	if end = endOfString(data, i) - 1; end < 0 {
		return nil, -1
	}
	key, _ = Unquote(nil, data[i+1:end])
	return key, end
}

// nextToken returns the first byte from i on that is not white space, or 0.
func nextToken(data []byte, i int) (int, byte) {
	for ; uint(i) < uint(len(data)); i++ {
		if c := data[i]; c > ' ' || spaces>>c&1 == 0 {
			return i, c
		}
	}
	return i, 0
}

// endOfValue returns where the value at data[i] ends, or -1. The commonest
// small values are not worth the fixed cost of a call into sonic.
func endOfValue(data []byte, i int) int {
	rest := data[i:]
	if len(rest) == 0 {
		return -1
	}
	switch c := rest[0]; {
	case c == '"':
		return endOfString(data, i)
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
	return skipFrom(data, i)
}

// endOfString is endOfValue for a string. One search finds the end of most.
func endOfString(data []byte, i int) int {
	quote := bytes.IndexByte(data[i+1:], '"') + i + 1
	switch {
	case quote == i:
		return -1
	case data[quote-1] != '\\':
		return quote + 1
	case data[quote-2] != '\\':
		// What follows an escaped quote ends as a string that starts there does.
		return skipFrom(data, quote)
	default:
		return skipFrom(data, i)
	}
}

func skipFrom(data []byte, i int) int {
	if n := skip(data[i:]); n >= 0 {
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

const spaces uint64 = 1<<' ' | 1<<'\n' | 1<<'\r' | 1<<'\t'

func isSpace(c byte) bool  { return c <= ' ' && spaces>>c&1 != 0 }
func isDigit(c byte) bool  { return c-'0' <= 9 }
func isOpener(c byte) bool { return c|0x20 == '{' }
