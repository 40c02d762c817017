// Package events holds the events that are the same for every coding agent, and
// the contract by which a [Dialect] turns one agent's records into them.
//
// It names no agent. The dialects, and the reader that chooses among them, are
// in package agents.
package events

import (
	"bytes"
	"time"
)

// Kind says what happened, and so which one detail of an [Event] is set.
type Kind uint8

// The kinds of event. Each comment starts with the detail that the kind has.
const (
	Other         Kind = iota // Unknown: a record that tells nothing of the run
	Init                      // Setup: a turn begins
	Prompt                    // Block
	ReplyStart                // Block, without text: the model begins to answer
	ReplyEnd                  // none: the reply ended as it should
	ReplyCut                  // none: the reply broke off, and its unfinished block does not count
	TextDelta                 // Block: a piece of text, which a Text event repeats unless it is withdrawn
	ThinkingDelta             // Block
	Text                      // Block: a whole block of text
	Thinking                  // Block
	Withdrawal                // Block, without text: the block with that ID, or else the latest text, no longer counts
	Continuation              // none: the next reply goes on where a cut one stopped
	ToolCall                  // Call
	ToolResult                // Outcome
	ToolProgress              // Outcome: what a call that is still running has to say
	Denial                    // Call, and an Outcome with the reason
	PlanUpdate                // Plan
	ReplyUsage                // Usage
	RunningCost               // Bill
	TaskStart                 // Task
	TaskProgress              // Task
	TaskEnd                   // Task
	Retry                     // Attempt
	RateLimit                 // Notice
	PluginInstall             // Notice
	Hook                      // Notice
	Compaction                // Notice
	Fallback                  // Notice: Name is the new model, and Text the old one
	Failure                   // Fault: an error that the run may yet recover from
	Reset                     // none: the session goes on under a new id
	Result                    // Report: a turn ends
	Noise                     // Fault: input that is no event
	Damage                    // Fault: what is left of a record
	ProcessStart              // none: a supervisor has started the event's Process
	ProcessClock              // none: Time is when the process's next lines came
	ProcessStop               // Exit, with one failure: the supervisor is ending the process for that
	ProcessEnd                // Exit
	SessionEnd                // none: the reader will give no more events the same SessionNumber
	SourceEnd                 // Fault, if the source could not be read; Dialect is nil if nothing in it was recognised
	Pause                     // none: the next event may have to be waited for; only if the reader is asked for it
)

var kindNames = [...]string{
	Other: "other", Init: "init", Prompt: "prompt", ReplyStart: "reply_start", ReplyEnd: "reply_end",
	ReplyCut: "reply_cut", TextDelta: "text_delta", ThinkingDelta: "thinking_delta", Text: "text",
	Thinking: "thinking", Withdrawal: "withdrawal", Continuation: "continuation", ToolCall: "tool_call",
	ToolResult: "tool_result", ToolProgress: "tool_progress", Denial: "denial", PlanUpdate: "plan",
	ReplyUsage: "usage", RunningCost: "running_cost", TaskStart: "task_start", TaskProgress: "task_progress",
	TaskEnd: "task_end", Retry: "retry", RateLimit: "rate_limit", PluginInstall: "plugin_install", Hook: "hook",
	Compaction: "compaction", Fallback: "fallback", Failure: "failure", Reset: "reset", Result: "result",
	Noise: "noise", Damage: "damage", SessionEnd: "session_end", SourceEnd: "source_end", Pause: "pause",
	ProcessStart: "process_start", ProcessClock: "process_clock", ProcessStop: "process_stop", ProcessEnd: "process_end",
}

// String returns the kind's name in machine output.
func (k Kind) String() string { return kindNames[k] }

// IsOfProcess reports whether the kind is a supervisor's word on a process, and not the agent's.
func (k Kind) IsOfProcess() bool { return ProcessStart <= k && k <= ProcessEnd }

// An Event is one thing that happened in a run. One record can give several.
type Event struct {
	Kind Kind
	// Mark is a dialect's note from its Decode to its own [Session].
	Mark uint8
	// Group tells apart the sources that are open at once. It is 0 for those read one after the other.
	Group int32
	Origin

	// The details. The list of kinds says which one an event has; the rest are nil.
	Setup   *Setup
	Block   *Block
	Call    *Call
	Outcome *Outcome
	Plan    *Plan
	Usage   *Usage
	Bill    *Bill
	Task    *Task
	Attempt *Attempt
	Notice  *Notice
	Report  *Report
	Fault   *Fault
	Unknown *Unknown
	Exit    *Exit
}

// An Origin says where an event is from. The events of one record share it.
type Origin struct {
	// Dialect is nil for input that belongs to no session.
	Dialect *Dialect
	// Process is nil unless a supervisor tells of the one that wrote the event.
	Process *Process
	Source  string
	Line    int
	Raw     []byte    // the record
	Time    time.Time // zero if the agent gives none
	// Session is the agent's id for the session, or empty if it has not said.
	Session string
	// SessionNumber tells the sessions of one read apart, also where they have no
	// id or change it. It counts from 1.
	SessionNumber int
	// A subagent's events name the call that started it, or its task, or both.
	ParentCall, TaskID string
	// Undercounted is true if a count of tokens in the record could not be read.
	Undercounted bool
}

// IsMain reports whether the event is the main agent's.
func (o *Origin) IsMain() bool { return o.ParentCall == "" && o.TaskID == "" }

// Sibling returns an event of another kind, without a detail, from the same record.
func (e *Event) Sibling(kind Kind) *Event { return &Event{Kind: kind, Origin: e.Origin} }

// Clone returns a copy that stays valid after a lent event is reused.
func (e *Event) Clone() *Event {
	c := *e
	c.Raw = bytes.Clone(e.Raw)
	// A Sink reuses the memory of these four details, and of no other.
	c.Block = clone(e.Block)
	c.Call = clone(e.Call)
	c.Outcome = clone(e.Outcome)
	c.Usage = clone(e.Usage)
	return &c
}

func clone[T any](detail *T) *T {
	if detail == nil {
		return nil
	}
	return new(*detail)
}

// Want asks for the parts of events that are costly to decode. A verdict, an
// answer and the totals never depend on it.
type Want uint16

// The parts that can be asked for.
const (
	WantDeltas   Want = 1 << iota // TextDelta events, and ThinkingDelta events with WantThinking
	WantThinking                  // Thinking events
	WantPrompts                   // the text of Prompt events, and Call.Prompt
	WantInputs                    // Call.Input
	WantOutcomes                  // Outcome.Lines, Call.Plan, and each Change with its counts
	WantOutputs                   // Outcome.Output of calls that did not fail, and the text of each Change
	WantSizes                     // Outcome.Bytes
	WantOther                     // Other events
	WantStory                     // the story of each run, as package runs keeps it

	// WantAll asks for every part of every event, but for no story.
	WantAll = WantStory - 1
)

// Has reports whether any of parts is asked for.
func (w Want) Has(parts Want) bool { return w&parts != 0 }
