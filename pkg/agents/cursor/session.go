package cursor

import (
	"github.com/streamq/streamq/pkg/agents/internal/draft"
	"github.com/streamq/streamq/pkg/events"
)

// A streamSession makes whole blocks of deltas, which the stream may or may not
// repeat, and drops the call that each result repeats.
type streamSession struct {
	text, thinking draft.Draft
	// streamed is true if deltas have come since the last whole text.
	streamed bool
	open     map[string]bool
}

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	isNew := e.Mark != markUnwanted
	switch e.Kind {
	case events.ThinkingDelta:
		s.thinking.Add(e)
	case events.Thinking:
		s.thinking.End(events.Thinking, emit)
		isNew = e.Block.Text != ""
	case events.TextDelta:
		s.thinking.End(events.Thinking, emit)
		s.text.Add(e)
		s.streamed = true
	case events.Text:
		isNew = s.takeText(e, emit)
	case events.ToolCall:
		isNew = s.takeCall(e, emit)
	case events.ToolResult:
		delete(s.open, e.Outcome.CallID)
	case events.Init, events.Prompt, events.Result:
		s.End(emit)
		*s = streamSession{}
	}
	if isNew {
		emit(e)
	}
}

// End emits the blocks that the deltas so far make up.
func (s *streamSession) End(emit func(*events.Event)) {
	s.thinking.End(events.Thinking, emit)
	s.text.End(events.Text, emit)
}

// takeText reports whether a whole text is to be passed on. After deltas it is
// only if it adds to them, as it may repeat earlier blocks too.
func (s *streamSession) takeText(e *events.Event, emit func(*events.Event)) bool {
	isNew := !s.streamed
	if s.text.Starts(e.Block.Text) {
		s.text.Discard()
		isNew = true
	}
	s.End(emit)
	s.streamed = false
	return isNew
}

func (s *streamSession) takeCall(e *events.Event, emit func(*events.Event)) bool {
	if s.open[e.Call.ID] && e.Mark == markCompleted {
		return false
	}
	s.End(emit)
	if s.open == nil {
		s.open = map[string]bool{}
	}
	s.open[e.Call.ID] = true
	return true
}
