package codex

import (
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A streamSession drops the repeated snapshots of a call, and gives a result its answer.
type streamSession struct {
	open   map[string]bool // the calls that were announced and have not ended
	answer string
}

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	switch e.Kind {
	case events.Init, events.ReplyStart:
		clear(s.open)
		s.answer = ""
	case events.Text:
		s.answer = e.Block.Text
	case events.ToolCall:
		if s.open[e.Call.ID] {
			return
		}
		if s.open == nil {
			s.open = map[string]bool{}
		}
		s.open[e.Call.ID] = true
		s.answer = ""
	case events.ToolResult:
		delete(s.open, e.Outcome.CallID)
	case events.Result:
		s.complete(e.Report)
	}
	emit(e)
}

func (s *streamSession) End(func(*events.Event)) {}

func (s *streamSession) complete(report *events.Report) {
	if report.Ending != events.Claimed {
		return
	}
	report.Answer = s.answer
	// Under --output-schema the payload is the last message.
	if strings.HasPrefix(strings.TrimSpace(s.answer), "{") {
		report.Payload = ndjson.Parse([]byte(s.answer)).Raw()
	}
}
