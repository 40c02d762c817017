package claude

import (
	"path/filepath"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A savedSession ties each subagent to the call that started it, in the several
// ways that versions have saved them.
type savedSession struct {
	begun      bool
	pending    messages.PendingTask
	sidechains sidechains
	wakeup     wakeup
	// workflows holds the task of each workflow, by the name of its agents' folder.
	workflows map[string]string
}

func (s *savedSession) Next(e *events.Event, emit func(*events.Event)) {
	switch {
	case e.Kind == events.Init && s.begun:
		return
	case e.Kind == events.Init:
		s.begun = true
	case e.Kind == events.ToolResult && e.Outcome.Task != nil:
		s.noteWorkflow(e)
	case e.Kind == events.TaskStart && e.Task.Type == "workflow-subagent":
		e.Task.ParentID = s.workflows[filepath.Base(filepath.Dir(e.Source))]
		// Only the workflow as a whole has an end.
		e.Task.Status = events.TaskUnknown
	}
	if s.pending.Take(e, emit) || s.sidechains.take(e) {
		return
	}
	s.wakeup.observe(e, emit)
	emit(e)
}

func (s *savedSession) End(func(*events.Event)) {}

func (s *savedSession) noteWorkflow(e *events.Event) {
	if folder := ndjson.Parse(e.Raw).Get("toolUseResult").Get("runId").Text(); strings.HasPrefix(folder, "wf_") {
		if s.workflows == nil {
			s.workflows = map[string]string{}
		}
		s.workflows[folder] = e.Outcome.Task.ID
	}
}

// addSidechainRow adds an event that says where a row hangs. In versions 1.0
// only a chain of parents leads from a subagent's row back to its prompt.
func addSidechainRow(r *events.Record, out *events.Sink) {
	row := events.Block{ID: r.Get("uuid").Text(), Reply: r.Get("parentUuid").Text()}
	if row.Reply == "" {
		row.Text = events.TextOf(r.Get("message").Get("content"))
	}
	out.Block(events.Other, row).Mark = markSidechainRow
}

// sidechains finds the call that each inline sidechain belongs to.
type sidechains struct {
	byPrompt map[string][]string // the calls that no chain has claimed
	byRow    map[string]string
	// call is the one for the row at this place.
	call, source string
	line         int
}

// take reports whether e only says where a row hangs. It gives any other event its parent call.
func (s *sidechains) take(e *events.Event) bool {
	if s.byRow == nil {
		s.byRow = map[string]string{}
		s.byPrompt = map[string][]string{}
	}
	if e.Mark == markSidechainRow {
		s.link(e)
		return true
	}
	if e.Line == s.line && e.Source == s.source {
		e.ParentCall = s.call
	}
	if e.Kind == events.ToolCall && e.Call.Kind == events.AgentTool {
		s.byPrompt[e.Call.Prompt] = append(s.byPrompt[e.Call.Prompt], e.Call.ID)
	}
	return false
}

func (s *sidechains) link(e *events.Event) {
	id, parent, prompt := e.Block.ID, e.Block.Reply, e.Block.Text
	call, known := s.byRow[parent]
	if calls := s.byPrompt[prompt]; !known && len(calls) > 0 {
		call = calls[0]
		s.byPrompt[prompt] = calls[1:]
	} else if !known {
		call = "sidechain " + id
	}
	s.byRow[id] = call
	s.call = call
	s.source, s.line = e.Source, e.Line
}
