package gemini

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/draft"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
)

// A streamSession joins the fragments of a reply, whose end nothing marks, and
// finds the stops that a result calls a success.
type streamSession struct {
	reply draft.Draft

	// failure is why the run may have stopped, until the model goes on.
	failure string
	byHook  bool
}

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	if e.Kind != events.TextDelta {
		s.End(emit)
	}
	switch e.Kind {
	case events.TextDelta:
		s.reply.Add(e)
		s.failure = ""
		if e.Mark == markUnwanted {
			return
		}
	case events.Init, events.ToolCall:
		s.failure = ""
	case events.Failure:
		s.failure = e.Fault.Cause
		s.byHook = e.Mark == markWarning && isHookStop(s.failure)
	case events.ToolResult:
		if e.Mark == markHookStop {
			s.failure = cmp.Or(e.Outcome.Output, "a hook ended the run")
			s.byHook = true
		}
	case events.Result:
		s.complete(e.Report)
		s.failure = ""
	}
	emit(e)
}

// End emits the reply that the fragments so far make up.
func (s *streamSession) End(emit func(*events.Event)) { s.reply.End(events.Text, emit) }

func isHookStop(warning string) bool {
	return field.ContainsAny(strings.ToLower(warning), "hook", "agent execution blocked", "agent execution stopped")
}

func (s *streamSession) complete(report *events.Report) {
	switch {
	case report.Ending == events.Errored:
		report.Error = cmp.Or(report.Error, s.failure)
		if report.Remedy == events.UnknownRemedy {
			// Quota errors keep their words and lose their status.
			apierror.Diagnose(report, 0,
				apierror.Wording{Phrase: "exhausted your daily quota", Remedy: events.Wait},
				apierror.Wording{Phrase: "exhausted your capacity", Remedy: events.Wait},
				apierror.Wording{Phrase: "quota will reset", Remedy: events.Wait},
				apierror.Wording{Phrase: "please retry in", Remedy: events.Wait},
			)
		}
	case s.failure == "":
	case s.byHook:
		report.Stop(events.StoppedByHook, s.failure)
	default:
		report.Stop(events.StoppedEarly, s.failure)
		if strings.Contains(s.failure, "Maximum session turns") {
			report.Remedy = events.RaiseLimit
		}
	}
}
