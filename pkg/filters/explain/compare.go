package explain

import (
	"cmp"
	"slices"

	"github.com/streamq/streamq/pkg/filters/stats"
)

// Fork returns how many calls two runs have in common before they part. Calls are the
// same if their tools, subjects and outcomes are.
func Fork(a, b *Explanation) (common int) {
	for common < min(len(a.Calls), len(b.Calls)) {
		x, y := a.Calls[common], b.Calls[common]
		if x.Tool != y.Tool || x.Subject != y.Subject || x.Status != y.Status {
			break
		}
		common++
	}
	return common
}

// A Measure is something in which runs can be compared.
type Measure int

// The measures, the most telling first.
const (
	ByCost Measure = iota
	ByTokens
	ByTime
	ByCalls
)

// Measures are those of a run, in dollars, tokens, seconds and calls. One that is not known is 0.
type Measures [ByCalls + 1]float64

// MeasuresOf returns the measures of a run with these totals.
func MeasuresOf(t stats.Totals) Measures {
	return Measures{
		ByCost:   *cmp.Or(t.CostUSD, new(0.0)),
		ByTokens: float64(t.Tokens.Total()),
		ByTime:   t.Duration.Seconds(),
		ByCalls:  float64(t.ToolCalls),
	}
}

// A Standout is a run that is far above the others.
type Standout struct {
	Index   int // among the runs that were compared
	Measure Measure
	// Ratio is to the median, which is among the runs that have this measure.
	Ratio, Median float64
}

// Standouts returns the runs with at least twice the median of a measure, each under the
// first such measure, and the furthest out first.
func Standouts(all []Measures) (found []Standout) {
	const factor, fewest = 2, 3
	taken := map[int]bool{}
	for m := ByCost; m <= ByCalls; m++ {
		var values []float64
		for _, run := range all {
			if run[m] > 0 {
				values = append(values, run[m])
			}
		}
		if len(values) < fewest {
			continue
		}
		slices.Sort(values)
		median := (values[(len(values)-1)/2] + values[len(values)/2]) / 2
		for i, run := range all {
			if ratio := run[m] / median; ratio >= factor && !taken[i] {
				taken[i] = true
				found = append(found, Standout{i, m, ratio, median})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b Standout) int {
		return cmp.Or(cmp.Compare(a.Measure, b.Measure), cmp.Compare(b.Ratio, a.Ratio))
	})
	return found
}
