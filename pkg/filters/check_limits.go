package filters

import (
	"encoding/json"
	"fmt"
	"time"
)

// This file holds the policies on the totals of the whole input, and on the payload.

// onlyLowerBound notes that a total within its limit may not be the whole.
func (t trial) onlyLowerBound(reason string) {
	if !t.policy.allowsInexact {
		t.cannotCheck(reason, "To judge the lower bound, add --allow "+Inexact+".")
	}
}

func testMaxCost(t trial) {
	const advice = "Give the model's price with --prices, or use --max-tokens."
	switch totals, limit := t.verdict.Totals, *t.policy.MaxCost; {
	case t.made:
	case totals.CostUSD == nil && !totals.Exact && totals.Tokens.Total() == 0:
		t.cannotCheck("the agent reported neither cost nor tokens", "")
	case totals.CostUSD == nil:
		t.cannotCheck("the agent reported no cost, and its model has no known price", advice)
	case *totals.CostUSD > limit:
		t.find(Finding{Message: costOver(*totals.CostUSD, totals.CostEstimated, limit)})
	case !totals.Exact:
		t.onlyLowerBound("the cost is only a lower bound")
	}
}

func costOver(usd float64, isEstimate bool, limit float64) string {
	kind := "cost"
	if isEstimate {
		kind = "estimated cost"
	}
	return fmt.Sprintf("the %s of $%.6g is over the limit of $%g", kind, usd, limit)
}

func tokensOver(tokens, limit int64) string {
	return fmt.Sprintf("%d tokens are over the limit of %d", tokens, limit)
}

func testMaxTokens(t trial) {
	switch totals, limit := t.verdict.Totals, *t.policy.MaxTokens; {
	case t.made:
	case totals.Tokens.Total() > limit:
		t.find(Finding{Message: tokensOver(totals.Tokens.Total(), limit)})
	case !totals.TokensExact:
		t.onlyLowerBound("the count of tokens is only a lower bound")
	}
}

func testMaxDuration(t trial) {
	totals, limit := t.verdict.Totals, *t.policy.MaxDuration
	switch took := max(totals.Duration, t.elapsed); {
	case t.made:
	case took > limit:
		message := fmt.Sprintf("the time of %s is over the limit of %s", took.Round(time.Millisecond), limit)
		t.find(Finding{Message: message})
	case !totals.DurationExact && t.elapsed == 0:
		t.onlyLowerBound("the input does not give the whole time")
	}
}

func testMaxToolCalls(t trial) {
	limit := *t.policy.MaxToolCalls
	if t.Update != nil {
		if t.state.repeats {
			return
		}
		t.calls++
		if t.calls == limit+1 {
			message := fmt.Sprintf("call %d, %s, is over the limit of %d", t.calls, describeCall(t.Call), limit)
			t.findHere(Finding{Message: message})
		}
		return
	}
	switch totals := t.verdict.Totals; {
	case t.made:
	case totals.ToolCalls > limit:
		t.find(Finding{Message: fmt.Sprintf("%d calls are over the limit of %d", totals.ToolCalls, limit)})
	case !totals.ToolCallsExact:
		t.onlyLowerBound("the input neither shows nor counts some calls")
	}
}

func testAssert(t trial) {
	totals := t.verdict.Totals
	var unknown []string
	unless := func(exact bool, keys ...string) {
		if !exact {
			unknown = append(unknown, keys...)
		}
	}
	unless(totals.CostUSD != nil && totals.Exact, "cost_usd")
	unless(totals.TokensExact, "tokens", "cache_share")
	unless(totals.CacheShare != nil, "cache_share")
	unless(totals.DurationExact, "duration_ms")
	unless(totals.ToolCallsExact, "tool_calls", "failed_calls", "skipped_calls")
	object, _ := json.Marshal(totals) // Totals hold nothing that JSON cannot.
	for _, a := range t.policy.onTotals {
		message, detail := a.Check(object, unknown...)
		if message == "" {
			continue
		}
		// A run that ended too soon leaves totals unknown, which is no second failure.
		if onKnown, _ := a.Check(object); onKnown != "" || !t.followsFromEnd() {
			t.find(Finding{Message: message, Detail: detail})
		}
	}
}

// hasPayload reports whether the run has structured output. If not, the check cannot be made.
func (t trial) hasPayload() bool {
	if t.Run.Payload == nil {
		t.cannotCheck("the run has no structured output", "")
	}
	return t.Run.Payload != nil
}

func testSchema(t trial) {
	if !t.hasPayload() {
		return
	}
	if path, cause := t.policy.schema.Validate(t.Run.Payload); cause != "" {
		message := "the structured output breaks the schema at " + path
		t.find(Finding{Message: message, Detail: cause, Line: t.Run.Last.Line})
	}
}

func testAssertOutput(t trial) {
	if !t.hasPayload() {
		return
	}
	for _, a := range t.policy.onPayload {
		if message, detail := a.Check(t.Run.Payload); message != "" {
			t.find(Finding{Message: message, Detail: detail, Line: t.Run.Last.Line})
		}
	}
}
