package ndjson

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf16"
	"unicode/utf8"
	"unsafe"
)

// Unquote appends the text that stands between a JSON string's quotes to dst,
// with its escapes decoded. Invalid UTF-8 and lone surrogates become U+FFFD.
// If an escape is malformed, it appends the text as it is and reports false.
func Unquote(dst, quoted []byte) (_ []byte, ok bool) {
	dst = slices.Grow(dst, len(quoted))
	text, ok := unescape(dst[len(dst):], quoted)
	if !ok {
		text = append(text[:0], quoted...)
	}
	if utf8.Valid(text) {
		return dst[:len(dst)+len(text)], ok
	}
	for _, r := range string(text) {
		dst = utf8.AppendRune(dst, r)
	}
	return dst, ok
}

// Text returns what [Unquote] would append.
func Text(quoted []byte) string {
	if isLiteral(quoted) {
		return string(quoted)
	}
	// The text is decoded into the string's own memory, which saves a copy.
	text, _ := Unquote(make([]byte, 0, len(quoted)), quoted)
	return unsafe.String(unsafe.SliceData(text), len(text))
}

// isLiteral reports whether the quoted text is its own decoding.
func isLiteral(quoted []byte) bool {
	// Ids and names are short and ASCII, which one pass shows.
	if n := len(quoted); 8 <= n && n <= 64 {
		var odd uint64
		for i := 0; i < n; i += 8 {
			word := binary.LittleEndian.Uint64(quoted[min(i, n-8):])
			odd |= word | ((word ^ lowBits*'\\') - lowBits)
		}
		if odd&highBits == 0 {
			return true
		}
	}
	return bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted)
}

var unescaped = [256]byte{'"': '"', '\\': '\\', '/': '/', 'b': '\b', 'f': '\f', 'n': '\n', 'r': '\r', 't': '\t'}

// unescapePortable is the twin of sonic's unescape.
func unescapePortable(room, quoted []byte) ([]byte, bool) {
	for {
		backslash := bytes.IndexByte(quoted, '\\')
		if backslash < 0 {
			return append(room, quoted...), true
		}
		room = append(room, quoted[:backslash]...)
		quoted = quoted[backslash:]
		if c := unescaped[byteAt(quoted, 1)]; c != 0 {
			room, quoted = append(room, c), quoted[2:]
			continue
		}
		r, ok := cutCodeUnit(&quoted)
		if !ok {
			return room, false
		}
		if utf16.IsSurrogate(r) {
			rest := quoted
			low, _ := cutCodeUnit(&rest)
			r = utf16.DecodeRune(r, low)
			if r != utf8.RuneError {
				quoted = rest
			}
		}
		room = utf8.AppendRune(room, r)
	}
}

// cutCodeUnit takes an escape such as \u00e9 off the front of text.
func cutCodeUnit(text *[]byte) (r rune, ok bool) {
	digits, ok := bytes.CutPrefix(*text, []byte(`\u`))
	if !ok || len(digits) < 4 {
		return 0, false
	}
	for _, c := range digits[:4] {
		if hexDigits[c] == 0 {
			return 0, false
		}
		r = r<<4 | rune(hexDigits[c]-1)
	}
	*text = digits[4:]
	return r, true
}
