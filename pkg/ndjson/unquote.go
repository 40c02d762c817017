package ndjson

import (
	"bytes"
	"encoding/binary"
	"slices"
	"unicode/utf8"
)

// Unquote appends the text that stands between a JSON string's quotes to dst,
// with its escapes decoded. Invalid UTF-8 and lone surrogates become U+FFFD.
// If an escape is malformed, it appends the text as it is and reports false.
func Unquote(dst, quoted []byte) (_ []byte, ok bool) {
	dst = slices.Grow(dst, len(quoted))
	text, ok := unescape(dst[len(dst):], quoted)
	if !ok {
		text = quoted
	}
	if !utf8.Valid(text) {
		text = []byte(string(bytes.Runes(text)))
	}
	return append(dst, text...), ok
}

// isLiteral reports whether the quoted text is its own decoding.
func isLiteral(quoted []byte) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	// Ids and names are short and ASCII, which one pass shows.
	if n := len(quoted); 8 <= n && n <= 64 {
		var odd uint64
		for i := 0; i < n; i += 8 {
			word := binary.LittleEndian.Uint64(quoted[min(i, n-8):])
			odd |= word | ((word ^ ones*'\\') - ones)
		}
		if odd&highs == 0 {
			return true
		}
	}
	return bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted)
}
