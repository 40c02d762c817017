package events

import (
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Call is an agent's request to run a tool.
type Call struct {
	ID string
	// Reply is the id of the model's reply that holds the call, as in a [Block].
	Reply string
	Tool  string // the agent's name for it
	Kind  ToolKind
	// Subject is the argument that tells most, whole: a path, a script, a pattern.
	// Several paths stand on a line each.
	Subject string
	// Creates is true for an edit that adds a file as well.
	Creates bool
	// Background is true if its work goes on after its result, until a TaskEnd.
	Background bool
	// AgentType is the kind of subagent that the call asks for, and Prompt its task.
	AgentType, Prompt string
	Input             JSON
	// Changes are what the call would do to files, judged by its arguments.
	Changes []Change
	Plan    *Plan
}

// ToolKind is what a tool does, whatever an agent calls it.
type ToolKind string

// The kinds of tool.
const (
	OtherTool     ToolKind = "other"
	ShellTool     ToolKind = "shell"
	ReadTool      ToolKind = "read"
	WriteTool     ToolKind = "write"
	EditTool      ToolKind = "edit"
	GrepTool      ToolKind = "grep"
	GlobTool      ToolKind = "glob"
	ListTool      ToolKind = "list"
	FetchTool     ToolKind = "fetch"
	WebSearchTool ToolKind = "web_search"
	AgentTool     ToolKind = "agent"
	PlanTool      ToolKind = "plan"
	PayloadTool   ToolKind = "payload" // submits structured output
	MCPTool       ToolKind = "mcp"
)

// TakesPath reports whether the subject of such a tool is a path.
func (k ToolKind) TakesPath() bool {
	return k == ReadTool || k == WriteTool || k == EditTool || k == ListTool
}

// A Tool says how to read the calls of one of an agent's tools.
type Tool struct {
	Kind ToolKind
	// Subject names the arguments that can be a call's subject. The first that a call has counts.
	Subject []string
	// Describe, if set, fills in what else the arguments tell.
	Describe func(call *Call, input ndjson.Value, want Want)
}

// An Outcome is what came of a tool call.
type Outcome struct {
	CallID string
	Status CallStatus
	// MayBeDenial is true for an error that only the turn's report can tell
	// from a denial.
	MayBeDenial bool
	// Output is the tool's text. That of a call which did not fail is here only
	// if it is one short line, or was asked for.
	Output string
	// Lines is the length of the output, or of the file that was read.
	Lines int
	// Bytes is the size of the text that the model was given.
	Bytes int
	// ExitCode is that of a command; 0 if the agent gives none.
	ExitCode int
	// Duration is how long the agent says that the call took, if Timed.
	Duration time.Duration
	Timed    bool
	// Changes are what the agent says happened to the files of [Call.Changes], in their order.
	// For several files, changes that have their paths take the place of those.
	Changes []Change
	// TodoID names the item that the call added to the plan.
	TodoID string
	// Task is the subagent or command that the call started, if the agent says.
	Task *Task
}

// CallStatus is how a tool call ended.
type CallStatus string

// The statuses of a call.
const (
	CallOK         CallStatus = "ok"
	CallError      CallStatus = "error"
	CallDenied     CallStatus = "denied"
	CallSkipped    CallStatus = "skipped"
	CallUnfinished CallStatus = "unfinished"
)
