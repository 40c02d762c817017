// Package events turns the records that coding agents print into typed events
// that are the same for every agent.
//
// All that is peculiar to an agent is in its dialect: claude*.go, qwen*.go,
// gemini.go and codex.go. A dialect decodes each record by itself, so that
// records can be decoded in parallel, and may then mend the events in order.
// Unknown types become [Other]; a field of an odd type reads as empty.
package events

import (
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Kind says what happened, and which fields of an [Event] are set.
type Kind uint8

// The kinds of event. Each comment names the fields that belong to it.
const (
	Other         Kind = iota // Text is the agent's name for the record
	Init                      // Setup; opens a turn
	Prompt                    // Text
	ReplyStart                // Reply; the model begins to answer
	ReplyEnd                  // the reply ended as it should
	ReplyCut                  // the reply broke off, and its unfinished block does not count
	TextDelta                 // Text; a Text event repeats it, unless it is withdrawn
	ThinkingDelta             // Text
	Text                      // Text, Reply, ID; a whole block
	Thinking                  // Text, Reply, ID
	Withdrawal                // the block with ID no longer counts, or else the latest text
	Continuation              // the next reply goes on where a cut one stopped
	ToolCall                  // Call
	ToolResult                // Outcome
	ToolProgress              // ID of the call, Text
	PlanUpdate                // Plan
	Usage                     // Spend, Reply; of one reply, the largest counts
	TaskStart                 // Task
	TaskProgress              // Task
	TaskEnd                   // Task
	Retry                     // Attempt
	RateLimit                 // Notice
	PluginInstall             // Notice, Text
	Hook                      // Notice, Text
	Compaction                // Notice
	Fallback                  // Notice names the new model, Text the old one
	Denial                    // Call, Text
	Failure                   // Text; an error that the run may yet recover from
	Reset                     // the run goes on under a new session id
	Result                    // Report; closes a turn
	Noise                     // Text says why the input is no event
	Damage                    // Text says what is wrong with the record
	End                       // the source has ended; Dialect is nil if nothing in it was recognised
)

var kindNames = [...]string{
	"other", "init", "prompt", "reply_start", "reply_end", "reply_cut", "text_delta", "thinking_delta", "text", "thinking",
	"withdrawal", "continuation", "tool_call", "tool_result", "tool_progress", "plan", "usage",
	"task_start", "task_progress", "task_end", "retry", "rate_limit", "plugin_install", "hook", "compaction",
	"fallback", "denial", "failure", "reset", "result", "noise", "damage", "end",
}

// String returns the kind's name in machine output.
func (k Kind) String() string { return kindNames[k] }

// An Event is one thing that happened in a run. One record can give several.
//
// The event, Raw, and the structs it points to are reused after the loop's
// step; the strings and slices in them are never changed and may be kept.
type Event struct {
	Kind    Kind
	Dialect *Dialect
	Source  string
	Line    int
	Raw     []byte    // the record
	Time    time.Time // zero if the agent gives none
	Session string    // empty if the record does not say

	// A subagent's events name the call that started it, or its task, or both.
	ParentCall, TaskID string

	Reply string // the id of the model's reply
	ID    string
	Text  string
	// More counts further lines that a Noise or Damage event stands for, in a flood of them.
	More int

	Setup   *Setup
	Call    *Call
	Outcome *Outcome
	Plan    *Plan
	Spend   *Spend
	Task    *Task
	Attempt *Attempt
	Notice  *Notice
	Report  *Report

	hint hint
}

// hint is what a dialect's decoding tells its mending.
type hint struct {
	identity    uint64 // of an event that saved sessions may repeat
	first, last rune   // halves of a surrogate pair at the ends of a delta
	mark        mark
}

type mark uint8

const (
	_             mark = iota
	markAPIError       // text that may be Qwen's report of an API error
	markFragment       // a piece of a Gemini reply
	markSidechain      // a row that names neither its task nor its call
	markCostTotal      // a saved session's running cost
	markTelemetry      // usage from Qwen's telemetry
	markMetadata       // usage that Qwen's telemetry repeats
	markTaskFile       // a task whose id is in the next source
)

// IsMain reports whether the event is the main agent's.
func (e *Event) IsMain() bool { return e.ParentCall == "" && e.TaskID == "" }

// Setup is what an agent has loaded.
type Setup struct {
	Model, Version, Dir string
	// Schema is true if the run has to end in a structured payload.
	Schema                     bool
	Plugins                    []string
	Servers                    []Server
	PluginErrors, ServerErrors []LoadError
}

// A Server is an MCP server. Status is the agent's word for its State.
type Server struct {
	Name, Status string
	State        ServerState
}

// ServerState is whether a server can be used.
type ServerState uint8

// The states of a server. ServerOff is one that was turned off, or any unknown state.
const (
	ServerOff ServerState = iota
	ServerReady
	ServerWaiting
	ServerFailed
)

// A LoadError says why a plugin or server was not loaded.
type LoadError struct{ Name, Message string }

// A Task is a subagent, or a command that runs in the background.
type Task struct {
	ID, CallID string
	ParentID   string // the task that started it, if the agent says
	// IsAgent and Background are known only at the start.
	IsAgent, Background bool
	Type, Description   string
	// Text is the current action, or at the end the summary.
	Text   string
	Status TaskStatus
	// Calls is how many tools it has called, if CallsKnown.
	Calls      int
	CallsKnown bool
	Duration   time.Duration
}

// TaskStatus is how far a task has got.
type TaskStatus string

// The statuses of a task. TaskUnknown is for an end that the agent never reports.
const (
	TaskRunning   TaskStatus = "running"
	TaskCompleted TaskStatus = "completed"
	TaskFailed    TaskStatus = "failed"
	TaskStopped   TaskStatus = "stopped"
	TaskUnknown   TaskStatus = "unknown"
)

func taskStatus(word string) TaskStatus {
	switch word {
	case "completed":
		return TaskCompleted
	case "failed", "errored":
		return TaskFailed
	case "stopped", "killed", "cancelled", "interrupted":
		return TaskStopped
	default:
		return TaskRunning
	}
}

// An Attempt is a request that is about to be repeated. Zero means not given.
type Attempt struct {
	Number, Limit int
	Delay         time.Duration
	Cause         string
}

// A Notice is the state of something beside the conversation.
type Notice struct {
	Name, Status string
	// Trouble is true for a failure, or a limit that is near or reached.
	Trouble bool
	// Ongoing is true while a hook, an install or a compaction is running.
	Ongoing bool
	Until   time.Time // when a rate limit resets
	Tokens  int64     // the size of the context before a compaction
}

// A Plan is the agent's task list, or with Merge a change to it.
type Plan struct {
	Items []Todo
	Merge bool
}

// A Todo is an item of a [Plan]. In a change, empty fields stay as they were.
type Todo struct {
	ID, Text string
	Status   string // "pending", "in_progress", "completed" or "deleted"
}

func millis(v ndjson.Value) time.Duration {
	const aCentury = 100 * 365 * 24 * 3600e3
	ms, _ := number(v).Float()
	return time.Duration(min(max(ms, 0), aCentury) * float64(time.Millisecond))
}
