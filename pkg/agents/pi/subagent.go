package pi

import (
	"cmp"
	"strconv"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Subagents come from the extension among Pi's examples. One call runs one of them,
// or several, and each update of it repeats all of their messages so far.

// describeSubagentCall describes a call by its first subagent.
func describeSubagentCall(call *events.Call, input ndjson.Value, want events.Want) {
	for first := range field.First(input, "tasks", "chain").Elements() {
		input = first
		break
	}
	call.AgentType = input.Get("agent").Text()
	call.Subject = input.Get("task").Text()
	if want.Has(events.WantPrompts) {
		call.Prompt = call.Subject
	}
}

// decodeSubagents decodes those in a call's result, final or not, and reports whether it has any.
func decodeSubagents(row, result ndjson.Value, isFinal bool, out *events.Sink) bool {
	if !row.Get("toolName").Is(subagentTool) {
		return false
	}
	caller := out.Origin
	call := row.Get("toolCallId").Text()
	number := 0
	for child := range result.Get("details").Get("results").Elements() {
		number++
		task := events.Task{
			ID:          caller.TaskID + "/" + call + "/" + strconv.Itoa(number),
			CallID:      call,
			ParentID:    caller.TaskID,
			IsAgent:     true,
			Type:        child.Get("agent").Text(),
			Description: child.Get("task").Text(),
			Status:      events.TaskRunning,
		}
		out.Add(events.TaskStart).Task = new(task)
		out.TaskID = task.ID
		decodeMessages(child.Get("messages"), &task, out)
		out.Origin = caller
		if isFinal {
			endSubagent(child, &task, out)
		}
	}
	return number > 0
}

// decodeMessages decodes a subagent's conversation, and notes in task what that tells of it.
func decodeMessages(messages ndjson.Value, task *events.Task, out *events.Sink) {
	var first ndjson.Value
	for message := range messages.Elements() {
		first = field.Either(first, message.Get("timestamp"))
		switch role := message.Get("role"); {
		case role.Is("user"):
			decodePrompt(message, out)
		case role.Is("assistant"):
			decodeReply(message, out)
			task.Duration = out.Time.Sub(field.UnixMillis(first))
			decodeCalls(message.Get("content"), task, out)
		case role.Is("toolResult"):
			out.Time = field.UnixMillis(message.Get("timestamp"))
			decodeOutcome(message, message, out)
		}
	}
}

func decodeCalls(content ndjson.Value, task *events.Task, out *events.Sink) {
	for block := range content.Elements() {
		if block.Get("type").Is("toolCall") {
			out.Call(block.Get("id"), out.Word(block.Get("name")), block.Get("arguments"))
			task.Calls++
		} else if text := block.Get("text"); text.Exists() {
			task.Text = text.Text()
		}
	}
}

func endSubagent(child ndjson.Value, task *events.Task, out *events.Sink) {
	task.CallsKnown = child.Get("messages").Exists()
	if !task.CallsKnown {
		addSideUsage(child.Get("usage"), out)
	}
	task.Status = events.TaskCompleted
	if child.Get("exitCode").Int() != 0 || hasFailed(child) || child.Get("status").Is("failed") {
		task.Status = events.TaskFailed
		task.Text = cmp.Or(plainError(child.Get("errorMessage").Text()), child.Get("stderr").Text(), task.Text)
	}
	out.Add(events.TaskEnd).Task = task
}
