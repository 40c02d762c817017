package ndjson

import (
	"bytes"
	"slices"
	"strings"
)

// A word is a value without quotes or brackets: null, true, false or a number.

var endsWord = [256]bool{
	' ': true, '\t': true, '\r': true, '\n': true, recordSeparator: true,
	'"': true, '[': true, ']': true, '{': true, '}': true, ',': true, ':': true,
}

func endOfWord(data []byte, i int) int {
	for i < len(data) && !endsWord[data[i]] {
		i++
	}
	return i
}

// word returns the kind and the end of the word at data[i], or -1.
func (p *parser) word(i int) (Kind, int) {
	kind, n := Number, 0
	switch rest := p.data[i:]; {
	case len(rest) >= 4 && string(rest[:4]) == "null":
		kind, n = Null, 4
	case len(rest) >= 4 && string(rest[:4]) == "true":
		kind, n = Bool, 4
	case len(rest) >= 5 && string(rest[:5]) == "false":
		kind, n = Bool, 5
	default:
		n = standardNumberLength(rest)
	}
	if n > 0 && (i+n == len(p.data) || endsWord[p.data[i+n]]) {
		return kind, i + n
	}
	return Number, p.looseWord(i)
}

// looseWord is word for what RFC 8259 does not allow.
func (p *parser) looseWord(i int) int {
	end := endOfWord(p.data, i)
	word := p.data[i:end]
	if _, ok := splitNumber(word); ok {
		p.looseNumbers = true
		return end
	}
	if end == len(p.data) && canBeCompleted(word) {
		return p.fail(end, noValue)
	}
	return p.fail(i, noValue)
}

// canBeCompleted reports whether word may be a standard one that was cut.
func canBeCompleted(word []byte) bool {
	for _, whole := range []string{"null", "true", "false"} {
		if len(word) < len(whole) && strings.HasPrefix(whole, string(word)) {
			return true
		}
	}
	if word[0] != '-' && !isDigit(word[0]) {
		return false
	}
	return standardNumberLength(append(slices.Clip(word), '0')) > len(word)
}

// standardNumberLength returns the length of the number that text starts with,
// if that is written as RFC 8259 says, and else 0.
func standardNumberLength(text []byte) int {
	first := 0
	if byteAt(text, 0) == '-' {
		first = 1
	}
	end := skipDigits(text, first)
	if end == first || end > first+1 && text[first] == '0' {
		return 0
	}
	if byteAt(text, end) == '.' {
		first = end + 1
		end = skipDigits(text, first)
	}
	if end > first && byteAt(text, end)|0x20 == 'e' {
		first = skipSign(text, end+1)
		end = skipDigits(text, first)
	}
	if end == first {
		return 0
	}
	return end
}

func skipDigits(text []byte, i int) int {
	for uint(i) < uint(len(text)) && isDigit(text[i]) {
		i++
	}
	return i
}

func skipSign(text []byte, i int) int {
	if c := byteAt(text, i); c == '-' || c == '+' {
		return i + 1
	}
	return i
}

// numberParts are the parts of a number in any of the forms that jq reads.
type numberParts struct {
	negative, nan, infinite   bool
	whole, fraction, exponent []byte // the exponent with its letter
}

// splitNumber reports whether jq reads word as a number. Beyond the standard,
// jq allows a plus sign, leading zeros, a point with no digit on one side, and
// the names of the decimal arithmetic specification in any letter case.
func splitNumber(word []byte) (n numberParts, ok bool) {
	n.negative = byteAt(word, 0) == '-'
	word = word[skipSign(word, 0):]
	if c := byteAt(word, 0); c != '.' && !isDigit(c) {
		n.infinite = isName(word, "inf") || isName(word, "infinity")
		withoutPayload := bytes.TrimRight(word, "0")
		n.nan = isName(withoutPayload, "nan") || isName(withoutPayload, "snan")
		return n, n.infinite || n.nan
	}
	end := skipDigits(word, 0)
	n.whole = word[:end]
	if byteAt(word, end) == '.' {
		n.fraction = word[end+1 : skipDigits(word, end+1)]
		end += 1 + len(n.fraction)
	}
	n.exponent = word[end:]
	if len(n.exponent) > 0 {
		digits := skipSign(word, end+1)
		if word[end]|0x20 != 'e' || digits == len(word) || skipDigits(word, digits) < len(word) {
			return n, false
		}
	}
	return n, len(n.whole)+len(n.fraction) > 0
}

// isName reports whether word is name in any case of its ASCII letters.
func isName(word []byte, name string) bool {
	return len(word) == len(name) && bytes.EqualFold(word, []byte(name))
}

// StandardNumber returns the text of a [Number] as RFC 8259 would have it,
// which is nearly always raw itself. As in jq's output, NaN becomes null and an
// infinity the largest float64.
func StandardNumber(raw []byte) []byte {
	if standardNumberLength(raw) == len(raw) {
		return raw
	}
	n, ok := splitNumber(raw)
	if !ok {
		return raw
	}
	if n.nan {
		return []byte("null")
	}
	var text []byte
	if n.negative {
		text = append(text, '-')
	}
	if n.infinite {
		return append(text, "1.7976931348623157e+308"...)
	}
	if whole := bytes.TrimLeft(n.whole, "0"); len(whole) > 0 {
		text = append(text, whole...)
	} else {
		text = append(text, '0')
	}
	if len(n.fraction) > 0 {
		text = append(append(text, '.'), n.fraction...)
	}
	return append(text, n.exponent...)
}
