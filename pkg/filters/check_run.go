package filters

import (
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// checkRun makes the default checks that need a run's end.
func (j *Judge) checkRun(r *runs.Run) {
	state, end := j.open[r], Finding{Line: r.Last.Line}
	find := func(check Check, message, detail, advice string) {
		end.Check, end.Message, end.Detail, end.Advice = check, message, detail, advice
		j.find(r, end, j.consequence(r))
	}
	succeeded := !r.Dialect.Attended && !r.Unclosed() && state.last == events.Succeeded
	switch {
	case r.Dialect.Attended:
		j.find(r, Finding{
			Check: NoVerdict, Line: r.Line, Message: "a session like this never records how it ended",
			Advice: "For a verdict, judge the stream of a headless run.",
		}, weight{})
		j.cannotCheck(r, "the source records no results", NoResult, RunError, StoppedByHook, EmptyAnswer)
	case r.Unclosed():
		last, detail := lastActivity(r)
		end.Check, end.Message, end.Detail = NoResult, "the run has no result; "+last, detail
		end.Advice = "The agent was killed, crashed or met a limit: see its stderr, and its exit status, which streamq run explains."
		j.find(r, end, weight{})
		j.cannotCheck(r, "a turn has no result", RunError, StoppedByHook, EmptyAnswer)
	case succeeded && r.Payload == nil && strings.TrimSpace(r.Answer) == "" && !j.wantsPayload(r):
		find(EmptyAnswer, "the run ended without an answer", "", "")
	}

	if r.Payload == nil && j.wantsPayload(r) {
		find(NoStructuredOutput, "no result holds structured output", "",
			"See with streamq trace whether the model tried; ask for it plainly in the prompt, and give the agent its schema.")
	}
	for _, a := range r.Subagents {
		if a.Status == runs.Unfinished || a.Status == events.TaskStopped {
			end.Line = a.Line
			find(SubagentUnfinished, "the run ended before subagent "+a.Label+" had finished", a.Description,
				"Its work may be missing: have the agent wait for it, or accept this with --allow subagent-unfinished.")
		}
	}
	j.noteBlindSpots(r)
}

func (j *Judge) wantsPayload(r *runs.Run) bool {
	return j.rules.Structured || r.Setup != nil && r.Setup.Schema
}

// noteBlindSpots lists the checks that a run's output has nothing to say about.
func (j *Judge) noteBlindSpots(r *runs.Run) {
	if !r.Dialect.ShowsLoad || r.Setup == nil {
		reason := "the input has no init event"
		if r.Setup != nil && !r.Dialect.Attended {
			reason = r.Dialect.Title + " does not say what it loaded"
		}
		j.cannotCheck(r, reason, PluginError, MCPError, MCPNotReady, RequireMCP)
		if r.Payload == nil && !j.rules.Structured {
			j.cannotCheck(r, reason, NoStructuredOutput)
		}
	}
	if !r.Dialect.ShowsDenials {
		j.cannotCheck(r, r.Dialect.Title+" does not report denials", Denied)
	}
	if !r.ShowsSteps() {
		j.cannotCheck(r, "the input has only the result", SubagentUnfinished, SubagentFailed, HookFailed, CallUnfinished, ModelFallback)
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
		events.Init: "to start a turn", events.ReplyStart: "to begin a reply", events.Text: "to write text",
		events.ToolResult: "the return of a tool", events.Retry: "to retry a request", events.Failure: "a failed request",
		events.Hook: "a hook", events.Compaction: "to compact its context", events.Result: "the result of a turn",
	}[last.Kind]
	if step == "" {
		return "it had not begun", ""
	}
	return "its last step was " + step, ""
}
