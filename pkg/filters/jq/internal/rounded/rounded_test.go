package rounded_test

import (
	"math"
	"testing"

	"github.com/streamq/streamq/pkg/filters/jq/internal/rounded"
)

// FuzzNearGo wants Go's result but for the last digits. The conformance cases pin those.
func FuzzNearGo(f *testing.F) {
	edges := []float64{0, 1, -1, 0.5, 3, -2.5, 10, 1e-300, 1e300, 700, math.Pi, math.Inf(1), math.Inf(-1), math.NaN()}
	for _, x := range edges {
		for _, y := range edges {
			f.Add(x, y)
		}
	}
	f.Fuzz(func(t *testing.T, x, y float64) {
		// Go's own functions go astray at the ends of the range.
		if x != 0 && math.Abs(x) < 1e-305 || 709 < x && x < 710 {
			t.Skip()
		}
		angle := math.Mod(x, 100)
		for name, pair := range map[string][2]float64{
			"exp": {rounded.Exp(x), math.Exp(x)}, "log": {rounded.Log(x), math.Log(x)},
			"log2": {rounded.Log2(x), math.Log2(x)}, "log10": {rounded.Log10(x), math.Log10(x)},
			"sin": {rounded.Sin(angle), math.Sin(angle)}, "cos": {rounded.Cos(angle), math.Cos(angle)},
			"asin": {rounded.Asin(x), math.Asin(x)}, "acos": {rounded.Acos(x), math.Acos(x)},
			"pow": {rounded.Pow(x, y), math.Pow(x, y)}, "hypot": {rounded.Hypot(x, y), math.Hypot(x, y)},
			"atan2": {rounded.Atan2(x, y), math.Atan2(x, y)},
		} {
			got, want := pair[0], pair[1]
			isNear := math.Abs(got-want) <= 1e-7*max(1, math.Abs(want)) && !math.IsInf(want, 0)
			if got != want && !isNear && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Errorf("%s of %v and %v: got %v, want about %v", name, x, y, got, want)
			}
		}
	})
}
