package ndjson

import (
	"bytes"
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
	return bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted)
}
