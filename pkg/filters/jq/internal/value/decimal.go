package value

import (
	"cmp"
	"math"
	"strconv"
	"strings"
)

// A decimal is a literal with all of its digits, which is how jq prints and
// compares it until it is computed with.
type decimal struct {
	negative bool
	// The number is 0.digits times ten to the power of point. Only zero starts with a 0.
	digits string
	point  int64
}

// The exponents of jq's decimals. Beyond them a number is infinite or zero.
const (
	largestExponent  = 999_999_999
	smallestExponent = -1_147_483_646
)

func parseDecimal(text string) decimal {
	d := decimal{negative: text[0] == '-'}
	mantissa := withoutSign(text)
	var exponent int64
	if e := strings.IndexAny(mantissa, "eE"); e >= 0 {
		exponent, _ = strconv.ParseInt(mantissa[e+1:], 10, 48) // It saturates.
		mantissa = mantissa[:e]
	}
	whole, fraction, _ := strings.Cut(mantissa, ".")
	d.digits = strings.TrimLeft(whole+fraction, "0")
	exponent -= int64(len(fraction))
	if d.digits == "" || exponent < smallestExponent {
		d.digits = "0"
		exponent = max(smallestExponent, min(exponent, largestExponent))
	}
	d.point = exponent + int64(len(d.digits))
	return d
}

func (d decimal) isZero() bool { return d.digits == "0" }

// append writes every digit, in scientific notation if there is an exponent to show.
func (d decimal) append(dst []byte) []byte {
	if d.negative {
		dst = append(dst, '-')
	}
	switch {
	case d.point-1 > largestExponent:
		return appendFloat(dst, math.Inf(1))
	case -6 < d.point && d.point <= int64(len(d.digits)):
		return appendWithPoint(dst, d.digits, int(d.point))
	}
	dst = append(appendWithPoint(dst, d.digits, 1), 'E')
	if d.point > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, d.point-1, 10)
}

// appendWithPoint appends digits with the decimal point after so many of them.
func appendWithPoint(dst []byte, digits string, point int) []byte {
	switch {
	case point == len(digits):
		return append(dst, digits...)
	case point > 0:
		dst = append(dst, digits[:point]...)
		return append(append(dst, '.'), digits[point:]...)
	}
	return append(append(dst, "0.000000"[:2-point]...), digits...)
}

func (d decimal) sign() int {
	switch {
	case d.isZero():
		return 0
	case d.negative:
		return -1
	}
	return 1
}

func (d decimal) compare(other decimal) int {
	if d.sign() != other.sign() {
		return cmp.Compare(d.sign(), other.sign())
	}
	return d.sign() * cmp.Or(
		cmp.Compare(d.point, other.point),
		cmp.Compare(strings.TrimRight(d.digits, "0"), strings.TrimRight(other.digits, "0")),
	)
}

// decimal returns the digits of a number that is a literal.
func (v Value) decimal() decimal {
	if v.isFloat() {
		return parseDecimal(string(appendFloat(nil, v.float())))
	}
	return parseDecimal(v.plainText())
}
