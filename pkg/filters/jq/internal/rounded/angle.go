package rounded

import (
	"math"
	"sync"
)

// A right angle, in three parts so that a small difference from it stays exact.
const (
	rightAngleHigh   = 0x1.921fb54442d18p+0
	rightAngleMiddle = 0x1.1a62633145c07p-54
	rightAngleLow    = math.Pi/2 - rightAngleHigh - rightAngleMiddle
)

type point struct{ sin, cos wide }

// circleSteps holds the point at each step from -1 to 1.
var circleSteps = sync.OnceValue(func() *[2*stepsPerUnit + 1]point {
	var table [2*stepsPerUnit + 1]point
	for i := range table {
		x, ratio := of(float64(i)/stepsPerUnit-1), of(1)
		for n := float64(seriesTerms); n > 0; n -= 2 {
			ratio = of(1).minus(ratio.times(x).times(x).over(of(n * (n + 1))))
		}
		sin := ratio.times(x)
		table[i] = point{sin, of(1).minus(sin.times(sin)).sqrt()}
	}
	return &table
})

// sinCos works on the distance to the nearest right angle.
func sinCos(angle float64) (sin, cos wide) {
	turns := math.RoundToEven(angle / rightAngleHigh)
	x := of(angle)
	for _, part := range [...]float64{rightAngleHigh, rightAngleMiddle, rightAngleLow} {
		x = x.minus(of(part).times(of(turns)))
	}
	step, r := nearestStep(x)
	square := r.high * r.high
	sinRest := wide{r.high, r.low - r.high*square*(1.0/6-square*(1.0/120-square/5040))}
	belowOne := square * (1.0/2 - square*(1.0/24-square/720))
	p := circleSteps()[step+stepsPerUnit]
	sin = p.sin.plus(p.cos.times(sinRest)).minus(of(p.sin.high * belowOne))
	cos = p.cos.minus(p.sin.times(sinRest)).minus(of(p.cos.high * belowOne))
	for range int64(turns) & 3 {
		sin, cos = cos, sin.negated()
	}
	return sin, cos
}

func isModest(angle float64) bool { return isOrdinary(angle) && math.Abs(angle) < 1e14 }

// Sin is [math.Sin].
func Sin(angle float64) float64 {
	if !isModest(angle) {
		return math.Sin(angle)
	}
	sin, _ := sinCos(angle)
	return sin.high
}

// Cos is [math.Cos].
func Cos(angle float64) float64 {
	if !isModest(angle) {
		return math.Cos(angle)
	}
	_, cos := sinCos(angle)
	return cos.high
}

// Tan is [math.Tan].
func Tan(angle float64) float64 {
	if !isModest(angle) {
		return math.Tan(angle)
	}
	sin, cos := sinCos(angle)
	return sin.over(cos).high
}

// angleOf improves on Go's angle of a point by a step of Newton's method.
func angleOf(y, x wide) float64 {
	guess := math.Atan2(y.high, x.high)
	if !isOrdinary(x.high) || !isOrdinary(y.high) || !isOrdinary(guess) {
		return guess
	}
	sin, cos := sinCos(guess)
	return guess + y.times(cos).minus(x.times(sin)).high/(x.high*cos.high+y.high*sin.high)
}

// Atan2 is [math.Atan2].
func Atan2(y, x float64) float64 { return angleOf(of(y), of(x)) }

// Atan is [math.Atan].
func Atan(x float64) float64 { return Atan2(x, 1) }

// Asin is [math.Asin].
func Asin(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Asin(x)
	}
	return angleOf(of(x), otherSide(x))
}

// Acos is [math.Acos].
func Acos(x float64) float64 {
	if !(math.Abs(x) < 1) {
		return math.Acos(x)
	}
	return angleOf(otherSide(x), of(x))
}

// otherSide is that of a right triangle whose longest side is 1.
func otherSide(x float64) wide { return sum(1, -x).times(sum(1, x)).sqrt() }
