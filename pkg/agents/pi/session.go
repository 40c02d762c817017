package pi

import (
	"cmp"
	"strconv"

	"github.com/streamq/streamq/pkg/events"
)

// A streamSession makes one turn of the attempts at a prompt, and judges it by its last reply.
type streamSession struct {
	setup *events.Setup
	// inTurn is true from an init to its result, and replied once the turn has a reply.
	inTurn, replied bool
	// timesCalls is true for a version in which a call without a duration has not run.
	timesCalls bool

	// reply is the id of the main agent's reply in progress, or of its latest, and replies counts the process's.
	reply   string
	replies int
	// report is the turn's if no reply follows. It is nil if the turn cannot end yet.
	report *events.Report
	// failedEnd is the end of a failed attempt, which is the turn's unless the next record says otherwise.
	failedEnd *events.Event

	// subagents are the running ones, and current is the one whose messages are being repeated.
	subagents map[string]*progress
	current   *progress
}

// progress counts a subagent's events: those passed on, and those of the record in hand.
type progress struct{ passed, read int }

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	if e.Kind == events.ToolResult && e.Outcome.MayBeDenial {
		e.Outcome.MayBeDenial = false
		if s.timesCalls {
			e.Outcome.Status = events.CallDenied
		}
	}
	switch {
	case !e.IsMain():
		s.takeSubagentEvent(e, emit)
	case e.Kind == events.Init:
		s.begin(e, emit)
	case e.Kind == events.Result:
		s.takeResult(e, emit)
	case e.Kind == events.TaskStart:
		s.startSubagent(e, emit)
	default:
		s.observe(e)
		emit(e)
	}
}

func (s *streamSession) observe(e *events.Event) {
	switch e.Kind {
	case events.Prompt:
		s.report = nil
	case events.ReplyStart:
		// Replies have only their times, which two can share.
		s.replies++
		s.replied = true
		s.reply = e.Block.Reply + "." + strconv.Itoa(s.replies)
		s.report = nil
		e.Block.Reply = s.reply
	case events.Text, events.Thinking:
		e.Block.Reply = s.reply
	case events.ReplyUsage:
		if !e.Usage.Side {
			e.Usage.Reply = s.reply
		}
	case events.ReplyEnd:
		s.timesCalls = e.Mark == markTimed
	case events.ToolCall:
		s.report = nil
		e.Call.Reply = s.reply
	case events.Retry:
		s.failedEnd = nil
	case events.Compaction:
		if e.Mark == markRetrying {
			s.failedEnd = nil
		}
	case events.TaskEnd:
		delete(s.subagents, e.Task.ID)
	}
}

// begin takes the start of a process or of an attempt.
func (s *streamSession) begin(e *events.Event, emit func(*events.Event)) {
	s.End(emit)
	if e.Mark == markAttempt && s.inTurn {
		return
	}
	if e.Mark != markAttempt {
		*s = streamSession{setup: e.Setup}
	}
	s.inTurn = true
	e.Setup = cmp.Or(s.setup, new(events.Setup))
	emit(e)
}

func (s *streamSession) takeResult(e *events.Event, emit func(*events.Event)) {
	switch {
	case e.Mark == markIfLast:
		s.report = e.Report
	case e.Mark == markAttemptEnd && s.report != nil && s.report.Ending == events.Errored:
		s.failedEnd = e.Clone()
	case s.inTurn || s.replied || s.report != nil || e.Report != nil:
		s.endTurn(e, emit)
	}
}

func (s *streamSession) endTurn(e *events.Event, emit func(*events.Event)) {
	e.Report = cmp.Or(e.Report, s.report)
	if e.Report == nil {
		e.Report = new(events.Report)
		if s.replied {
			e.Report.Stop(events.StoppedEarly, "no reply followed its last step")
		}
	}
	*s = streamSession{setup: s.setup, replies: s.replies}
	emit(e)
}

// End emits the result of a failed attempt that nothing has followed.
func (s *streamSession) End(emit func(*events.Event)) {
	if s.failedEnd != nil {
		s.endTurn(s.failedEnd, emit)
	}
}

func (s *streamSession) startSubagent(e *events.Event, emit func(*events.Event)) {
	s.current = s.subagents[e.Task.ID]
	if s.current != nil {
		s.current.read = 0
		return
	}
	if s.subagents == nil {
		s.subagents = map[string]*progress{}
	}
	s.current = new(progress)
	s.subagents[e.Task.ID] = s.current
	emit(e)
}

// takeSubagentEvent drops the events that an earlier update has given. They follow their subagent's TaskStart.
func (s *streamSession) takeSubagentEvent(e *events.Event, emit func(*events.Event)) {
	p := s.current
	p.read++
	if p.read > p.passed {
		p.passed = p.read
		emit(e)
	}
}
