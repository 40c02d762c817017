package qwen

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
)

// errorLead starts an API error, which is put into the assistant's text, even in mid-sentence.
const errorLead = "[API Error:"

// A streamSession finds what the main agent's last word was, which a result does not say.
type streamSession struct {
	joiner    messages.Joiner
	last      lastWord
	apiError  string // if that was the last word
	announced bool   // a retry, which a second event will repeat
}

type lastWord uint8

const (
	noWord lastWord = iota
	soundText
	toolCall
	toolResult
	emptyReply // after a tool's result
)

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	switch {
	case e.Kind == events.TextDelta, e.Kind == events.ThinkingDelta:
		s.joiner.Join(e)
		if strings.HasPrefix(e.Block.Text, errorLead) {
			return
		}
	case e.Kind == events.Retry:
		isRepeat := s.announced && e.Attempt.Number == 0
		s.announced = e.Attempt.Number != 0
		if isRepeat {
			return
		}
	case e.Kind == events.Result:
		s.complete(e.Report)
	case !e.IsMain():
	case e.Mark == markAPIError:
		s.splitError(e, emit)
		return
	default:
		s.noteStep(e.Kind)
	}
	emit(e)
}

func (s *streamSession) End(func(*events.Event)) {}

func (s *streamSession) noteStep(kind events.Kind) {
	switch {
	case kind == events.Init:
		*s = streamSession{}
	case kind == events.Text:
		*s = streamSession{last: soundText}
	case kind == events.ToolCall:
		*s = streamSession{last: toolCall}
	case kind == events.ToolResult:
		s.last = toolResult
	case kind == events.ReplyUsage && s.last == toolResult:
		s.last = emptyReply
	}
}

// splitError emits a text that ends in an error as the text and a failure.
// Advice may follow the error on further lines.
func (s *streamSession) splitError(e *events.Event, emit func(*events.Event)) {
	text := e.Block.Text
	at := strings.LastIndex(text, errorLead)
	if !strings.HasSuffix(text, "]") && !strings.Contains(text[at:], "]\n") {
		s.noteStep(events.Text)
		emit(e)
		return
	}
	*s = streamSession{apiError: text[at:]}
	e.Block.Text = text[:at]
	if strings.TrimSpace(e.Block.Text) != "" {
		emit(e)
	}
	failure := e.Sibling(events.Failure)
	failure.Fault = &events.Fault{Cause: s.apiError}
	emit(failure)
}

func (s *streamSession) complete(report *events.Report) {
	if report.Anonymous {
		return
	}
	switch {
	case report.Ending != events.Claimed:
	case s.apiError != "", s.last != soundText && strings.HasPrefix(report.Answer, errorLead):
		// Version 0.15 reports an API error as a success.
		report.Fail(cmp.Or(s.apiError, report.Answer))
	case s.last == emptyReply:
		report.Ending = events.Succeeded
	}
	if report.Ending == events.Errored && strings.Contains(report.Error, errorLead) {
		apierror.Diagnose(report, 0,
			apierror.Wording{Phrase: "free tier", Remedy: events.Pay},
			apierror.Wording{Phrase: "daily quota", Remedy: events.Wait},
		)
	}
	*s = streamSession{}
}
