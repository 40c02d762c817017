package events

import "time"

// Setup is what an agent has loaded.
type Setup struct {
	// ID is something that no other turn's setup has, if the agent gives that.
	ID                  string
	Model, Version, Dir string
	// Implied is true if no record marks the start of a turn, so that this may be the middle of one.
	Implied bool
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
	Error        string // why it failed, if the agent says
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

// A Block is text that a person or a model wrote.
type Block struct {
	// Reply is the id of the model's reply, and ID that of the block. Each is
	// empty unless the agent gives one that no other turn uses.
	Reply, ID string
	Text      string
}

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

// An Attempt is a request that is about to be repeated. Zero means not given.
type Attempt struct {
	Number, Limit int
	Delay         time.Duration
	Cause         string
}

// A Notice is the state of something beside the conversation.
type Notice struct {
	Name, Status string
	// Text is what the agent says of it.
	Text string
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

// A Fault is something that went wrong, with a request or with the input.
type Fault struct {
	Cause string
	// More counts further lines that a Noise or Damage event stands for, in a flood of them.
	More int
	// Foreign is set for noise that is a JSON object outside any run, and so may
	// be the record of an agent that no dialect knows.
	Foreign *Unknown
}

// An Unknown is a record, or a part of one, that no dialect decodes.
type Unknown struct {
	// Type is the agent's name for it.
	Type string
	// MayBeCall is true if it looks like a tool call, which a policy then cannot see.
	MayBeCall bool
}
