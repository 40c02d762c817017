package ndjson

import (
	"encoding/binary"
	"math/bits"
)

// progress says how far into a member plainMembers came.
type progress uint8

const (
	atKey       progress = iota // the member has no node yet
	atValue                     // the last node has its key
	afterValue                  // the last node is whole
	afterObject                 // and was its last
)

// plainMembers reads on from the key at data[i] while it finds what logs are
// mostly made of: a short key without escapes, and then a string, a small whole
// number or null. It never fails, but leaves anything else to its caller.
//
// Most of the time that streamq takes is spent here. The loop makes no call, so
// that its variables stay in registers, and sees each member through an array,
// so that few bounds are checked.
func (p *parser) plainMembers(i, object int) (int, progress) {
	// reach is one word of a bitmap, and the few bytes that are read after it.
	const reach = blockSize + 16
	for {
		offset, at := uint(i+1-p.base), len(p.nodes)
		if offset >= windowSize || i+reach > len(p.data) || at >= cap(p.nodes) {
			return i, atKey
		}
		// text starts at the key's first quote, and specials after it.
		specials := binary.LittleEndian.Uint64(p.specials[offset/8:]) >> (offset % 8)
		text := (*[reach]byte)(p.data[i : i+reach])
		if specials == 0 || text[0] != '"' {
			return i, atKey
		}
		length := bits.TrailingZeros64(specials)
		if string(text[length+1:length+3]) != `":` {
			return i, atKey
		}
		start := length + 3
		if text[start] == ' ' {
			start++
		}
		p.nodes = p.nodes[:at+1]
		n := &p.nodes[at]
		n.keyStart, n.keyLength, n.start = int32(i+1), int32(length), int32(i+start)
		n.next, n.children = 0, none
		p.keys.add(slotOf(object, length, text[1], text[length]), n, at)

		var end int
		switch c := text[start]; {
		case c == '"':
			specials &= specials - 1 // the key's last quote
			specials &= specials - 1 // the value's first
			if specials == 0 {
				return i + start, atValue
			}
			end = bits.TrailingZeros64(specials) + 2
			if text[end-1] != '"' {
				return i + start, atValue
			}
			n.kind = String
		case isDigit(c):
			digits := leadingDigits(binary.LittleEndian.Uint64(text[start:]))
			end = start + digits
			if c == '0' && digits > 1 || !endsWord[text[end]] {
				return i + start, atValue
			}
			n.kind = Number
		case string(text[start:start+4]) == "null" && endsWord[text[start+4]]:
			end = start + 4
			n.kind = Null
		default:
			return i + start, atValue
		}
		i += end
		n.end = int32(i)
		if text[end] == '}' {
			return i + 1, afterObject
		}
		if text[end] != ',' {
			return i, afterValue
		}
		n.next = int32(at + 1)
		i++
	}
}

// leadingDigits returns how many of the bytes of word are digits, from its lowest.
func leadingDigits(word uint64) int {
	return bits.TrailingZeros64(bytesBelow(word^(lowBits*'0'), 10)^highBits) / 8
}
