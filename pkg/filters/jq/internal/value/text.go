package value

import (
	"encoding/binary"
	"math/bits"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

const (
	ones  = 0x0101010101010101
	highs = 0x8080808080808080
)

// shortEscapes maps a byte to the letter that jq writes for it after a backslash.
var shortEscapes = [256]byte{'"': '"', '\\': '\\', '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't'}

// nextSpecial returns the position, from i on, of the first byte that is not
// printable ASCII or is a quote or a backslash, or len(text).
func nextSpecial(text []byte, i int) int {
	for ; i+8 <= len(text); i += 8 {
		word := binary.LittleEndian.Uint64(text[i:])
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

// hasControl reports whether text holds a byte that JSON wants escaped.
func hasControl(text []byte) bool {
	var found uint64
	for ; len(text) >= 8; text = text[8:] {
		word := binary.LittleEndian.Uint64(text)
		found |= (word - ones*' ') &^ word
	}
	for _, c := range text {
		if c < ' ' {
			return true
		}
	}
	return found&highs != 0
}

// appendQuoted appends s as a JSON string, with only ASCII in it if asked.
func appendQuoted(dst []byte, s string, ascii bool) []byte {
	text := unsafe.Slice(unsafe.StringData(s), len(s))
	dst = append(dst, '"')
	from := 0
	for i := nextSpecial(text, 0); i < len(text); i = nextSpecial(text, i) {
		r, size := utf8.DecodeRune(text[i:])
		if size > 1 && !ascii {
			i += size
			continue
		}
		dst = append(dst, text[from:i]...)
		switch letter := shortEscapes[text[i]]; {
		case letter != 0:
			dst = append(dst, '\\', letter)
		case r > 0xffff:
			high, low := utf16.EncodeRune(r)
			dst = appendEscape(appendEscape(dst, high), low)
		case r == utf8.RuneError && !ascii:
			dst = utf8.AppendRune(dst, r)
		default:
			dst = appendEscape(dst, r)
		}
		i += size
		from = i
	}
	return append(append(dst, text[from:]...), '"')
}

func appendEscape(dst []byte, r rune) []byte {
	const hex = "0123456789abcdef"
	return append(dst, '\\', 'u', hex[r>>12], hex[r>>8&15], hex[r>>4&15], hex[r&15])
}

var replacement = []byte(string(utf8.RuneError))

// ValidText returns s with U+FFFD for what is not UTF-8: as in jq, one for a
// character that is cut short or out of range, and one for each stray byte.
func ValidText(s string) string {
	if utf8.ValidString(s) {
		return s
	}
	valid := make([]byte, 0, len(s))
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		if lead := s[0]; size == 1 && lead >= 0xc2 && lead <= 0xf4 {
			for size < min(bits.LeadingZeros8(^lead), len(s)) && !utf8.RuneStart(s[size]) {
				size++
			}
		}
		valid, s = utf8.AppendRune(valid, r), s[size:]
	}
	return view(valid)
}

// view returns text as a string that is only good while text stays unchanged.
func view(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }
