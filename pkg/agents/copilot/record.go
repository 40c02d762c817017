package copilot

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// This file holds what the stream and a saved session have in common, which is most of their records.

// fit says how well a record fits either of them.
func fit(r *events.Record) events.Fit {
	if r.Get("data").Kind() != ndjson.Object {
		return events.NoFit
	}
	switch r.Type {
	case "assistant.message", "assistant.turn_start", "assistant.turn_end", "user.message", "session.error",
		"tool.execution_start", "tool.execution_complete", "subagent.started", "subagent.completed", "subagent.failed":
		return events.Shared
	}
	switch {
	case r.Get("parentId").Kind() == ndjson.Absent && !r.Get("ephemeral").Exists():
		// Many programs have a type and data.
		if r.Type == "abort" || strings.Contains(r.Type, ".") && r.Get("timestamp").Exists() {
			return events.Unfamiliar
		}
		return events.NoFit
	case r.Type == "abort", isQuiet(r.Type):
		return events.Shared
	default:
		return events.Unfamiliar
	}
}

// isQuiet reports whether a type is known, or of a family that is, to hold no call.
func isQuiet(kind string) bool {
	switch kind {
	case "assistant.message_delta", "assistant.reasoning_delta", "assistant.tool_call_delta",
		"assistant.streaming_delta", "assistant.message_start", "assistant.reasoning", "assistant.turn_end",
		"assistant.turn_retry", "assistant.idle", "assistant.usage", "assistant.intent", "agent.interrupted",
		"commands.changed", "tool.shell_output", "tool.execution_partial_result", "tool.execution_progress":
		return true
	}
	switch family, _, _ := strings.Cut(kind, "."); family {
	case "session", "model", "system", "subagent", "permission", "hook", "skill", "mcp":
		return true
	default:
		return false
	}
}

// begin reads the envelope, and returns the data in it. Most records are
// ignored, so it is called only for those that give an event.
func begin(r *events.Record, out *events.Sink) ndjson.Value {
	data := r.Get("data")
	out.Time = field.Time(r.Get("timestamp"))
	out.TaskID = out.Word(r.Get("agentId"))
	if out.TaskID == "" {
		out.ParentCall = out.Word(data.Get("parentToolCallId"))
	}
	return data
}

func decodeRecord(r *events.Record, out *events.Sink) {
	switch r.Type {
	case "user.message":
		decodePrompt(r, begin(r, out), out)
	case "assistant.turn_start":
		begin(r, out)
		out.Block(events.ReplyStart, events.Block{ID: r.Get("id").Text()})
	case "assistant.message":
		decodeMessage(begin(r, out), out)
	case "tool.execution_start":
		decodeCall(begin(r, out), out)
	case "tool.execution_complete":
		decodeOutcome(begin(r, out), out)
	case "subagent.started", "subagent.completed", "subagent.failed":
		decodeSubagent(r, out)
	case "session.task_complete":
		if data := begin(r, out); data.Get("success").True() || !data.Get("success").Exists() {
			summary := events.Block{Reply: r.Get("id").Text(), Text: data.Get("summary").Text()}
			out.Block(events.Text, summary).Mark = markSummary
		}
	case "session.error":
		out.Failure(begin(r, out).Get("message").Text())
	case "assistant.turn_retry":
		reason := begin(r, out).Get("reason").Text()
		out.Add(events.ReplyCut)
		out.Add(events.Retry).Attempt = &events.Attempt{Cause: strings.ReplaceAll(reason, "_", " ")}
	case "session.compaction_start":
		begin(r, out)
		out.Add(events.Compaction).Notice = &events.Notice{Ongoing: true}
	case "session.compaction_complete":
		data := begin(r, out)
		out.Add(events.Compaction).Notice = &events.Notice{
			Text:    field.Message(data.Get("error")),
			Trouble: !data.Get("success").True(),
			Tokens:  field.Count(data.Get("preCompactionTokens")),
		}
	case "hook.end":
		data := begin(r, out)
		out.Add(events.Hook).Notice = &events.Notice{
			Name:    data.Get("hookType").Text(),
			Text:    field.Message(data.Get("error")),
			Trouble: !data.Get("success").True(),
		}
	default:
		if r.Type == "abort" || isQuiet(r.Type) {
			out.Ignore(r.Value)
		} else {
			out.Unknown(r.Value)
		}
	}
}

func decodePrompt(r *events.Record, data ndjson.Value, out *events.Sink) {
	// The CLI prompts the main agent too: with a skill's text, or to go on.
	source := data.Get("source")
	if out.IsMain() && (source.Exists() && !source.Is("user") || data.Get("isAutopilotContinuation").True()) {
		out.Ignore(r.Value)
		return
	}
	e := out.Prompt(r.Get("id"), data.Get("content"))
	if data.Get("agentMode").Is("autopilot") {
		e.Mark = markAutopilot
	}
}

// decodeMessage decodes a whole reply. Its calls have records of their own.
func decodeMessage(data ndjson.Value, out *events.Sink) {
	id := data.Get("messageId")
	reply := id.Text()
	out.Say(events.Thinking, reply, ndjson.Value{}, data.Get("reasoningText"))
	out.Say(events.Text, reply, ndjson.Value{}, data.Get("content"))
	end := out.Add(events.ReplyEnd)
	for range data.Get("toolRequests").Elements() {
		end.Mark = markAsksTools
	}
}

func decodeSubagent(r *events.Record, out *events.Sink) {
	// It is about a subagent, and not from one.
	out.Time = field.Time(r.Get("timestamp"))
	data := r.Get("data")
	calls := data.Get("totalToolCalls")
	task := &events.Task{
		ID:          r.Get("agentId").Text(),
		CallID:      data.Get("toolCallId").Text(),
		IsAgent:     true,
		Background:  data.Get("executionMode").Is("background"),
		Type:        data.Get("agentName").Text(),
		Description: data.Get("agentDescription").Text(),
		Text:        field.Message(data.Get("error")),
		Calls:       field.Int(calls),
		CallsKnown:  calls.Exists(),
		Duration:    field.Millis(data.Get("durationMs")),
	}
	kind := events.TaskEnd
	switch {
	case r.Type == "subagent.started":
		kind = events.TaskStart
		task.Status = events.TaskRunning
	case r.Type == "subagent.failed":
		task.Status = events.TaskFailed
	case data.Get("cancelled").True():
		task.Status = events.TaskStopped
	default:
		task.Status = events.TaskCompleted
	}
	out.Add(kind).Task = task
}
