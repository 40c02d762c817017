package filters

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

func (j *Judge) checkNewCall(r *runs.Run, c *runs.Call) {
	j.checkForbidden(r, c)
	j.calls++
	if limit := j.rules.MaxToolCalls; limit != nil && j.calls == *limit+1 {
		message := fmt.Sprintf("call %d, %s, is over the limit of %d", j.calls, describeCall(c), *limit)
		j.find(r, Finding{Check: MaxToolCalls, Message: message, Source: c.Source, Line: c.Line}, weight{})
	}
}

func (j *Judge) checkForbidden(r *runs.Run, c *runs.Call) {
	for _, pattern := range j.rules.forbid {
		if pattern.mayMatch(c) {
			message := fmt.Sprintf("%s was called, and %s is forbidden", describeCall(c), pattern)
			j.find(r, Finding{
				Check: ForbidTool, Message: message, Detail: c.Target, Source: c.Source, Line: c.Line,
				Advice: "To keep it from running at all, deny it in the agent's own permissions.",
			}, weight{})
			return
		}
	}
}

// noteRequired counts a call only if it ran, as a command with an exit code did.
func (j *Judge) noteRequired(r *runs.Run, c *runs.Call) {
	for i, pattern := range j.rules.require {
		if (c.Outcome.Status == events.CallOK || c.Outcome.ExitCode != 0) && pattern.Matches(c) {
			j.open[r].required[i] = true
		}
	}
}

func (j *Judge) checkRunPolicies(r *runs.Run) {
	hidden := hiddenCalls(r)
	if hidden != "" {
		j.cannotCheck(r, hidden, ForbidTool)
	}
	for i, pattern := range j.rules.require {
		if j.open[r].required[i] {
			continue
		}
		f := Finding{Check: RequireTool, Message: fmt.Sprintf("no call of %s ran", pattern), Line: r.Last.Line}
		if hidden != "" {
			f.Message += ", as far as can be seen: " + hidden
		}
		j.find(r, f, j.consequence(r))
	}
	if r.Payload == nil {
		j.cannotCheck(r, "the run has no structured output", Schema, AssertOutput)
		return
	}
	f := Finding{Line: r.Last.Line}
	if j.rules.schema != nil {
		if path, cause := j.rules.schema.validate(r.Payload); cause != "" {
			f.Check, f.Message, f.Detail = Schema, "the structured output breaks the schema at "+path, cause
			j.find(r, f, weight{})
		}
	}
	for _, assertion := range j.rules.onData {
		if f.Message, f.Detail = assertion.check(r.Payload); f.Message != "" {
			f.Check = AssertOutput
			j.find(r, f, weight{})
		}
	}
}

// hiddenCalls says why some of a run's calls are not in the input, if any are not.
func hiddenCalls(r *runs.Run) string {
	if !r.ShowsSteps() {
		return "the input has only the result, and shows no calls"
	}
	for _, a := range r.Subagents {
		if a.HidesCalls() {
			return "the input does not show the calls of subagent " + a.Label
		}
	}
	return ""
}

func (j *Judge) checkTotals(t Totals) {
	over := func(check Check, format string, args ...any) {
		j.record(Finding{Check: check, Message: fmt.Sprintf(format, args...)}, weight{})
	}
	switch limit := j.rules.MaxCost; {
	case limit == nil:
	case t.CostUSD != nil && *t.CostUSD > *limit:
		over(MaxCost, "the cost of $%g is over the limit of $%g", *t.CostUSD, *limit)
	case t.CostUSD == nil || t.RunsWithoutCost > 0:
		j.cannotCheck(nil, "the agent reported no cost; --max-tokens works without one", MaxCost)
	case !t.Exact:
		j.cannotCheck(nil, "the cost is only a lower bound", MaxCost)
	}
	switch limit := j.rules.MaxTokens; {
	case limit == nil:
	case t.Tokens.Total() > *limit:
		over(MaxTokens, "%d tokens are over the limit of %d", t.Tokens.Total(), *limit)
	case !t.tokensExact:
		j.cannotCheck(nil, "the count of tokens is only a lower bound", MaxTokens)
	}
	switch limit, took := j.rules.MaxDuration, max(t.duration, j.elapsed); {
	case limit == nil || j.made[MaxDuration]:
	case took > *limit:
		over(MaxDuration, "the time of %s is over the limit of %s", took.Round(time.Millisecond), *limit)
	case !t.DurationExact && j.elapsed == 0:
		j.cannotCheck(nil, "the input does not give the whole time", MaxDuration)
	}
	switch limit := j.rules.MaxToolCalls; {
	case limit == nil || j.made[MaxToolCalls]:
	case t.ToolCalls > *limit:
		over(MaxToolCalls, "%d calls are over the limit of %d", t.ToolCalls, *limit)
	case !t.ToolCallsExact:
		j.cannotCheck(nil, "the input neither shows nor counts some calls", MaxToolCalls)
	}
	for _, assertion := range j.rules.onTotals {
		object, err := json.Marshal(t)
		if message, detail := assertion.check(object); message != "" || err != nil {
			j.record(Finding{Check: Assert, Message: message, Detail: detail}, weight{})
		} else if field := assertion.uncertainField(t); field != "" {
			j.cannotCheck(nil, fmt.Sprintf("%s rests on %s, which is unknown or only a lower bound", assertion.filter, field), Assert)
		}
	}
}
