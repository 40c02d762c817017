package filters

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/runs"
)

// This file holds the policies on calls. None passes on calls that it did not see.

// explainGap says why some calls may be missing from the input, and what would show them.
func explainGap(gap runs.Gap) (reason, advice string) {
	const wholeLog = "Judge the agent's whole stream."
	switch gap.Kind {
	case runs.OnlyResult:
		return "the input has only the result, and shows no calls",
			"Have the agent stream its events, as streamq run does."
	case runs.LostHead:
		return "the start of the run is missing", wholeLog
	case runs.LostTail:
		return "the end of the run is missing", wholeLog
	case runs.DamagedRecord:
		return fmt.Sprintf("the damaged record on line %d may be a call", gap.Line), wholeLog
	case runs.UnknownRecord:
		return fmt.Sprintf("line %d looks like a call, but its type (%s) is unknown", gap.Line, gap.Name),
			"A later streamq may know it. If the agent was mistaken for another, name it with --agent."
	case runs.OpaqueSubagent:
		return "the input does not show the calls of subagent " + gap.Name,
			"Judge the saved session, which has them, or deny the tool in the agent's own permissions."
	default:
		return "the agent made calls that the input does not show", wholeLog
	}
}

func testForbidTool(t trial) {
	switch {
	case t.saw(events.Noise):
		foreign := t.Event.Fault.Foreign
		if foreign != nil && foreign.MayBeCall && t.notChecked == "" {
			t.cannotCheck(explainGap(runs.Gap{Kind: runs.UnknownRecord, Name: foreign.Type, Line: t.Event.Line}))
		}
	case t.atEnd():
		t.noteUnseenCalls()
	case t.saw(events.ToolCall), t.Call.Hidden:
		t.checkForbidden(t.Call)
	}
}

func (t trial) noteUnseenCalls() {
	gap := t.Run.Gap()
	switch {
	case t.state.hasFinding(ForbidTool):
	case t.state.repeats && t.Run.Dialect.Saved:
		// What is missing was reported for its log.
	case t.state.doubt != "":
		t.cannotCheck(t.state.doubt, "")
	case gap.Kind == runs.OpaqueSubagent && t.Run.Dialect.Store.Folders == nil:
		// There is no saved session to advise.
		reason, _ := explainGap(gap)
		t.cannotCheck(reason, "Deny the tool in the agent's own permissions.")
	case gap.Kind != runs.NoGap:
		t.cannotCheck(explainGap(gap))
	}
}

func (t trial) checkForbidden(c *runs.Call) {
	call := pick.ForPattern(t.Run, c)
	for _, p := range t.policy.forbid {
		matched, doubt := p.Forbids(call)
		t.state.doubt = cmp.Or(t.state.doubt, doubt)
		if !matched {
			continue
		}
		f := aboutCall(c, fmt.Sprintf("was called, and %s is forbidden", p))
		f.Advice = "To keep it from running at all, deny it in the agent's own permissions."
		isSame := func(g Finding) bool {
			return g.Run == t.Run.Number && g.Message == f.Message && g.Detail == f.Detail
		}
		if !t.state.repeats || !slices.ContainsFunc(t.verdict.Findings, isSame) {
			t.find(f)
		}
		return
	}
}

func testRequireTool(t trial) {
	if !t.atEnd() {
		t.noteRequired(t.Call)
		return
	}
	t.state.inherit()
	for i, p := range t.policy.require {
		if t.state.required[i] {
			continue
		}
		f := Finding{Message: fmt.Sprintf("no call of %s ran", p), Line: t.Run.Last.Line}
		if gap := t.Run.Gap(); gap.Kind != runs.NoGap {
			var reason string
			reason, f.Advice = explainGap(gap)
			f.Message += ", as far as can be seen: " + reason
		}
		t.find(f)
	}
}

// noteRequired counts a command in the background only once it has ended by itself.
func (t trial) noteRequired(c *runs.Call) {
	switch c.BackgroundStatus {
	case "", events.TaskCompleted, events.TaskFailed:
		for i, p := range t.policy.require {
			t.state.required[i] = t.state.required[i] || p.Ran(pick.ForPattern(t.Run, c))
		}
	}
}
