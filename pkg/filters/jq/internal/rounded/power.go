package rounded

import "math"

var (
	ln2  = wide{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}
	ln10 = wide{math.Ln10, math.Ln10 - 0x1.26bb1bbb55516p+1}
)

// expMinusOne takes a number between -1 and 1. It sums the series for a small
// fraction of that, and then squares its way back.
func expMinusOne(x wide) wide {
	const halvings = 8
	x = x.scaled(1.0 / (1 << halvings))
	h := x.high
	tail := h * h * h * (1.0/6 + h*(1.0/24+h*(1.0/120+h*(1.0/720+h/5040))))
	e := x.plus(x.times(x).scaled(0.5)).plus(of(tail))
	for range halvings {
		e = e.scaled(2).plus(e.times(e))
	}
	return e
}

func exp(x wide) float64 {
	twos := math.Round(x.high / math.Ln2)
	return math.Ldexp(expMinusOne(x.minus(ln2.times(of(twos)))).plus(of(1)).high, int(twos))
}

// log takes a positive, finite number, and improves on Go's result by a step of Newton's method.
func log(x float64) wide {
	fraction, twos := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, twos = 2*fraction, twos-1
	}
	guess := math.Log(fraction)
	correction := of(fraction - 1).plus(expMinusOne(of(-guess)).times(of(fraction)))
	return of(guess).plus(correction).plus(ln2.times(of(float64(twos))))
}

func hasLogarithm(x float64) bool { return x > 0 && !math.IsInf(x, 1) }

// maxExponent is beyond the logarithm of any float64.
const maxExponent = 750

// Exp is [math.Exp].
func Exp(x float64) float64 {
	if !(math.Abs(x) < maxExponent) {
		return math.Exp(x)
	}
	return exp(of(x))
}

// Log is [math.Log].
func Log(x float64) float64 { return logOver(x, of(1)) }

// Log2 is [math.Log2].
func Log2(x float64) float64 { return logOver(x, ln2) }

// Log10 is [math.Log10].
func Log10(x float64) float64 { return logOver(x, ln10) }

func logOver(x float64, divisor wide) float64 {
	if !hasLogarithm(x) {
		return math.Log(x)
	}
	return log(x).over(divisor).high
}

// Pow is [math.Pow].
func Pow(x, y float64) float64 {
	rough := math.Pow(x, y)
	// Go multiplies, which is exact for a square and for a small integer.
	isExact := y == 2 || x == math.Trunc(x) && y == math.Trunc(y) && y >= 0 && math.Abs(rough) < 1<<53
	if isExact || x == 1 || !hasLogarithm(math.Abs(x)) || !hasLogarithm(math.Abs(rough)) || !isOrdinary(y) {
		return rough
	}
	return math.Copysign(exp(log(math.Abs(x)).times(of(y))), rough)
}

// Hypot is [math.Hypot].
func Hypot(x, y float64) float64 {
	if !isOrdinary(x*x + y*y) {
		return math.Hypot(x, y)
	}
	return of(x).times(of(x)).plus(of(y).times(of(y))).sqrt().high
}
