package rounded

import (
	"math"
	"sync"
)

var ln2 = wide{math.Ln2, math.Ln2 - 0x1.62e42fefa39efp-1}

// expSteps holds e^x - 1 at each step from -1/2 to 1/2.
var expSteps = sync.OnceValue(func() *[stepsPerUnit + 1]wide {
	var table [stepsPerUnit + 1]wide
	for i := range table {
		x := of(float64(i)/stepsPerUnit - 0.5)
		for n := float64(seriesTerms); n > 0; n-- {
			table[i] = table[i].plus(of(1)).times(x).over(of(n))
		}
	}
	return &table
})

// expMinusOne takes a number between -1/2 and 1/2.
func expMinusOne(x wide) wide {
	step, r := nearestStep(x)
	h := r.high
	rest := r.plus(of(h * h * (1.0/2 + h*(1.0/6+h*(1.0/24+h*(1.0/120+h*(1.0/720+h/5040)))))))
	base := expSteps()[step+stepsPerUnit/2]
	return base.plus(rest).plus(base.times(rest))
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
func Log(x float64) float64 {
	if !hasLogarithm(x) {
		return math.Log(x)
	}
	return log(x).high
}

// Log2 is [math.Log2].
func Log2(x float64) float64 {
	if !hasLogarithm(x) {
		return math.Log(x)
	}
	return log(x).over(ln2).high
}

// Log10 is [math.Log10]. Here the GNU C library is not rounded to the nearest, so
// this rounds where that does: it adds the logarithms of a fraction and a power of two.
func Log10(x float64) float64 {
	const (
		ofTwoHigh = 0x1.34413509f6p-2
		ofTwoLow  = math.Ln2/math.Ln10 - ofTwoHigh
	)
	fraction, twos := math.Frexp(x)
	if x >= 1 {
		fraction, twos = 2*fraction, twos-1
	}
	small := float64(float64(twos)*ofTwoLow) + float64(math.Log10E*Log(fraction))
	return small + float64(twos)*ofTwoHigh
}

// Pow is [math.Pow].
func Pow(x, y float64) float64 {
	// Go multiplies, which is exact for a square and for small integers.
	isWhole := y == math.Trunc(y)
	if isWhole && (y == 2 || x == math.Trunc(x)) {
		if product := math.Pow(x, y); y == 2 || y >= 0 && math.Abs(product) < 1<<53 {
			return product
		}
	}
	if !hasLogarithm(math.Abs(x)) || !isOrdinary(y) || x < 0 && !isWhole {
		return math.Pow(x, y)
	}
	exponent := log(math.Abs(x)).times(of(y))
	switch {
	case !(math.Abs(exponent.high) < maxExponent):
		return math.Pow(x, y)
	case x < 0 && math.Mod(y, 2) != 0:
		return -exp(exponent)
	}
	return exp(exponent)
}

// Hypot is [math.Hypot].
func Hypot(x, y float64) float64 {
	if !isOrdinary(x*x + y*y) {
		return math.Hypot(x, y)
	}
	return of(x).times(of(x)).plus(of(y).times(of(y))).sqrt().high
}
