package copilot

import (
	"cmp"
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// A streamSession makes an init of the records before the first request, and gives
// the result, which has only an exit code, what the records before it told.
type streamSession struct {
	// start and prompt are held until the model is asked.
	start, prompt *events.Event
	turn          turn
}

// A turn is what the main agent has done since the init.
type turn struct {
	begun bool
	// awaitsReply is true if the model is due to reply, and autopilot while it has not called its task complete.
	awaitsReply, autopilot bool
	summary                string
	// stop is why the turn has ended early, and aborted is true if nothing can change that.
	stop    *events.Report
	aborted bool
	// totals is the session's usage, and outdated is true if a model has replied since.
	totals   *events.Report
	outdated bool
}

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	switch {
	case e.Kind == events.Other:
		if e.Unknown.MayBeCall {
			s.End(emit)
		}
		emit(e)
	case e.Kind == events.Init:
		s.addSetup(e)
	case e.Kind == events.Prompt && e.IsMain():
		s.takePrompt(e, emit)
	case e.Kind == events.Result && e.Mark != 0:
		s.turn.keep(e)
	case e.Kind == events.Result:
		s.End(emit)
		s.endTurn(e, emit)
	case e.Kind == events.Hook && !s.turn.begun:
		emit(e)
	default:
		s.End(emit)
		s.turn.observe(e)
		emit(e)
	}
}

func (s *streamSession) addSetup(e *events.Event) {
	if !e.IsMain() {
		return
	}
	if s.start == nil {
		s.start = e.Clone()
		return
	}
	setup := s.start.Setup
	setup.Model = cmp.Or(e.Setup.Model, setup.Model)
	for _, server := range e.Setup.Servers {
		const most = 1000
		if at := slices.IndexFunc(setup.Servers, func(s events.Server) bool { return s.Name == server.Name }); at >= 0 {
			setup.Servers[at] = server
		} else if len(setup.Servers) < most {
			setup.Servers = append(setup.Servers, server)
		}
	}
}

func (s *streamSession) takePrompt(e *events.Event, emit func(*events.Event)) {
	if s.prompt != nil {
		s.End(emit)
	}
	switch {
	case s.turn.begun && s.start == nil:
		s.turn.awaitsReply = true
		emit(e)
		return
	case s.turn.begun:
		// A process loads and is prompted once, so the last one was killed before its result.
		emit(e.Sibling(events.SessionEnd))
	case s.start == nil:
		s.start = e.Clone().Sibling(events.Init)
		s.start.Setup = new(events.Setup)
	}
	s.turn = turn{autopilot: e.Mark == markAutopilot}
	s.start.Setup.ID = e.Block.ID
	s.prompt = e.Clone()
}

// End emits the init and the prompt. What is loaded again in mid-turn is dropped.
func (s *streamSession) End(emit func(*events.Event)) {
	if s.start != nil && !s.turn.begun {
		s.turn.begun = true
		emit(s.start)
	}
	if s.prompt != nil {
		emit(s.prompt)
	}
	s.start, s.prompt = nil, nil
}

func (t *turn) observe(e *events.Event) {
	t.begun = true
	t.outdated = t.outdated || e.Kind == events.ReplyStart
	if !e.IsMain() {
		return
	}
	switch e.Kind {
	case events.ReplyStart, events.ToolCall:
		t.awaitsReply = true
		t.summary = ""
	case events.ReplyEnd:
		t.awaitsReply = e.Mark == markAsksTools
	case events.Text:
		if e.Mark == markSummary {
			t.summary = e.Block.Text
			t.awaitsReply = false
			t.autopilot = false
		}
		if !t.aborted {
			t.stop = nil
		}
	}
}

func (t *turn) keep(e *events.Event) {
	switch {
	case e.Mark == markTotals:
		t.totals = e.Report
		t.outdated = false
	case !e.IsMain(), t.aborted:
	case t.stop == nil || e.Report.Ending == events.Errored && e.Mark == markIfLast:
		t.stop = e.Report
	}
	t.aborted = t.aborted || e.IsMain() && e.Mark == markAborted
}

func (s *streamSession) endTurn(e *events.Event, emit func(*events.Event)) {
	t := s.turn
	s.turn = turn{}
	report := e.Report
	switch {
	case t.stop != nil:
		t.stop.ID = report.ID
		*report = *t.stop
	case report.Ending != events.Claimed:
	case t.awaitsReply:
		report.Stop(events.StoppedEarly, "no reply followed its last step")
	case t.autopilot:
		report.Stop(events.StoppedEarly, "autopilot ended before the model called its task complete")
	default:
		report.Answer = t.summary
	}
	if t.totals != nil {
		report.Totals = t.totals.Totals
		report.Cost = t.totals.Cost
	}
	emit(e)
	if t.totals != nil && (t.outdated || report.Totals == nil) {
		emit(missingUsage(e.Origin))
	}
}
