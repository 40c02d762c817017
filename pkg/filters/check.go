// Package filters comes to the verdict on runs. A run passes only if its input
// shows that a model replied and that the main agent ended by itself, and a check
// that was asked for fails if the input cannot support it.
//
// The packages below it hold what else is asked of runs. None knows of terminals.
package filters

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Check is one thing that a verdict looks at.
type Check string

// The checks that are always made.
const (
	NoEvents           Check = "no-events"
	NoResult           Check = "no-result"
	RunError           Check = "run-error"
	StoppedByHook      Check = "stopped-by-hook"
	StoppedEarly       Check = "stopped-early"
	NoReply            Check = "no-reply"
	PluginError        Check = "plugin-error"
	MCPError           Check = "mcp-error"
	Denied             Check = "denied"
	NoStructuredOutput Check = "no-structured-output"
	SubagentUnfinished Check = "subagent-unfinished"
	Damaged            Check = "damaged"
	NoVerdict          Check = "no-verdict"
	Noise              Check = "noise"
	MCPNotReady        Check = "mcp-not-ready"
	SubagentFailed     Check = "subagent-failed"
	HookFailed         Check = "hook-failed"
	CallUnfinished     Check = "call-unfinished"
	EmptyAnswer        Check = "empty-answer"
	ModelFallback      Check = "model-fallback"
	AgentExit          Check = "agent-exit"
	Unreadable         Check = "unreadable"
)

// The checks that a [Policy] adds.
const (
	MaxCost      Check = "max-cost"
	MaxTokens    Check = "max-tokens"
	MaxDuration  Check = "max-duration"
	MaxToolCalls Check = "max-tool-calls"
	RequireTool  Check = "require-tool"
	ForbidTool   Check = "forbid-tool"
	RequireMCP   Check = "require-mcp"
	Schema       Check = "schema"
	Assert       Check = "assert"
	AssertOutput Check = "assert-output"
)

// The checks on what only the reader of a run can see, and passes to [Judge.Report].
const (
	IdleTimeout Check = "idle-timeout"
	Interrupted Check = "interrupted"
)

// A rule is one row of the table of checks.
type rule struct {
	check  Check
	traits traits
	// test makes the check at each of the moments in on.
	on   moments
	test func(trial)
	// asked, for a policy, reports whether the user gave it.
	asked func(*Policy) bool
}

// traits say how a check's findings count.
type traits uint8

const (
	// warns makes them warnings, where otherwise they fail.
	warns traits = 1 << iota
	// excused makes them warnings where a person was in charge.
	excused
	// ends marks the causes for which a run ends too soon. What follows from one is not reported beside it.
	ends
	// follows marks what any such cause can bring about.
	follows
	// final marks a failure that nothing can make good, so that the agent need not go on.
	final
	// always keeps the check in force whichever others are chosen.
	always
	// loading marks the checks that an init settles.
	loading
	// external marks a check that counts as made only if it has a finding or was tested.
	external
)

func (t traits) has(trait traits) bool { return t&trait != 0 }

// rules returns the table of checks. At any one moment they are made in this
// order, so a cause stands above what follows from it.
func rules() []rule {
	atEnd, atInit := on(runs.RunEnded), onEvent(events.Init)
	atTurn, atCall := on(runs.TurnEnded), onEvent(events.ToolCall)|on(runs.CallDenied)
	return []rule{
		{AgentExit, external | ends | follows, onEvent(events.ProcessEnd), testAgentExit, nil},
		{NoEvents, always, onEvent(events.SourceEnd, events.Noise, events.ProcessEnd) | atInputEnd, testNoEvents, nil},
		{NoResult, ends | follows, atEnd, testNoResult, nil},
		{RunError, ends | follows | excused, atTurn | atEnd | onEvent(events.Failure), testRunError, nil},
		{StoppedByHook, ends | excused, atTurn | atEnd, testStoppedByHook, nil},
		{StoppedEarly, ends | follows | excused, atTurn | atEnd, testStoppedEarly, nil},
		{NoReply, ends | follows, atEnd, testNoReply, nil},
		{PluginError, loading | final, atInit | onEvent(events.PluginInstall) | atEnd, testPlugins, nil},
		{MCPError, loading | final, atInit | atEnd, testServerErrors, nil},
		{Denied, excused, on(runs.CallDenied) | atEnd, testDenied, nil},
		{NoStructuredOutput, follows, atEnd, testNoStructuredOutput, nil},
		{SubagentUnfinished, follows | excused, atEnd, testSubagentUnfinished, nil},
		{Damaged, 0, onEvent(events.Damage, events.SourceEnd), testDamaged, nil},
		{NoVerdict, 0, atEnd, testNoVerdict, nil},

		{Noise, warns, onEvent(events.Noise, events.SourceEnd), testNoise, nil},
		{MCPNotReady, warns | loading | final, atInit | atEnd, testServersNotReady, nil},
		{SubagentFailed, warns | follows, on(runs.AgentEnded) | atEnd, testSubagentFailed, nil},
		{HookFailed, warns, onEvent(events.Hook) | atEnd, testHookFailed, nil},
		{CallUnfinished, warns | follows, on(runs.CallEnded, runs.BackgroundEnded) | atEnd, testCallUnfinished, nil},
		{EmptyAnswer, warns | follows, atEnd, testEmptyAnswer, nil},
		{ModelFallback, warns, onEvent(events.Fallback) | atEnd, testModelFallback, nil},

		{MaxCost, final, atInputEnd, testMaxCost, func(p *Policy) bool { return p.MaxCost != nil }},
		{MaxTokens, final, atInputEnd, testMaxTokens, func(p *Policy) bool { return p.MaxTokens != nil }},
		{MaxDuration, final, atInputEnd, testMaxDuration, func(p *Policy) bool { return p.MaxDuration != nil }},
		{MaxToolCalls, final, onEvent(events.ToolCall) | atInputEnd, testMaxToolCalls,
			func(p *Policy) bool { return p.MaxToolCalls != nil }},
		{RequireTool, follows, on(runs.CallEnded, runs.BackgroundEnded) | atEnd, testRequireTool,
			func(p *Policy) bool { return len(p.RequireTools) > 0 }},
		{ForbidTool, final, atCall | atEnd | onEvent(events.Noise), testForbidTool,
			func(p *Policy) bool { return len(p.ForbidTools) > 0 }},
		{RequireMCP, final, atInit | atEnd, testRequireMCP, func(p *Policy) bool { return len(p.RequireServers) > 0 }},
		{Schema, 0, atEnd, testSchema, func(p *Policy) bool { return p.Schema != nil }},
		{Assert, 0, atInputEnd, testAssert, func(p *Policy) bool { return len(p.Assert) > 0 }},
		{AssertOutput, 0, atEnd, testAssertOutput, func(p *Policy) bool { return len(p.AssertOutput) > 0 }},

		{IdleTimeout, external | always | ends, 0, nil, nil},
		{Interrupted, external | always | ends, 0, nil, nil},
		{Unreadable, external | always, onEvent(events.SourceEnd), testUnreadable, nil},
	}
}

// Checks returns every check.
func Checks() (checks []Check) {
	for _, r := range rules() {
		checks = append(checks, r.check)
	}
	return checks
}

// moments is a set of the kinds of update, and of event, at which a check is made.
type moments uint64

// The kinds of update have the low bits, and those of event the bits from firstEvent on.
const (
	firstEvent         = 16
	inputEnd           = 63
	atInputEnd moments = 1 << inputEnd
)

func on(kinds ...runs.UpdateKind) (m moments) {
	for _, kind := range kinds {
		m |= 1 << kind
	}
	return m
}

func onEvent(kinds ...events.Kind) (m moments) {
	for _, kind := range kinds {
		m |= 1 << (firstEvent + kind)
	}
	return m
}

// momentOf returns the number of an update's bit in [moments].
func momentOf(u *runs.Update) int {
	if u.Kind == runs.Observed {
		return firstEvent + int(u.Event.Kind)
	}
	return int(u.Kind)
}
