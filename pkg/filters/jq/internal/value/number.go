package value

import (
	"bytes"
	"encoding/json"
	"math"
	"strconv"
)

// exactDigits is how many decimal digits survive the trip through a float64.
const exactDigits = 15

// Number returns the value of a number literal. It is an int or a float64,
// which gojq computes with fastest, unless that would be printed differently.
func Number(literal []byte) any {
	digits := bytes.TrimPrefix(literal, []byte("-"))
	if len(digits) > exactDigits {
		return json.Number(appendLiteral(nil, literal))
	}
	n, scale := 0, 0
	for _, c := range digits {
		switch {
		case c-'0' <= 9:
			n, scale = n*10+int(c-'0'), scale*10
		case c == '.':
			scale = 1
		default:
			return json.Number(appendLiteral(nil, literal))
		}
	}
	magnitude := n
	if len(digits) < len(literal) {
		n = -n
	}
	switch {
	case scale == 0 && (n != 0 || len(digits) == len(literal)):
		return n
	case n%10 != 0 && magnitude*10000 >= scale:
		return float64(n) / float64(scale)
	}
	return json.Number(appendLiteral(nil, literal))
}

// appendLiteral appends a literal as jq spells it: every digit is kept, in the
// scientific notation of decimal arithmetic where there is an exponent to show.
func appendLiteral(dst, literal []byte) []byte {
	if literal[0] == '-' {
		dst, literal = append(dst, '-'), literal[1:]
	}
	mantissa, exponent := literal, 0
	if e := bytes.IndexAny(literal, "eE"); e >= 0 {
		parsed, err := strconv.ParseInt(string(literal[e+1:]), 10, 32)
		if err != nil {
			return append(dst, literal...)
		}
		mantissa, exponent = literal[:e], int(parsed)
	}
	whole, fraction, _ := bytes.Cut(mantissa, []byte("."))
	digits := append(append(make([]byte, 0, 32), whole...), fraction...)
	for len(digits) > 1 && digits[0] == '0' {
		digits = digits[1:]
	}
	exponent -= len(fraction)
	point := exponent + len(digits)
	if exponent <= 0 && point > -6 {
		return appendPlain(dst, digits, point)
	}
	dst = append(appendPlain(dst, digits, 1), 'E')
	if point > 0 {
		dst = append(dst, '+')
	}
	return strconv.AppendInt(dst, int64(point-1), 10)
}

// appendPlain appends digits with the decimal point after that many of them.
func appendPlain(dst, digits []byte, point int) []byte {
	if point >= len(digits) {
		return append(dst, digits...)
	}
	if point > 0 {
		return append(append(append(dst, digits[:point]...), '.'), digits[point:]...)
	}
	return append(append(dst, "0.000000"[:2-point]...), digits...)
}

// appendInt appends a computed integer, which in jq is a float64.
func appendInt(dst []byte, n int) []byte {
	if wide := int64(n); wide < -1<<53 || wide > 1<<53 {
		return AppendFloat(dst, float64(n))
	}
	return strconv.AppendInt(dst, int64(n), 10)
}

// AppendFloat appends a computed number as jq spells it.
func AppendFloat(dst []byte, f float64) []byte {
	if math.IsNaN(f) {
		return append(dst, "null"...)
	}
	f = max(-math.MaxFloat64, min(f, math.MaxFloat64))
	size := math.Abs(f)
	if size != 0 && size < 1e-4 {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	plain := strconv.AppendFloat(dst, f, 'f', -1, 64)
	if zeros := len(plain) - len(bytes.TrimRight(plain, "0")); size > 1 && zeros > exactDigits {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	return plain
}
