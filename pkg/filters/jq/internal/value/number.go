package value

import (
	"bytes"
	"math"
	"strconv"
	"strings"
)

// exactDigits is how many decimal digits survive the trip through a float64.
const exactDigits = 15

// Literal returns the number that text spells, which must be one. The number
// keeps the text, unless its float64 is printed just so.
func Literal(text string) Value {
	digits := strings.TrimPrefix(text, "-")
	if len(digits) > exactDigits {
		return withText(NumberKind, text)
	}
	var n, scale int64
	for i := range len(digits) {
		switch c := digits[i]; {
		case isDigit(c):
			n, scale = n*10+int64(c-'0'), scale*10
		case c == '.':
			scale = 1
		default:
			return unusualLiteral(text)
		}
	}
	f := float64(n)
	if scale > 0 {
		// A float64 is printed without zeros at its end, and with an exponent if small.
		if n%10 == 0 || n*10000 < scale {
			return withText(NumberKind, text)
		}
		f /= float64(scale)
	}
	if len(digits) < len(text) {
		f = -f
	}
	return exactLiteral(f)
}

func unusualLiteral(text string) Value {
	switch strings.TrimLeft(text, "+-")[0] | 0x20 {
	case 'n', 's':
		return Number(math.NaN())
	case 'i':
		return Number(withText(NumberKind, text).literalFloat())
	}
	return withText(NumberKind, text)
}

func (v Value) literalFloat() float64 {
	f, _ := strconv.ParseFloat(v.plainText(), 64) // Out of range, it gives an infinity as jq does.
	return f
}

// ParseNumber returns the number that all of text spells, in any way that jq accepts.
func ParseNumber(text string) (Value, bool) {
	rest := withoutSign(text)
	for _, name := range []string{"nan", "snan", "inf", "infinity"} {
		if len(rest) == len(name) && strings.EqualFold(rest, name) {
			return Literal(text), true
		}
	}
	rest, whole := withoutDigits(rest)
	rest, fraction := withoutDigits(strings.TrimPrefix(rest, "."))
	valid := whole || fraction
	if valid && rest != "" && rest[0]|0x20 == 'e' {
		rest, valid = withoutDigits(withoutSign(rest[1:]))
	}
	if !valid || rest != "" {
		return Null, false
	}
	return Literal(text), true
}

func withoutSign(text string) string {
	if text != "" && (text[0] == '-' || text[0] == '+') {
		return text[1:]
	}
	return text
}

func withoutDigits(text string) (rest string, found bool) {
	i := 0
	for i < len(text) && isDigit(text[i]) {
		i++
	}
	return text[i:], i > 0
}

// isLiteral reports whether a number was written, and not computed.
func (v Value) isLiteral() bool { return v.ptr != nil }

// Negate returns minus a number. A literal keeps its digits, and a literal zero has no sign.
func Negate(v Value) (Value, error) {
	switch {
	case v.Kind() != NumberKind:
		return Null, Errorf("%v cannot be negated", v)
	case !v.isLiteral():
		return Number(-v.float()), nil
	case v.isFloat():
		return exactLiteral(0 - v.float()), nil
	}
	d := parseDecimal(v.plainText())
	d.negative = !d.negative && !d.isZero()
	return withText(NumberKind, View(d.append(nil))), nil
}

func appendNumber(dst []byte, v Value) []byte {
	if v.isFloat() {
		return appendFloat(dst, v.float())
	}
	text := v.plainText()
	if isCanonicalNumber(text) {
		return append(dst, text...)
	}
	return parseDecimal(text).append(dst)
}

// isCanonicalNumber reports whether jq writes a literal just so. It errs on the side of false.
func isCanonicalNumber(text string) bool {
	text = strings.TrimPrefix(text, "-")
	rest, whole := withoutDigits(text)
	if !whole || text[0] == '0' && len(text)-len(rest) > 1 {
		return false
	}
	if rest == "" {
		return true
	}
	after, fraction := withoutDigits(rest[1:])
	return rest[0] == '.' && fraction && after == "" && !strings.HasPrefix(rest, ".000000")
}

// appendFloat appends a computed number as jq spells it.
func appendFloat(dst []byte, f float64) []byte {
	size := math.Abs(f)
	switch {
	case size < 1e15 && f != 0 && f == float64(int64(f)):
		return strconv.AppendInt(dst, int64(f), 10)
	case math.IsNaN(f):
		return append(dst, "null"...)
	case size != 0 && size < 1e-4:
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	f = max(-math.MaxFloat64, min(f, math.MaxFloat64))
	plain := strconv.AppendFloat(dst, f, 'f', -1, 64)
	if size > 1e15 && len(plain)-len(bytes.TrimRight(plain, "0")) > exactDigits {
		return strconv.AppendFloat(dst, f, 'e', -1, 64)
	}
	return plain
}
