package filters

import (
	"cmp"
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pattern"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/runs"
)

// This file holds the default checks on what happened within a run.

// needSteps notes, at the end of a run that shows only its result, that the check cannot be made.
func (t trial) needSteps() {
	if t.atEnd() && !t.Run.ShowsSteps() {
		t.cannotCheck("the input has only the result", "")
	}
}

func describeCall(c *runs.Call) string {
	tool := cmp.Or(c.Tool, "a tool")
	if c.Agent.Parent == nil {
		return tool
	}
	return tool + " in subagent " + c.Agent.Label
}

// aboutCall returns a finding that says what became of a call.
func aboutCall(c *runs.Call, what string) Finding {
	return Finding{Message: describeCall(c) + " " + what, Detail: c.Target, Source: c.Source, Line: c.Line}
}

func testDenied(t trial) {
	r, c := t.Run, t.Call
	if t.atEnd() {
		showsAll := r.Dialect.Shows.Has(events.ShowsDenials) ||
			r.Dialect.Shows.Has(events.ShowsMainDenials) && len(r.Subagents) == 0
		if !showsAll && !t.isListedAsNotChecked() {
			t.cannotCheck(r.Dialect.Title+" does not report every denial", "")
		}
		return
	}
	// An agent that is interrupted reports the call in hand as refused.
	if t.isStopped() {
		return
	}
	f := aboutCall(c, "was denied")
	switch {
	case r.Dialect.Attended:
	case r.Dialect.GrantFlag == "":
		f.Advice = "Grant it in the agent's settings, or accept this with --allow denied."
	default:
		f.Grant = Grant{r.Dialect.GrantFlag, c.Tool}
		f.Advice = GrantAdvice(f.Grant.Flag, []string{c.Tool}, 1)
	}
	covers := func(p pattern.Pattern) bool { return p.Covers(pick.ForPattern(r, c)) }
	if slices.ContainsFunc(slices.Concat(t.policy.allowedCalls, t.allowedThen().allowedCalls), covers) {
		t.record(f, LevelWarn)
		return
	}
	t.find(f)
	if t.level(false) == LevelFail {
		t.state.denial = c
	}
}

func testSubagentUnfinished(t trial) {
	t.needSteps()
	for _, a := range t.Run.Subagents {
		if a.Status == runs.Unfinished || a.Status == events.TaskStopped {
			t.find(Finding{
				Message: "the run ended before subagent " + a.Label + " had finished",
				Detail:  a.Description,
				Advice: "Its work may be missing: have the agent wait for it, " +
					"or accept this with --allow subagent-unfinished.",
				Line: a.Line,
			})
		}
	}
}

func testSubagentFailed(t trial) {
	t.needSteps()
	if a := t.Agent; !t.atEnd() && a.Status == events.TaskFailed {
		t.find(Finding{Message: "subagent " + a.Label + " failed", Detail: a.Summary, Line: a.Line})
	}
}

func testHookFailed(t trial) {
	t.needSteps()
	if t.saw(events.Hook) && t.Event.Notice.Trouble {
		t.findHere(Finding{Message: "hook " + t.Event.Notice.Name + " failed", Detail: t.Event.Notice.Text})
	}
}

// testCallUnfinished waits for the run's end, which may prove to be the cause.
func testCallUnfinished(t trial) {
	if !t.atEnd() {
		c := t.Call
		// A subagent's own finding covers the call that started it.
		neverReturned := t.Kind == runs.CallEnded && c.Outcome.Status == events.CallUnfinished && c.Subagent == nil
		if neverReturned || t.Kind == runs.BackgroundEnded && c.BackgroundStatus == runs.Unfinished {
			t.state.unfinished = append(t.state.unfinished, c)
		}
		return
	}
	t.needSteps()
	for _, c := range t.state.unfinished {
		if c.BackgroundStatus == "" {
			t.find(aboutCall(c, "never returned"))
		} else {
			t.find(aboutCall(c, "went on in the background, and had not ended when the run did"))
		}
	}
}

func testModelFallback(t trial) {
	t.needSteps()
	if t.saw(events.Fallback) {
		notice := t.Event.Notice
		// Its usual cause is overload, so under --strict it is worth a retry.
		t.findHere(Finding{Message: "the model changed from " + notice.Text + " to " + notice.Name, Transient: true})
	}
}
