package codex

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// spawns holds a subagent's events until the call that started it has its result,
// which is all that ties the two. While they are written, its file may be ahead.
type spawns struct {
	// open are the calls that start a subagent and have no result yet.
	open []string
	// waiting are the files whose events are held.
	waiting []string
	held    []*events.Event
}

// maxHeld ends the wait for a call whose result was never saved.
const maxHeld = 200

func (s *spawns) pass(e *events.Event, emit func(*events.Event)) {
	switch {
	case e.Kind == events.ToolCall && e.Call.Kind == events.AgentTool:
		s.open = append(s.open, e.Call.ID)
	case e.Kind == events.ToolResult:
		s.open = slices.DeleteFunc(s.open, func(id string) bool { return id == e.Outcome.CallID })
	case e.Kind == events.TaskStart && len(s.open) > 0:
		s.waiting = append(s.waiting, e.Source)
	}
	if slices.Contains(s.waiting, e.Source) {
		s.held = append(s.held, e.Clone())
	} else {
		emit(e)
	}
	if len(s.open) == 0 || len(s.held) > maxHeld {
		s.release(emit)
	}
}

func (s *spawns) release(emit func(*events.Event)) {
	for _, e := range s.held {
		emit(e)
	}
	*s = spawns{}
}
