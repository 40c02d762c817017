package cursor

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// A streamSession makes whole blocks of deltas, which the stream may or may not
// repeat, and drops the call that each result repeats.
type streamSession struct {
	text, thinking draft
	// streamed is true if deltas have come since the last whole text.
	streamed bool
	open     map[string]bool
}

// A draft is the deltas of one block.
type draft struct {
	start events.Origin
	text  []byte
}

func (d *draft) add(e *events.Event) {
	if len(d.text) == 0 {
		d.start = e.Origin
		d.start.Raw = nil
	}
	d.text = append(d.text, e.Block.Text...)
}

func (d *draft) end(kind events.Kind, emit func(*events.Event)) {
	if len(bytes.TrimSpace(d.text)) > 0 {
		emit(&events.Event{Kind: kind, Origin: d.start, Block: &events.Block{Text: string(d.text)}})
	}
	d.text = d.text[:0]
}

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	isNew := e.Mark != markUnwanted
	switch e.Kind {
	case events.ThinkingDelta:
		s.thinking.add(e)
	case events.Thinking:
		s.thinking.end(events.Thinking, emit)
		isNew = e.Block.Text != ""
	case events.TextDelta:
		s.thinking.end(events.Thinking, emit)
		s.text.add(e)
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
	s.thinking.end(events.Thinking, emit)
	s.text.end(events.Text, emit)
}

// takeText reports whether a whole text is to be passed on. After deltas it is
// only if it adds to them, as it may repeat earlier blocks too.
func (s *streamSession) takeText(e *events.Event, emit func(*events.Event)) bool {
	isNew := !s.streamed
	if len(s.text.text) > 0 && strings.HasPrefix(e.Block.Text, string(s.text.text)) {
		s.text.text = s.text.text[:0]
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
