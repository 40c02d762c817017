package value

import (
	"slices"
	"strconv"
	"unicode/utf8"
)

// keptEscapes are the letters after a backslash that jq writes back as they are.
var keptEscapes = [256]bool{'"': true, '\\': true, 'b': true, 'f': true, 'n': true, 'r': true, 't': true}

// reformat appends a container without decoding it. Stretches that are already
// spelled as jq would spell them, which for compact output is usually all of the
// text, are copied whole. It reports false if an object may repeat a key, or if
// the output gets too deep.
func (e *Encoder) reformat(dst []byte, text string, depth int) ([]byte, bool) {
	e.keys.reset()
	if e.Pretty {
		dst = slices.Grow(dst, len(text)+len(text)/2)
	}
	from := 0 // the start of what is yet to be copied
	for i := 0; i < len(text); {
		switch c := text[i]; c {
		case '"':
			end, canonical := endOfCanonical(text, i+1)
			spelled := text[i:end]
			if !canonical {
				dst = append(dst, text[from:i]...)
				start := len(dst)
				dst = appendQuoted(dst, unquoted(text[i+1:end-1]), false)
				spelled, from = View(dst[start:]), end
			}
			i = end
			if text[skipSpace(text, i)] == ':' {
				e.keys.add(spelled)
			}
		case ':':
			i++
			if e.Pretty {
				dst, from = append(append(dst, text[from:i]...), ' '), i
			}
		case ',':
			i++
			if e.Pretty {
				dst, from = e.newline(append(dst, text[from:i]...), depth), i
			}
		case '{', '[':
			i++
			if next := skipSpace(text, i); isCloser(text[next]) {
				dst, from, i = append(dst, text[from:i]...), next, next+1
				continue
			}
			depth++
			if depth > MaxDepth {
				return nil, false
			}
			e.keys.open()
			if e.Pretty {
				dst, from = e.newline(append(dst, text[from:i]...), depth), i
			}
		case '}', ']':
			if !e.keys.close() {
				return nil, false
			}
			depth--
			if e.Pretty {
				dst, from = e.newline(append(dst, text[from:i]...), depth), i
			}
			i++
		case ' ', '\n', '\r', '\t':
			dst = append(dst, text[from:i]...)
			i = skipSpace(text, i)
			from = i
		case 't':
			i += len("true")
		case 'f':
			i += len("false")
		default:
			end := endOfWord(text, i)
			if word := text[i:end]; word != "null" && !isCanonicalNumber(word) {
				dst, from = appendNumber(append(dst, text[from:i]...), Literal(word)), end
			}
			i = end
		}
	}
	return append(dst, text[from:]...), true
}

// endOfCanonical returns the position after the quote that closes the string
// whose inside starts at text[i], and whether jq would write the string just so.
func endOfCanonical(text string, i int) (end int, canonical bool) {
	canonical = true
	for {
		i = skipOrdinary(text, i)
		if i < len(text) && text[i] != '"' {
			i = nextSpecial(text, i)
		}
		switch {
		case i >= len(text):
			return len(text), canonical
		case text[i] == '"':
			return i + 1, canonical
		case text[i] == '\\':
			canonical = canonical && (keptEscapes[text[i+1]] || isControlEscape(text[i:]))
			i += 2
		default:
			start := i
			for i < len(text) && text[i] >= utf8.RuneSelf {
				i++
			}
			canonical = canonical && i > start && utf8.ValidString(text[start:i])
			i = max(i, start+1)
		}
	}
}

// isControlEscape reports whether text starts with an escape such as \u001b that jq would write too.
func isControlEscape(text string) bool {
	if text[1] != 'u' {
		return false
	}
	code, _ := strconv.ParseUint(text[2:6], 16, 16)
	var room [6]byte
	isControl := code < ' ' && shortEscapes[code] == 0 || code == 0x7f
	return isControl && string(appendEscape(room[:0], rune(code))) == text[:6]
}

// A keyLog holds a hash of each key of the containers that are open.
type keyLog struct {
	hashes []uint64
	starts []int
}

func (k *keyLog) reset() { k.hashes, k.starts = k.hashes[:0], k.starts[:0] }
func (k *keyLog) open()  { k.starts = append(k.starts, len(k.hashes)) }

func (k *keyLog) add(key string) {
	const multiplier = 0x9e3779b97f4a7c15
	hash := uint64(len(key))
	if len(key) < 8 {
		for i := range len(key) {
			hash = hash<<8 | uint64(key[i])
		}
	} else {
		for i := 0; i+8 < len(key); i += 8 {
			hash = (hash ^ wordAt(key, i)) * multiplier
			hash ^= hash >> 32
		}
		hash ^= wordAt(key, len(key)-8)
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
