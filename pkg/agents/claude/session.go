package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
)

// A streamSession carries what precedes a result over to it.
type streamSession struct {
	joiner messages.Joiner
	wakeup wakeup
	// reply and model are those of the main agent's latest reply.
	reply, model string

	turn turn
}

// A turn is what has happened since the last result.
type turn struct {
	// replied is true once a model has written, and synthetic once the CLI has in its place.
	replied, synthetic bool
	// refused are the calls that ended as if a person had said no, as an interrupted one does too.
	refused []string

	// These hold until the main agent goes on.
	failure    string
	passing    bool // the failure is of a kind that passes with time
	limitReset time.Time
	blocked    string // why a hook has ended the turn
}

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	s.wakeup.observe(e, emit)
	switch e.Kind {
	case events.TextDelta, events.ThinkingDelta:
		s.joiner.Join(e)
	case events.ReplyStart:
		s.reply = e.Block.Reply
	case events.ReplyUsage:
		s.completeUsage(e)
	case events.ToolResult:
		if e.Outcome.MayBeDenial && strings.HasPrefix(e.Outcome.Output, userRefusal) {
			s.turn.refused = append(s.turn.refused, e.Outcome.CallID)
		}
	case events.Result:
		if e.IsMain() {
			s.turn.complete(e.Report)
			s.turn = turn{}
		}
	default:
		s.turn.observe(e)
	}
	emit(e)
}

func (s *streamSession) End(func(*events.Event)) {}

func (s *streamSession) completeUsage(e *events.Event) {
	if e.Mark == markFinalUsage {
		e.Usage.Reply = s.reply
		e.Usage.Model = s.model
	} else if e.Usage.Reply == s.reply {
		s.model = e.Usage.Model
	}
}

func (t *turn) observe(e *events.Event) {
	if !e.IsMain() {
		return
	}
	switch e.Kind {
	case events.Failure:
		t.failure = e.Fault.Cause
		t.passing = e.Mark == markPassingError
		t.synthetic = t.synthetic || e.Mark == markLocalError
	case events.RateLimit:
		t.limitReset = time.Time{}
		if e.Notice.Status == limitReached {
			t.limitReset = e.Notice.Until
		}
	case events.Hook:
		if e.Mark == markBlockingHook {
			t.blocked = e.Notice.Text
		}
	case events.Init:
		t.failure, t.blocked = "", ""
		t.passing = false
	case events.Text, events.ToolCall:
		if e.Mark == markSynthetic {
			t.synthetic = true
		} else {
			*t = turn{replied: true, refused: t.refused}
		}
	}
}

func (t *turn) complete(report *events.Report) {
	report.Local = !t.replied && (report.Local || t.synthetic)
	switch {
	case report.Ending == events.Errored:
		t.explain(report)
	case t.blocked != "":
		report.Stop(events.StoppedByHook, t.blocked)
	case report.Local:
		report.Error = t.failure
	case t.failure != "" && report.Ending == events.Claimed:
		// The API's error was the last word, whatever the result says.
		report.Fail(t.failure)
		t.explain(report)
	}
}

func (t *turn) explain(report *events.Report) {
	if report.Remedy == events.Resume {
		wasInterrupted := func(call events.Call) bool { return slices.Contains(t.refused, call.ID) }
		report.Denials = slices.DeleteFunc(report.Denials, wasInterrupted)
	}
	report.Error = cmp.Or(report.Error, t.failure)
	if report.Remedy == events.UnknownRemedy && t.failure == report.Error && isAPIError(report.Error) {
		diagnose(report, 0)
	}
	if report.Remedy == events.UnknownRemedy && t.passing {
		const tooManyRequests = 429
		diagnose(report, tooManyRequests)
	}
	if report.Remedy == events.Wait && !t.limitReset.IsZero() {
		report.Reset = events.ResetTime{At: t.limitReset}
	}
}

// A wakeup is the call that asked for another turn, if any. That turn ends it.
type wakeup struct{ callID string }

func (w *wakeup) observe(e *events.Event, emit func(*events.Event)) {
	isNew := e.Kind == events.ToolCall && e.Call.Tool == wakeupTool
	if w.callID != "" && (isNew || e.Kind == events.Init || e.Kind == events.Prompt && e.IsMain()) {
		end := e.Sibling(events.TaskEnd)
		end.Task = &events.Task{CallID: w.callID, Status: events.TaskCompleted}
		w.callID = ""
		emit(end)
	}
	if isNew {
		w.callID = e.Call.ID
	}
}
