package value

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// keptEscapes are the letters after a backslash that jq writes back as they are.
var keptEscapes = [256]bool{'"': true, '\\': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

// reformat appends text without decoding it. Stretches that are already spelled
// as jq would spell them, which for compact output is usually all of the text,
// are copied whole. It reports false if an object may repeat a key.
func (e *Encoder) reformat(dst, text []byte, depth int) ([]byte, bool) {
	e.keys.reset()
	if e.Pretty {
		dst = slices.Grow(dst, len(text)+len(text)/2)
	}
	from := 0 // the start of what is yet to be copied
	for i := 0; i < len(text); {
		switch c := text[i]; c {
		case '"':
			end, canonical := endOfString(text, i+1)
			spelled := text[i:end]
			if !canonical {
				dst = append(dst, text[from:i]...)
				start := len(dst)
				dst = e.respell(dst, text[i+1:end-1])
				spelled, from = dst[start:], end
			}
			if i = end; i < len(text) && (text[i] == ':' || text[i] <= ' ' && isBeforeColon(text[i:])) {
				e.keys.add(spelled)
			}
		case ':':
			if i++; e.Pretty {
				dst, from = append(append(dst, text[from:i]...), ' '), i
			}
		case ',':
			if i++; e.Pretty {
				dst, from = e.newline(append(dst, text[from:i]...), depth), i
			}
		case '{', '[':
			i++
			if next := skipSpace(text, i); text[next] == c+2 { // '{'+2 is '}', '['+2 is ']'
				dst, from, i = append(dst, text[from:i]...), next, next+1
				continue
			}
			e.keys.open()
			if depth++; e.Pretty {
				dst, from = e.newline(append(dst, text[from:i]...), depth), i
			}
		case '}', ']':
			if !e.keys.close() {
				return nil, false
			}
			if depth--; e.Pretty {
				dst, from = e.newline(append(dst, text[from:i]...), depth), i
			}
			i++
		case ' ', '\n', '\r', '\t':
			dst = append(dst, text[from:i]...)
			i = skipSpace(text, i)
			from = i
		case 't', 'n':
			i += len("true")
		case 'f':
			i += len("false")
		default:
			end, canonical := endOfNumber(text, i)
			if !canonical {
				dst, from = appendLiteral(append(dst, text[from:i]...), text[i:end]), end
			}
			i = end
		}
	}
	return append(dst, text[from:]...), true
}

func (e *Encoder) respell(dst, quoted []byte) []byte {
	text, ok := e.decoder.Peek(quoted)
	e.Malformed = e.Malformed || !ok
	return appendQuoted(dst, text, false)
}

// endOfString returns the position after the quote that closes the string at
// text[i], and whether jq would write the string just so.
func endOfString(text []byte, i int) (end int, canonical bool) {
	canonical = true
	for {
		switch i = nextSpecial(text, i); {
		case i >= len(text):
			return len(text), false
		case text[i] == '"':
			return i + 1, canonical
		case text[i] == '\\':
			canonical = canonical && keptEscapes[text[i+1]]
			i += 2
		default:
			_, size := utf8.DecodeRune(text[i:])
			canonical = canonical && size > 1
			i += size
		}
	}
}

// endOfNumber is like endOfString. It errs on the side of false.
func endOfNumber(text []byte, i int) (end int, canonical bool) {
	canonical = true
	for i++; i < len(text); i++ {
		switch c := text[i]; {
		case c-'0' <= 9:
		case c == '.':
			canonical = !bytes.HasPrefix(text[i:], []byte(".000000"))
		case c|0x20 == 'e' || c == '+' || c == '-':
			canonical = false
		default:
			return i, canonical
		}
	}
	return i, canonical
}

func skipSpace(text []byte, i int) int {
	for i < len(text) && text[i] <= ' ' {
		i++
	}
	return i
}

func isBeforeColon(text []byte) bool {
	i := skipSpace(text, 0)
	return i < len(text) && text[i] == ':'
}

// A keyLog holds a hash of each key of the containers that are open.
type keyLog struct {
	hashes []uint64
	starts []int
}

func (k *keyLog) reset() { k.hashes, k.starts = k.hashes[:0], k.starts[:0] }
func (k *keyLog) open()  { k.starts = append(k.starts, len(k.hashes)) }

func (k *keyLog) add(key []byte) {
	const multiplier = 0x9e3779b97f4a7c15
	hash := uint64(len(key))
	if len(key) < 8 {
		for _, c := range key {
			hash = hash<<8 | uint64(c)
		}
	} else {
		for i := 0; i+8 < len(key); i += 8 {
			hash = (hash ^ binary.LittleEndian.Uint64(key[i:])) * multiplier
			hash ^= hash >> 32
		}
		hash ^= binary.LittleEndian.Uint64(key[len(key)-8:])
	}
	k.hashes = append(k.hashes, hash*multiplier)
}

// close reports whether the keys of the innermost container surely all differ.
func (k *keyLog) close() bool {
	start := k.starts[len(k.starts)-1]
	hashes := k.hashes[start:]
	k.hashes, k.starts = k.hashes[:start], k.starts[:len(k.starts)-1]
	var seen [4]uint64 // a bit for each value of a hash's top byte
	if len(hashes) > 64 {
		slices.Sort(hashes)
		return len(slices.Compact(hashes)) == len(hashes)
	}
	for i, hash := range hashes {
		word, bit := &seen[hash>>62], uint64(1)<<(hash>>56&63)
		if *word&bit != 0 && slices.Contains(hashes[:i], hash) {
			return false
		}
		*word |= bit
	}
	return true
}
