package events

import (
	"github.com/streamq/streamq/pkg/ndjson"
)

// assistantMessage decodes the message in v, which is streamed or saved.
func (d *decoder) assistantMessage(v ndjson.Value) {
	message := v.Get("message")
	content, usage := message.Get("content"), message.Get("usage")
	if d.wants(WantText|WantDeltas|WantThinking|WantUsage) || d.base.Dialect.Saved {
		d.base.Reply = message.Get("id").Text()
	}
	if d.claudeAPIError(v, message) {
		return
	}
	if content.Kind() == ndjson.String {
		d.block(Text, content, v.Get("uuid"))
	}
	for block := range content.Elements() {
		switch string(block.Get("type").Quoted()) {
		case "text":
			text := block.Get("text")
			d.block(Text, text, v.Get("uuid"))
			d.markQwenAPIError(text, usage)
		case "thinking":
			d.block(Thinking, block.Get("thinking"), v.Get("uuid"))
		case "tool_use":
			d.toolCall(block.Get("id"), d.word(block.Get("name")), block.Get("input"))
		}
	}
	if !d.wants(WantUsage) && !d.base.Dialect.Saved {
		return
	}
	if tokens := apiTokens(usage); tokens != (Tokens{}) {
		// Until a reply has a stop reason, its output count is a placeholder.
		d.usage(Spend{Model: d.word(message.Get("model")), Tokens: tokens, Provisional: !message.Get("stop_reason").Exists()})
	}
}

// userMessage decodes the message in v. details is the tool's structured output.
func (d *decoder) userMessage(v, details ndjson.Value) {
	content := v.Get("message").Get("content")
	if content.Kind() == ndjson.String {
		d.userText(v, content)
	}
	for block := range content.Elements() {
		switch string(block.Get("type").Quoted()) {
		case "text":
			d.userText(v, block.Get("text"))
		case "tool_result":
			output := block.Get("content")
			// Files that were read are most of all output, and details has their length.
			if !d.wants(WantOutputs) && d.wants(WantOutcomes) && details.Get("file").Get("numLines").Exists() {
				output = ndjson.Value{}
			}
			o := d.toolResult(block.Get("tool_use_id"), output, block.Get("is_error").True())
			if !d.refineQwenOutcome(o, output) {
				d.refineClaudeOutcome(o, v, output, details)
			}
		}
	}
}

func (d *decoder) userText(v, text ndjson.Value) {
	switch {
	case isClaudeContinuation(text):
		d.add(Continuation)
	case d.taskNotification(text):
	case !v.Get("isSynthetic").True() && !v.Get("isMeta").True():
		d.prompt(text, v.Get("uuid"))
	}
}

func apiTokens(usage ndjson.Value) (t Tokens) {
	for key, value := range usage.Members() {
		switch string(key) {
		case "input_tokens":
			t.Input = count(value)
		case "cache_creation_input_tokens":
			t.CacheWrite = count(value)
		case "cache_read_input_tokens":
			t.CacheRead = count(value)
		case "output_tokens":
			t.Output = count(value)
		}
	}
	return t
}

// task decodes what both agents say of a task, at its start or later.
func (d *decoder) task(kind Kind, v ndjson.Value) *Task {
	usage := v.Get("usage")
	task := &Task{
		ID: v.Get("task_id").Text(), CallID: v.Get("tool_use_id").Text(), ParentID: v.Get("parent_task_id").Text(),
		Type: v.Get("subagent_type").Text(), Description: v.Get("description").Text(),
		Text: v.Get("summary").Text(), Status: taskStatus(v.Get("status").Text()),
		Calls: int(count(usage.Get("tool_uses"))), CallsKnown: usage.Get("tool_uses").Exists(),
		Duration: millis(usage.Get("duration_ms")),
	}
	if kind == TaskEnd && task.Status == TaskRunning {
		kind = TaskProgress
	}
	d.add(kind).Task = task
	return task
}
