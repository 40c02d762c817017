package filters

import (
	"fmt"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/schema"
)

// This file holds the checks that need a supervisor.

// testAgentExit reports the agent's exit status, unless the supervisor brought it
// about. For a run without a result, it is the cause.
func testAgentExit(t trial) {
	exit := t.Event.Exit
	t.made = true
	f := Finding{Advice: "See its stderr."}
	switch {
	case exit.StoppedBy != "":
		return
	case exit.Signal != "":
		f.Message = "the agent was ended by a signal (" + exit.Signal + ")"
	case exit.Status != nil && *exit.Status != 0:
		f.Message = fmt.Sprint("the agent exited with status ", *exit.Status, t.exitReason(*exit.Status))
	default:
		return
	}
	if t.process.latest == nil {
		f.Message += "; no event had come"
	} else if t.Run != nil && t.Run.Unclosed() {
		var last string
		last, f.Detail = lastActivity(t.Run)
		f.Message += "; " + last
	}
	t.find(f)
}

func (t trial) exitReason(status int) string {
	// These are how a shell or a launcher passes on its child's end.
	reason := map[int]string{
		126: "a program could not be run",
		127: "a program was not found",
		129: "its terminal was closed",
		130: "it was interrupted",
		137: "it was killed, perhaps for lack of memory",
		143: "it was terminated",
	}[status]
	if agent := t.process.agent(); agent != nil && agent.Launch.ExitStatuses[status] != "" {
		reason = agent.Launch.ExitStatuses[status]
	}
	if reason == "" {
		return ""
	}
	return ": " + reason
}

// agent returns the one that the process's lines are from, or else that was started, or nil.
func (p *processState) agent() *events.Agent {
	if p.latest != nil {
		return p.latest.run.Dialect.Agent
	}
	if dialects, err := agents.Named(p.Agent); err == nil {
		return dialects[0].Agent
	}
	return nil
}

// noteSilentProcess makes the check for no events on a process that has ended.
func (t trial) noteSilentProcess() {
	p := t.process
	// A failure of the process explains its silence.
	hasFailed := p.verdict.Failures > 0 || len(p.exit.Failures) > 0
	if p.latest != nil || hasFailed {
		t.made = t.made || hasFailed
		return
	}
	f := t.source.explain()
	if agent := p.agent(); agent != nil && t.source.hasText {
		f.Advice = agent.Title + " may be printing text. It has to be started with " + agent.Launch.StreamFlags + "."
	} else if t.source.hasText && p.Command != "" {
		f.Advice = "The agent may be printing text. If it is behind a wrapper, name it with --agent."
	}
	t.findHere(f)
}

// checkBudgets fails a limit as soon as the replies so far have crossed it.
func (t trial) checkBudgets() {
	if t.policy.MaxCost == nil && t.policy.MaxTokens == nil {
		return
	}
	spent := t.Spent()
	if limit := t.policy.MaxTokens; limit != nil && spent.Tokens.Total() > *limit {
		t.stopAt(MaxTokens, tokensOver(spent.Tokens.Total(), *limit))
	}
	if limit := t.policy.MaxCost; limit != nil && spent.Cost.USD > *limit {
		t.stopAt(MaxCost, costOver(spent.Cost.USD, spent.Cost.Estimated, *limit))
	}
}

func (t trial) stopAt(limit Check, message string) {
	t.check = t.inForce(limit)
	if t.made || t.process.stopped || t.level(false) != LevelFail {
		return
	}
	t.findHere(Finding{Message: message, Advice: "Raise --" + string(limit) + ", or give the agent a smaller task."})
	// An agent that was handed the limit reports it in this very update, as an error of its own.
	t.process.stopped = true
	t.anyEnded = true
}

// checkOwnSchema validates the payload of an agent that was given a schema, but does not do so itself.
func (t trial) checkOwnSchema() {
	if t.process == nil || t.process.Schema == nil {
		return
	}
	// The agent has accepted it, so one that we cannot read is no fault of the run's.
	own, err := schema.Compile(t.process.Schema)
	if err != nil {
		t.cannotCheck("the agent's schema cannot be used: "+err.Error(), "")
	} else if path, cause := own.Validate(t.Run.Payload); cause != "" {
		message := "the answer breaks the agent's schema at " + path
		t.find(Finding{Message: message, Detail: cause, Line: t.Run.Last.Line})
	}
}
