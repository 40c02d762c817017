package phrase

import (
	"slices"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/safe"
)

// MaxDetail is how many cells of an agent's text a finding shows.
const MaxDetail = 600

// Finding returns what a finding says, on one safe line.
func Finding(g safe.Guard, f filters.Finding) string {
	detail := g.Detail
	if f.Check == filters.Noise || f.Check == filters.Damaged {
		detail = g.Stray
	}
	return Join(": ", g.Line(f.Message, MaxDetail), detail(f.Detail, MaxDetail))
}

// Cause returns the finding that failed a verdict, or nil if there is none.
func Cause(v filters.Verdict) *filters.Finding {
	for _, f := range v.Findings {
		if v.Outcome == filters.Fail && f.Check == v.Cause && f.Level == filters.LevelFail {
			return &f
		}
	}
	return nil
}

// OfNoRun returns the findings that are about the input as a whole.
func OfNoRun(v filters.Verdict) []filters.Finding {
	return slices.DeleteFunc(slices.Clone(v.Findings), func(f filters.Finding) bool { return f.Run != 0 })
}

// NotChecked returns a line for each reason that some checks were not made.
// It leaves out a check whose finding has said so.
func NotChecked(g safe.Guard, v filters.Verdict) (lines []string) {
	at := map[string]int{}
	for _, check := range v.Checks {
		reason, skipped := v.NotChecked[check]
		said := func(f filters.Finding) bool { return f.Check == check && f.NotChecked }
		if !skipped || v.Totals.Runs == 0 || slices.ContainsFunc(v.Findings, said) {
			continue
		}
		if i, listed := at[reason]; listed {
			lines[i] += ", " + string(check)
		} else {
			at[reason] = len(lines)
			lines = append(lines, "Not checked, as "+g.Line(reason, MaxDetail)+": "+string(check))
		}
	}
	return lines
}

// Headline returns a verdict in a few words, such as "✗ FAIL (2 failures)".
func Headline(v filters.Verdict) string {
	warnings := PluralIfAny(v.Warnings, "warning")
	counts := Join(", ", PluralIfAny(v.Failures, "failure"), warnings)
	word := "✓ PASS"
	switch {
	case v.Outcome == filters.Unknown:
		word = "? UNKNOWN"
		counts = warnings
	case v.Retryable:
		word = "✗ FAIL"
		counts += ", worth retrying"
	case v.Outcome == filters.Fail:
		word = "✗ FAIL"
	}
	if counts == "" {
		return word
	}
	return word + " (" + counts + ")"
}

// OutcomeMark returns the sign for an outcome.
func OutcomeMark(outcome filters.Outcome) string {
	switch outcome {
	case filters.Pass:
		return "✓"
	case filters.Fail:
		return "✗"
	default:
		return "?"
	}
}
