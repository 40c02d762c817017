package events

import (
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// This file holds what the saved sessions of Claude Code and Qwen Code share.

// beginRow starts on a row of the conversation. Saved sessions have no init,
// so each such row carries a Setup, of which mending keeps a session's first.
func (d *decoder) beginRow(dialect *Dialect, v, session ndjson.Value) {
	d.begin(dialect, session, v.Get("timestamp"))
	if d.base.Session != d.setupOf {
		d.setupOf = d.base.Session
		d.add(Init).Setup = &Setup{Version: v.Get("version").Text(), Dir: v.Get("cwd").Text()}
	}
	d.base.TaskID = d.word(v.Get("agentId"))
}

// beginUnused starts on a row that gives an Other event at most.
func (d *decoder) beginUnused(v, session ndjson.Value) {
	if d.wants(WantOther) {
		d.begin(nil, session, v.Get("timestamp"))
	}
}

// taskFile decodes the small file that stands beside a subagent's rows.
func (d *decoder) taskFile(v ndjson.Value) bool {
	if v.Get("agentType").Kind() != ndjson.String {
		return false
	}
	dialect := claudeSaved
	if v.Get("parentSessionId").Exists() {
		dialect = qwenSaved
	}
	d.begin(dialect, v.Get("parentSessionId"), ndjson.Value{})
	e := d.add(TaskStart)
	e.hint.mark = markTaskFile
	e.Task = &Task{
		CallID: v.Get("toolUseId").Text(), ParentID: v.Get("parentAgentId").Text(), IsAgent: true,
		Type: v.Get("agentType").Text(), Description: v.Get("description").Text(), Status: taskStatus(v.Get("status").Text()),
	}
	return true
}

// taskNotification decodes the prompt that tells an agent that a task has ended.
func (d *decoder) taskNotification(text ndjson.Value) bool {
	if !hasPrefix(text, "<task-notification>") {
		return false
	}
	notification := text.Text()
	tag := func(name string) string {
		_, rest, _ := strings.Cut(notification, "<"+name+">")
		value, _, _ := strings.Cut(rest, "</"+name+">")
		return value
	}
	task := &Task{ID: tag("task-id"), CallID: tag("tool-use-id"), Status: taskStatus(tag("status")), Text: tag("summary")}
	if task.Status != TaskRunning {
		d.add(TaskEnd).Task = task
	}
	return true
}

type savedState struct {
	session    string
	sidechains sidechains
	// task is from a task file, and waits for the id in the subagent's first row.
	task *Task
	// telemetry is true once the session has shown that it has some.
	telemetry bool
	costs     map[string]float64 // the highest running costs so far
}

func (s *savedState) mend(out *sequence, e *Event) bool {
	if e.Kind == Init {
		if e.Session == s.session {
			return false
		}
		s.session, s.sidechains, s.telemetry = e.Session, sidechains{}, false
	}
	if s.task != nil && e.TaskID != "" {
		start := e.sibling(TaskStart)
		start.Task, s.task = s.task, nil
		start.Task.ID, start.TaskID, start.ParentCall, start.Reply = e.TaskID, "", "", ""
		out.emit(start)
	}
	switch e.hint.mark {
	case markTaskFile:
		s.task = e.Task
		return false
	case markTelemetry:
		s.telemetry = true
	case markMetadata:
		return !s.telemetry
	case markCostTotal:
		return s.takeNewCost(e)
	}
	return s.sidechains.mend(e)
}

// takeNewCost turns a running cost into what it has grown by.
func (s *savedState) takeNewCost(e *Event) bool {
	if s.costs == nil {
		s.costs = map[string]float64{}
	}
	total, before := e.Spend.Cost.USD, s.costs[e.ID]
	s.costs[e.ID] = max(total, before)
	// A total below an earlier one is from another branch of the same history.
	e.Spend.Cost.USD, e.Spend.Provisional, e.ID = max(total-before, 0), total < before, ""
	return e.Spend.Cost.Known
}

// onlyOpensSession reports whether the events from first on are just the Init
// of beginRow, which mending may drop.
func (d *decoder) onlyOpensSession(first int) bool {
	e := &d.events[len(d.events)-1]
	return len(d.events) == first+1 && e.Kind == Init && e.Dialect.Saved
}
