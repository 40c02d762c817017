// Package filters holds what is asked of a stream of runs: the verdict, the
// totals, and the choice of text and calls. It knows nothing of terminals.
package filters

import "slices"

// A Check is one thing that a verdict looks at.
type Check string

// The checks that are always made.
const (
	NoEvents           Check = "no-events"
	NoResult           Check = "no-result"
	RunError           Check = "run-error"
	StoppedByHook      Check = "stopped-by-hook"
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
	AgentExit   Check = "agent-exit"
	Interrupted Check = "interrupted"
	Unreadable  Check = "unreadable"
)

var (
	failing = []Check{
		NoEvents, NoResult, RunError, StoppedByHook, PluginError, MCPError, Denied,
		NoStructuredOutput, SubagentUnfinished, Damaged, NoVerdict,
	}
	warning     = []Check{Noise, MCPNotReady, SubagentFailed, HookFailed, CallUnfinished, EmptyAnswer, ModelFallback}
	policies    = []Check{MaxCost, MaxTokens, MaxDuration, MaxToolCalls, RequireTool, ForbidTool, RequireMCP, Schema, Assert, AssertOutput}
	supervising = []Check{IdleTimeout, AgentExit, Interrupted, Unreadable}

	// loading are the checks that an init settles.
	loading = []Check{PluginError, MCPError, MCPNotReady}
	// excusedIfAttended are warnings where a person was in charge.
	excusedIfAttended = []Check{RunError, StoppedByHook, Denied, SubagentUnfinished}
	// stopping are the checks whose failure is final, so that an agent need not go on.
	stopping = []Check{PluginError, MCPError, MCPNotReady, RequireMCP, ForbidTool, MaxToolCalls, MaxDuration}
)

// Checks returns every check.
func Checks() []Check { return slices.Concat(failing, warning, policies, supervising) }
