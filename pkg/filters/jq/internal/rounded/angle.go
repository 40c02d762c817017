package rounded

import "math"

// A right angle, in three parts so that a small difference from it stays exact.
const (
	rightAngleHigh   = 0x1.921fb54442d18p+0
	rightAngleMiddle = 0x1.1a62633145c07p-54
	rightAngleLow    = math.Pi/2 - rightAngleHigh - rightAngleMiddle
)

// sinCos sums the series of the sine for the distance to the nearest right angle.
func sinCos(angle float64) (sin, cos wide) {
	turns := math.Round(angle / rightAngleHigh)
	x := of(angle)
	for _, part := range [...]float64{rightAngleHigh, rightAngleMiddle, rightAngleLow} {
		x = x.minus(of(part).times(of(turns)))
	}
	square, rough := x.times(x), 1.0
	for n := 21.0; n > 7; n -= 2 {
		rough = 1 - rough*square.high/(n*(n-1))
	}
	sin = of(rough)
	for n := 7.0; n > 1; n -= 2 {
		sin = of(1).minus(sin.times(square).over(of(n * (n - 1))))
	}
	sin = sin.times(x)
	cos = of(1).minus(sin.times(sin)).sqrt()
	for range int64(turns) & 3 {
		sin, cos = cos, sin.scaled(-1)
	}
	return sin, cos
}

func isModest(angle float64) bool { return isOrdinary(angle) && math.Abs(angle) < 1e15 }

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
