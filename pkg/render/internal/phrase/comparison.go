package phrase

import (
	"fmt"
	"strconv"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/render/safe"
)

// Ratio writes how many times one figure is another, or nothing if either is not known.
func Ratio(a, b float64) string {
	if a <= 0 || b <= 0 {
		return ""
	}
	digits := 1
	if a/b >= 10 {
		digits = 0
	} else if a/b < 0.95 {
		digits = 2
	}
	return strconv.FormatFloat(a/b, 'f', digits, 64) + "×"
}

// Standout says how far a run is above the others, such as "cost 5.1× the median of $0.05".
func Standout(s explain.Standout) string {
	ratio := Ratio(s.Ratio, 1)
	switch s.Measure {
	case explain.ByCost:
		return fmt.Sprintf("cost %s the median of %s", ratio, Money(&s.Median))
	case explain.ByTokens:
		return fmt.Sprintf("used %s the median of %s tokens", ratio, Rounded(int64(s.Median)))
	case explain.ByTime:
		return fmt.Sprintf("took %s the median of %s", ratio, Duration(time.Duration(s.Median*float64(time.Second))))
	default:
		return fmt.Sprintf("made %s the median of %s", ratio, Plural(int(s.Median), "call"))
	}
}

// Comparison says in safe paragraphs how a run differs from another, and where they part.
func Comparison(g safe.Guard, a, b *explain.Explanation) (paragraphs []string) {
	var differences []string
	verbs := [...]string{
		explain.ByCost:  "cost %s as much",
		explain.ByTime:  "took %s as long",
		explain.ByCalls: "made %s as many calls",
	}
	if a.Totals.CostUSD == nil || b.Totals.CostUSD == nil {
		verbs[explain.ByTokens] = "used %s as many tokens"
	}
	for m, verb := range verbs {
		if ratio := Ratio(explain.MeasuresOf(a.Totals)[m], explain.MeasuresOf(b.Totals)[m]); ratio != "" && verb != "" {
			if ratio == Ratio(1, 1) {
				ratio = "about"
			}
			differences = append(differences, fmt.Sprintf(verb, ratio))
		}
	}
	if len(differences) > 0 {
		paragraphs = append(paragraphs, fmt.Sprintf("Against run %d, run %d %s.", b.Run, a.Run, list(differences)))
	}

	common := explain.Fork(a, b)
	next := func(e *explain.Explanation) string {
		if common == len(e.Calls) {
			return fmt.Sprintf("run %d made no further call", e.Run)
		}
		c := e.Calls[common]
		text := fmt.Sprintf("run %d called %s", e.Run, callName(g, c))
		switch {
		case c.Status == events.CallOK:
			return text
		case c.ExitCode != 0:
			return fmt.Sprintf("%s (exit %d)", text, c.ExitCode)
		default:
			return fmt.Sprintf("%s (%s)", text, c.Status)
		}
	}
	switch {
	case len(a.Calls) == 0 && len(b.Calls) == 0:
		return append(paragraphs, "The input shows no calls of either.")
	case len(a.Calls) == 0 && !a.Totals.ToolCallsExact:
		return append(paragraphs, fmt.Sprintf("The input does not show the calls of run %d.", a.Run))
	case len(b.Calls) == 0 && !b.Totals.ToolCallsExact:
		return append(paragraphs, fmt.Sprintf("The input does not show the calls of run %d.", b.Run))
	case common == len(a.Calls) && common == len(b.Calls):
		return append(paragraphs, "They made the same "+Plural(common, "call")+", with the same outcomes.")
	default:
		return append(paragraphs, fmt.Sprintf("They part at call %d: %s, and %s.", common+1, next(a), next(b)))
	}
}
