package phrase

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/stats"
)

// TotalCost marks an estimate with ~ and a lower bound with ≥.
func TotalCost(t stats.Totals) string {
	text := Money(t.CostUSD)
	if t.CostEstimated && t.CostUSD != nil {
		text = "~" + text
	}
	return atLeast(text, t.Exact || t.CostUSD == nil)
}

// ModelCost marks an estimate with ~.
func ModelCost(m stats.ModelTotals) string {
	return TotalCost(stats.Totals{CostUSD: m.CostUSD, CostEstimated: m.CostEstimated, Exact: true})
}

// TotalTokens marks a lower bound with ≥.
func TotalTokens(t stats.Totals) string {
	if t.Tokens.Total() == 0 && !t.TokensExact {
		return Unknown
	}
	return atLeast(Rounded(t.Tokens.Total()), t.TokensExact)
}

// TotalTime marks a lower bound with ≥.
func TotalTime(t stats.Totals) string {
	return atLeast(Millis(t.DurationMS), t.DurationExact || t.DurationMS == nil)
}

// TotalCalls marks a lower bound with ≥.
func TotalCalls(t stats.Totals) string {
	if t.ToolCalls == 0 && !t.ToolCallsExact {
		return Unknown
	}
	return atLeast(Grouped(int64(t.ToolCalls)), t.ToolCallsExact)
}

func atLeast(text string, exact bool) string {
	if exact {
		return text
	}
	return "≥" + text
}

// Figures gives the time, cost, tokens and calls of totals in one phrase.
func Figures(t stats.Totals) string {
	if t.Runs == 0 {
		return ""
	}
	var runCount, took, cost, tokens, calls string
	if t.Runs > 1 {
		runCount = Plural(t.Runs, "run")
	}
	if t.DurationMS != nil {
		took = TotalTime(t)
	}
	cost = TotalCost(t)
	if t.CostUSD == nil {
		cost = "cost unknown"
	}
	if t.Tokens.Total() > 0 {
		tokens = TotalTokens(t) + " tokens"
	}
	if t.ToolCalls > 0 || t.ToolCallsExact {
		calls = atLeast(Plural(t.ToolCalls, "call"), t.ToolCallsExact)
	}
	return Join(" · ", runCount, took, cost, tokens, calls)
}

// Weight is what a bar shows: the cost if every model has one, or else the tokens.
func Weight(all stats.Totals, cost *float64, tokens events.Tokens) float64 {
	hasNoCost := func(m stats.ModelTotals) bool { return m.CostUSD == nil }
	if all.CostUSD == nil || slices.ContainsFunc(all.Models, hasNoCost) {
		return float64(tokens.Total())
	}
	if cost == nil {
		return 0
	}
	return *cost
}

// Caveats explains the marks on totals, and what they leave out.
func Caveats(t stats.Totals) (lines []string) {
	if t.CostEstimated {
		lines = append(lines, "~ includes an estimate from list prices.")
	}
	if !t.Exact {
		lines = append(lines, "≥ is a lower bound: the input does not account for everything.")
	}
	switch {
	case t.CostUSD == nil && !t.Exact && t.Tokens.Total() == 0:
		lines = append(lines, "The agent reported neither cost nor tokens.")
	case t.CostUSD == nil && t.Runs > 0:
		lines = append(lines, "The agent reported no cost, and its model has no known price; --prices can give one.")
	case t.RunsWithoutCost > 0:
		share := Plural(t.RunsWithoutCost, "run") + " of " + Grouped(int64(t.Runs))
		lines = append(lines, "The cost leaves out "+share+" whose model has no known price; --prices can give one.")
	}
	return lines
}
