package builtin

import (
	"math"

	"github.com/streamq/streamq/pkg/filters/jq/internal/rounded"
	"github.com/streamq/streamq/pkg/filters/jq/internal/value"
)

func mathFunctions() table {
	return table{
		"floor/0": ofInput(math.Floor), "ceil/0": ofInput(math.Ceil), "round/0": ofInput(math.Round),
		"trunc/0": ofInput(math.Trunc), "rint/0": ofInput(math.RoundToEven), "nearbyint/0": ofInput(math.RoundToEven),
		"fabs/0": ofInput(math.Abs), "sqrt/0": ofInput(math.Sqrt), "cbrt/0": ofInput(math.Cbrt),
		"exp/0": ofInput(rounded.Exp), "exp2/0": ofInput(powerOf(2)), "exp10/0": ofInput(powerOf(10)),
		"log/0": ofInput(rounded.Log), "log2/0": ofInput(rounded.Log2), "log10/0": ofInput(rounded.Log10),
		"expm1/0": ofInput(math.Expm1), "log1p/0": ofInput(math.Log1p),
		"logb/0": ofInput(math.Logb), "significand/0": ofInput(significand),
		"sin/0": ofInput(rounded.Sin), "cos/0": ofInput(rounded.Cos), "tan/0": ofInput(rounded.Tan),
		"asin/0": ofInput(rounded.Asin), "acos/0": ofInput(rounded.Acos), "atan/0": ofInput(rounded.Atan),
		"sinh/0": ofInput(math.Sinh), "cosh/0": ofInput(math.Cosh), "tanh/0": ofInput(math.Tanh),
		"asinh/0": ofInput(math.Asinh), "acosh/0": ofInput(math.Acosh), "atanh/0": ofInput(math.Atanh),
		"gamma/0": ofInput(logGamma), "lgamma/0": ofInput(logGamma), "tgamma/0": ofInput(math.Gamma),
		"erf/0": ofInput(math.Erf), "erfc/0": ofInput(math.Erfc),
		"j0/0": ofInput(math.J0), "j1/0": ofInput(math.J1), "y0/0": ofInput(math.Y0), "y1/0": ofInput(math.Y1),

		"frexp/0": pairOfInput(math.Frexp), "lgamma_r/0": pairOfInput(math.Lgamma),
		"modf/0": pairOfInput(fractionAndWhole),

		"pow/2": ofTwo(rounded.Pow), "atan2/2": ofTwo(rounded.Atan2), "hypot/2": ofTwo(rounded.Hypot),
		"fmod/2": ofTwo(math.Mod), "drem/2": ofTwo(math.Remainder), "remainder/2": ofTwo(math.Remainder),
		"fmin/2": ofTwo(ignoringNaN(math.Min)), "fmax/2": ofTwo(ignoringNaN(math.Max)), "fdim/2": ofTwo(math.Dim),
		"copysign/2": ofTwo(math.Copysign), "nextafter/2": ofTwo(math.Nextafter), "nexttoward/2": ofTwo(math.Nextafter),
		"ldexp/2": ofTwo(scale), "scalb/2": ofTwo(scale), "scalbln/2": ofTwo(scale),
		"jn/2": ofTwo(bessel(math.Jn)), "yn/2": ofTwo(bessel(math.Yn)),
		"fma/3": ofArguments(multiplyAndAdd),
	}
}

const numberRequired = "%v number required"

func ofInput(f func(float64) float64) Function {
	return Function{Pure: func(v value.Value) (value.Value, error) {
		if !isNumber(v) {
			return fail(numberRequired, v)
		}
		return value.Number(f(v.Float())), nil
	}}
}

func pairOfInput[Second int | float64](f func(float64) (float64, Second)) Function {
	return Function{Pure: func(v value.Value) (value.Value, error) {
		if !isNumber(v) {
			return fail(numberRequired, v)
		}
		first, second := f(v.Float())
		return value.ArrayOf(value.Number(first), value.Number(float64(second))), nil
	}}
}

func ofArguments(f func(numbers []value.Value) float64) Function {
	return Function{Apply: func(c Call) (value.Value, error) {
		for _, arg := range c.Args {
			if !isNumber(arg) {
				return fail(numberRequired, arg)
			}
		}
		return value.Number(f(c.Args)), nil
	}}
}

func ofTwo(f func(x, y float64) float64) Function {
	return ofArguments(func(x []value.Value) float64 { return f(x[0].Float(), x[1].Float()) })
}

func multiplyAndAdd(x []value.Value) float64 {
	return math.FMA(x[0].Float(), x[1].Float(), x[2].Float())
}

func powerOf(base float64) func(float64) float64 {
	return func(exponent float64) float64 { return rounded.Pow(base, exponent) }
}

func significand(f float64) float64 {
	fraction, _ := math.Frexp(f)
	return 2 * fraction
}

func logGamma(f float64) float64 {
	logarithm, _ := math.Lgamma(f)
	return logarithm
}

func fractionAndWhole(f float64) (fraction, whole float64) {
	if math.IsInf(f, 0) {
		return math.Copysign(0, f), f
	}
	whole, fraction = math.Modf(f)
	return fraction, whole
}

func ignoringNaN(choose func(x, y float64) float64) func(x, y float64) float64 {
	return func(x, y float64) float64 {
		switch {
		case math.IsNaN(x):
			return y
		case math.IsNaN(y):
			return x
		}
		return choose(x, y)
	}
}

// boundedInt converts any number, where Go leaves the result open for a large one.
func boundedInt(f float64, bound int) int {
	if math.IsNaN(f) {
		return -bound
	}
	return int(max(-float64(bound), min(f, float64(bound))))
}

func scale(f, exponent float64) float64 { return math.Ldexp(f, boundedInt(exponent, 1<<16)) }

// bessel bounds the order, as the time is in proportion to it.
func bessel(f func(int, float64) float64) func(order, x float64) float64 {
	return func(order, x float64) float64 { return f(boundedInt(order, 1<<24), x) }
}
