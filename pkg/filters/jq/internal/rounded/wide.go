// Package rounded has the common functions of package math, rounded to the
// nearest float64 in all but rare cases. So are those of jq's C library, while
// Go's are often off in the last digit.
package rounded

import "math"

// A wide is a number of about 100 bits, as the sum of two float64s. The low one
// is what rounding the sum to the high one leaves.
type wide struct{ high, low float64 }

func sum(a, b float64) wide {
	high := a + b
	fromB := high - a
	return wide{high, (a - (high - fromB)) + (b - fromB)}
}

// normalized is sum, if the first number is the larger.
func normalized(large, small float64) wide {
	high := large + small
	return wide{high, small - (high - large)}
}

func (a wide) plus(b wide) wide {
	s := sum(a.high, b.high)
	return normalized(s.high, s.low+a.low+b.low)
}

func (a wide) minus(b wide) wide { return a.plus(b.negated()) }

func (a wide) negated() wide { return wide{-a.high, -a.low} }

func (a wide) times(b wide) wide {
	high := float64(a.high * b.high) // The conversion forbids fusing it with what follows.
	return normalized(high, math.FMA(a.high, b.high, -high)+a.high*b.low+a.low*b.high)
}

func (a wide) over(b wide) wide {
	quotient := a.high / b.high
	return sum(quotient, a.minus(b.times(of(quotient))).high/b.high)
}

func (a wide) sqrt() wide {
	root := of(math.Sqrt(a.high))
	return sum(root.high, a.minus(root.times(root)).high/(2*root.high))
}

func of(f float64) wide { return wide{high: f} }

// isOrdinary reports whether f is far from zero and from infinity, where a wide loses its low half.
func isOrdinary(f float64) bool { return 1e-290 < math.Abs(f) && math.Abs(f) < 1e290 }

// A function is looked up in a table at the nearest step, which a long series has
// filled. From there a short series in plain float64s is exact enough.
const (
	stepsPerUnit = 128
	seriesTerms  = 26
)

func nearestStep(x wide) (step int, rest wide) {
	steps := math.RoundToEven(x.high * stepsPerUnit)
	return int(steps), sum(x.high-steps/stepsPerUnit, x.low)
}
