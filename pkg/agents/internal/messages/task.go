package messages

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Task adds the event for what v says of a task, at its start or later.
func Task(kind events.Kind, v ndjson.Value, out *events.Sink) *events.Task {
	usage := v.Get("usage")
	task := &events.Task{
		ID:          v.Get("task_id").Text(),
		CallID:      v.Get("tool_use_id").Text(),
		ParentID:    v.Get("parent_task_id").Text(),
		Type:        v.Get("subagent_type").Text(),
		Description: v.Get("description").Text(),
		Text:        v.Get("summary").Text(),
		Status:      field.TaskStatus(v.Get("status").Text()),
		Calls:       field.Int(usage.Get("tool_uses")),
		CallsKnown:  usage.Get("tool_uses").Exists(),
		Duration:    field.Millis(usage.Get("duration_ms")),
	}
	if kind == events.TaskEnd && task.Status == events.TaskRunning {
		kind = events.TaskProgress
	}
	out.Add(kind).Task = task
	return task
}

// Notification decodes the prompt that tells an agent that a task has ended, and
// reports whether text is one.
func Notification(text ndjson.Value, out *events.Sink) bool {
	if !field.HasPrefix(text, "<task-notification>") {
		return false
	}
	notification := text.Text()
	task := &events.Task{
		ID:     Tag(notification, "task-id"),
		CallID: Tag(notification, "tool-use-id"),
		Status: field.TaskStatus(Tag(notification, "status")),
		Text:   Tag(notification, "summary"),
	}
	if task.Status != events.TaskRunning {
		out.Add(events.TaskEnd).Task = task
	}
	return true
}

// Tag returns what stands between <name> and </name> in text.
func Tag(text, name string) string {
	_, rest, _ := strings.Cut(text, "<"+name+">")
	value, _, _ := strings.Cut(rest, "</"+name+">")
	return value
}

// IsTaskFile reports whether a record is the small file that stands beside a
// saved subagent's rows, and says which call started it.
func IsTaskFile(r *events.Record) bool {
	return r.Type == "" && r.Get("agentType").Kind() == ndjson.String
}

// TaskFile adds the event for such a file, which a [PendingTask] has to complete.
func TaskFile(r *events.Record, out *events.Sink) {
	out.Add(events.TaskStart).Task = &events.Task{
		CallID:      r.Get("toolUseId").Text(),
		ParentID:    r.Get("parentAgentId").Text(),
		IsAgent:     true,
		Type:        r.Get("agentType").Text(),
		Description: r.Get("description").Text(),
		Status:      field.TaskStatus(r.Get("status").Text()),
	}
}

// A PendingTask holds the start of a saved subagent until its first row gives its id.
type PendingTask struct{ task *events.Task }

// Take reports whether it has taken e to hold. Otherwise it emits the held start
// if e is the row that it waits for.
func (p *PendingTask) Take(e *events.Event, emit func(*events.Event)) bool {
	if e.Kind == events.TaskStart && e.Task.ID == "" {
		p.task = e.Task
		return true
	}
	if p.task != nil && e.TaskID != "" {
		start := e.Sibling(events.TaskStart)
		start.TaskID, start.ParentCall = "", ""
		start.Task = p.task
		start.Task.ID = e.TaskID
		p.task = nil
		emit(start)
	}
	return false
}
