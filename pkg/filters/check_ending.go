package filters

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// This file holds the checks on how a run ended.

// hasEnding reports whether the run that has just ended says how. If not, the check cannot be made.
func (t trial) hasEnding() bool {
	switch {
	case t.Run.Dialect.Attended:
		t.cannotCheck("the source records no results", "")
	case t.Run.Unclosed():
		t.cannotCheck(fmt.Sprintf("run %d has no result", t.Run.Number), "")
	default:
		return true
	}
	return false
}

// endedBy reports whether a turn has just ended in a way. At the run's end it notes what cannot be told.
func (t trial) endedBy(ending events.Ending) bool {
	if t.atEnd() {
		t.hasEnding()
	}
	return t.Kind == runs.TurnEnded && t.Event.Report.Ending == ending
}

func testNoResult(t trial) {
	r := t.Run
	if r.Dialect.Attended {
		t.hasEnding()
	} else if r.Unclosed() {
		last, detail := lastActivity(r)
		t.find(Finding{
			Message: "the run has no result; " + last,
			Detail:  detail,
			Advice: "The agent was killed, crashed or met a limit: see its stderr, " +
				"and its exit status, which streamq run explains.",
			Line: r.Last.Line,
		})
	}
}

func testRunError(t trial) {
	if t.saw(events.Failure) && t.Run != nil && t.Run.Dialect.Attended && t.Agent == t.Run.Main {
		t.findHere(Finding{Message: "a request failed", Detail: t.Event.Fault.Cause})
	}
	if !t.endedBy(events.Errored) {
		return
	}
	report := t.Event.Report
	f := Finding{Message: turnName(t.Run) + " failed", Detail: cmp.Or(report.Error, "no reason is given")}
	f.Advice = "Fix the cause that the agent gives; trying again is unlikely to help."
	t.findHere(t.withRemedy(f))
}

func testStoppedByHook(t trial) {
	if t.endedBy(events.StoppedByHook) {
		t.findHere(Finding{
			Message: "a hook stopped " + turnName(t.Run),
			Detail:  t.Event.Report.Error,
			Advice:  "See the hooks in the agent's settings.",
		})
	}
}

func testStoppedEarly(t trial) {
	if !t.endedBy(events.StoppedEarly) {
		return
	}
	// An agent that gives up at a denial has failed for that.
	last := t.Run.Last.Call
	if last != nil && last == t.state.denial && t.Event.Report.Remedy == events.UnknownRemedy {
		t.state.ended = true
		return
	}
	t.findHere(t.withRemedy(Finding{
		Message: turnName(t.Run) + " claims success, but the agent did not end by itself",
		Detail:  t.Event.Report.Error,
		Advice:  "Its work may be half done: see its last steps with streamq trace, and resume it.",
	}))
}

func turnName(r *runs.Run) string {
	if r.Turns > 1 {
		return fmt.Sprint("turn ", r.Turns)
	}
	return "the run"
}

// withRemedy gives a finding on a turn the advice for its remedy, if that is known.
func (t trial) withRemedy(f Finding) Finding {
	switch report := t.Event.Report; report.Remedy {
	case events.Wait:
		f.Transient = true
		f.RetryAt = report.Reset.From(t.Time)
		f.Advice = "This passes with time: try again later."
		if !f.RetryAt.IsZero() {
			f.Advice = "This passes with time: try again at " + f.RetryAt.UTC().Format(time.RFC3339) + "."
		}
	case events.LogIn:
		f.Advice = "Check the agent's credentials."
	case events.Pay:
		f.Advice = "Add credit or raise the account's cap on spending; waiting will not help."
	case events.Resume:
		f.Advice = "Resume the session to let it finish."
	case events.RaiseLimit:
		f.Advice = "Raise the agent's limit, or give it a smaller task."
	}
	return f
}

func testNoReply(t trial) {
	if !t.hasEnding() || t.Run.Replied {
		return
	}
	// A turn that failed has said why no reply came, even if that failure is allowed.
	if last := t.state.last; last.Ending == events.Succeeded {
		t.find(Finding{
			Message: "the run has a result, but no model replied in it",
			Detail:  cmp.Or(last.Error, last.Answer),
			Advice:  "See whether the prompt is an unknown or local slash command, or a hook blocks it.",
			Line:    t.Run.Last.Line,
		})
	}
}

func testNoVerdict(t trial) {
	r := t.Run
	level, isSaid := t.undecided[r.Number]
	switch {
	case r.AllLogged() && isSaid:
		delete(t.undecided, r.Number)
		t.verdict.withdrawNoVerdict(r.Number, level)
	case r.Dialect.Attended && !r.AllLogged() && !isSaid:
		t.undecided[r.Number] = t.level(false)
		t.find(Finding{
			Message: "a session like this never records how it ended",
			Advice:  "For a verdict, judge the stream of a headless run.",
			Line:    r.Line,
		})
	}
}

func (t trial) wantsPayload() bool {
	return t.policy.Structured || t.Run.Setup != nil && t.Run.Setup.Schema || t.process != nil && t.process.WantsPayload
}

func testNoStructuredOutput(t trial) {
	switch {
	case t.Run.Payload != nil:
		t.checkOwnSchema()
	case t.wantsPayload():
		t.find(Finding{
			Message: "no result holds structured output",
			Advice: "See with streamq trace whether the model tried; " +
				"ask for it plainly in the prompt, and give the agent its schema.",
			Line: t.Run.Last.Line,
		})
	default:
		t.needLoad(events.ShowsLoad)
	}
}

func testEmptyAnswer(t trial) {
	r := t.Run
	if !t.hasEnding() || t.state.last.Ending != events.Succeeded || !r.Replied {
		return
	}
	if r.Payload == nil && strings.TrimSpace(r.Answer) == "" && !t.wantsPayload() {
		t.find(Finding{Message: "the run ended without an answer", Line: r.Last.Line})
	}
}

func lastActivity(r *runs.Run) (message, detail string) {
	last := r.Last
	switch {
	case last.Kind == events.ToolCall:
		return "its last step was to call " + describeCall(last.Call), last.Call.Target
	case last.Kind == events.ToolResult && last.Call != nil:
		return "its last step was the return of " + describeCall(last.Call), last.Call.Target
	}
	step := map[events.Kind]string{
		events.Init:       "to start a turn",
		events.ReplyStart: "to begin a reply",
		events.Text:       "to write text",
		events.ToolResult: "the return of a tool",
		events.Retry:      "to retry a request",
		events.Failure:    "a failed request",
		events.Hook:       "a hook",
		events.Compaction: "to compact its context",
		events.Result:     "the result of a turn",
	}[last.Kind]
	if step == "" {
		return "it had not begun", ""
	}
	return "its last step was " + step, ""
}
