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

// Of returns the measure of a run in dollars, tokens, seconds or calls, or 0 if it is not known.
func (m Measure) Of(t stats.Totals) float64 {
	switch m {
	case ByCost:
		return *cmp.Or(t.CostUSD, new(0.0))
	case ByTokens:
		return float64(t.Tokens.Total())
	case ByTime:
		return t.Duration.Seconds()
	default:
		return float64(t.ToolCalls)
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
func Standouts(all []stats.Totals) (found []Standout) {
	const factor, fewest = 2, 3
	taken := map[int]bool{}
	for m := ByCost; m <= ByCalls; m++ {
		var values []float64
		for _, t := range all {
			if value := m.Of(t); value > 0 {
				values = append(values, value)
			}
		}
		if len(values) < fewest {
			continue
		}
		slices.Sort(values)
		median := (values[(len(values)-1)/2] + values[len(values)/2]) / 2
		for i, t := range all {
			if ratio := m.Of(t) / median; ratio >= factor && !taken[i] {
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
