package opencode

import "github.com/streamq/streamq/pkg/events"

// A streamSession adds the start and the end of a turn, neither of which has a
// record. Any step may be the last, so it holds each result until it knows.
type streamSession struct {
	inTurn bool
	// first is the session's first step, and opening the turn's. To meet one again is to begin a copy.
	first, opening stepID
	step           step
	// result is the turn's, unless more follows.
	result *events.Event
}

type stepID struct {
	reply string
	time  int64
}

// A step is one request to the model, with its calls.
type step struct {
	reply                       string
	hasText, hasCalls, finished bool
	// rejected is true if a call needed approval, and isSummary if the step compacts the context.
	rejected, isSummary bool
}

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	switch e.Kind {
	case events.ReplyStart:
		s.startStep(e, emit)
	case events.Text:
		s.inTurn = true
		s.step.hasText = true
		e.Block.Reply = s.step.reply
	case events.Thinking:
		e.Block.Reply = s.step.reply
	case events.ToolCall:
		s.inTurn = true
		s.step.hasCalls = true
		s.dropStop()
		e.Call.Reply = s.step.reply
	case events.ToolResult:
		s.step.rejected = s.step.rejected || e.Mark == markRejection
	case events.ReplyUsage:
		if !s.step.finished {
			e.Usage.Reply = s.step.reply
		}
		s.step.finished = true
	case events.Failure, events.Retry:
		s.beginTurn(e, emit)
		s.abandonStep(e, emit)
	case events.Compaction:
		// What looked like an answer was the summary.
		s.result = nil
		s.withdrawText(e, emit)
	case events.ReplyEnd:
		s.finishStep(e, emit)
		return
	case events.Result:
		s.hold(e)
		return
	}
	emit(e)
}

func (s *streamSession) startStep(e *events.Event, emit func(*events.Event)) {
	id := stepID{e.Block.Reply, e.Time.UnixMilli()}
	isCopy := id.reply != "" && (id == s.first || id == s.opening)
	if isCopy || s.hasAnswered() {
		s.End(emit)
	}
	if !s.inTurn {
		s.opening = id
	}
	if s.first.reply == "" {
		s.first = id
	}
	s.beginTurn(e, emit)
	s.abandonStep(e, emit)
	s.step = step{reply: id.reply, isSummary: s.result != nil && s.result.Mark == markOverflow}
	s.result = nil
}

func (s *streamSession) beginTurn(e *events.Event, emit func(*events.Event)) {
	if s.inTurn {
		return
	}
	s.inTurn = true
	start := e.Sibling(events.Init)
	start.Setup = &events.Setup{Implied: true}
	emit(start)
}

// hasAnswered reports whether the model has ended the turn, so that a further step is of another.
func (s *streamSession) hasAnswered() bool {
	if s.result == nil {
		return false
	}
	ending := s.result.Report.Ending
	return ending == events.Succeeded || ending == events.Claimed
}

// dropStop forgets a result that is not an error's.
func (s *streamSession) dropStop() {
	if s.result != nil && s.result.Report.Ending != events.Errored {
		s.result = nil
	}
}

func (s *streamSession) abandonStep(e *events.Event, emit func(*events.Event)) {
	if !s.step.finished {
		s.withdrawText(e, emit)
	}
}

// withdrawText takes back the step's text, unless calls were made on the strength of it.
func (s *streamSession) withdrawText(e *events.Event, emit func(*events.Event)) {
	if s.step.hasText && !s.step.hasCalls {
		withdrawal := e.Sibling(events.Withdrawal)
		withdrawal.Block = new(events.Block)
		emit(withdrawal)
	}
	s.step.hasText = false
}

// finishStep takes the end of a step after which another is due.
func (s *streamSession) finishStep(e *events.Event, emit func(*events.Event)) {
	s.dropStop()
	if e.Mark == markNoReason {
		s.withdrawText(e, emit)
	}
	if s.step.rejected {
		result := e.Sibling(events.Result)
		result.Report = &events.Report{ID: s.step.reply}
		result.Report.Stop(events.StoppedEarly, "it exits at a call that needs approval")
		s.hold(result)
	}
}

func (s *streamSession) hold(e *events.Event) {
	// The step in which an error came may still finish, which does not make up for it.
	if s.result != nil && s.result.Report.Ending == events.Errored && e.Report.Ending != events.Errored {
		return
	}
	s.inTurn = true
	s.result = e.Clone()
	switch {
	case !s.hasAnswered():
	case s.step.isSummary:
		s.result = nil
	case s.step.hasCalls:
		// Some providers give the reason "stop" for a reply with calls too.
		s.result.Report.Stop(events.StoppedEarly, "no reply followed its last tool call")
		s.result.Mark = markGoesOn
	}
}

// MayHaveEnded implements [events.OpenEnded].
func (s *streamSession) MayHaveEnded() bool {
	return s.result != nil && s.result.Mark != markGoesOn && s.result.Mark != markOverflow
}

// End emits the result, if the last step or error gave one.
func (s *streamSession) End(emit func(*events.Event)) {
	if s.result != nil {
		emit(s.result)
	}
	*s = streamSession{first: s.first}
}
