package safe

import "strings"

// skip returns the end of the bytes that belong, from one place on.
func skip(text string, from int, belongs func(byte) bool) int {
	for from < len(text) && belongs(text[from]) {
		from++
	}
	return from
}

// skipBack returns the start of the bytes that belong, up to one place.
func skipBack(text string, to int, belongs func(byte) bool) int {
	for to > 0 && belongs(text[to-1]) {
		to--
	}
	return to
}

func oneOf(b byte, set string) bool { return strings.IndexByte(set, b) >= 0 }
func isDigit(b byte) bool           { return '0' <= b && b <= '9' }
func isLower(b byte) bool           { return 'a' <= b && b <= 'z' }
func isUpper(b byte) bool           { return 'A' <= b && b <= 'Z' }
func isVowel(b byte) bool           { return oneOf(b|0x20, "aeiouy") }
func isBlank(b byte) bool           { return b == ' ' || b == '\t' }
func isAlphanumeric(b byte) bool    { return isLower(b) || isUpper(b) || isDigit(b) }
func isNameByte(b byte) bool        { return isAlphanumeric(b) || b == '_' || b == '-' }
func isTokenByte(b byte) bool       { return isNameByte(b) || b == '.' }
func isCredentialByte(b byte) bool  { return isTokenByte(b) || oneOf(b, "+/=~:@") }
func isBase64(b byte) bool          { return isAlphanumeric(b) || b == '+' || b == '/' || b == '=' }

func all(text string, belongs func(byte) bool) bool { return skip(text, 0, belongs) == len(text) }

func some(text string, belongs func(byte) bool) bool { return count(text, belongs) > 0 }

func count(text string, belongs func(byte) bool) (n int) {
	for i := range len(text) {
		if belongs(text[i]) {
			n++
		}
	}
	return n
}
