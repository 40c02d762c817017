package runs

import (
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// searchLimit bounds the lists that are searched for each event. No real run
// comes near it, and made-up input could otherwise take quadratic time.
const searchLimit = 500

// A fold applies events to their runs, and tells of each change.
type fold struct {
	options          Options
	yield            func(*Update, error) bool
	stopped          bool
	update, repeated Update

	// event is the one in hand, and now its time or else its run's latest.
	event *events.Event
	now   time.Time
	// timed is true if now is the event's own time.
	timed bool

	openRuns
	overlap
	history   history
	copies    copies
	processes map[string]*process
	// spareEntries is the storage of an ended run's ledger, for the next run's.
	spareEntries []entry
}

// take passes an event on to apply, unless it is a copy.
func (f *fold) take(e *events.Event) {
	switch {
	case e.Kind == events.SourceEnd:
		f.endSource(e)
		f.emit(Observed, nil, nil)
	case e.Kind == events.Pause:
		f.pause(e)
	case e.Kind == events.SessionEnd:
		f.finishTrace(e.SessionNumber)
		f.event = e
		f.endSession(e.SessionNumber)
	case e.Kind.IsOfProcess():
		f.takeProcessEvent(e)
	case e.Session == "" && !awaitsName(e), e.Kind == events.Noise, e.Kind == events.Damage:
		f.apply(e)
	case e.Dialect.Saved:
		f.takeRow(e)
	default:
		f.takeStep(e)
	}
}

// apply folds an event that is no copy of an earlier one.
func (f *fold) apply(e *events.Event) {
	f.event = e
	r := f.runOf(e)
	if r == nil {
		f.now = e.Time
		f.emit(Observed, nil, nil)
		return
	}
	if r.isCutOff(e) {
		r.noteUnread(e)
		return
	}
	if r.repeatsOpenCall(e) {
		return
	}
	if e.Kind == events.Other || e.Kind == events.Noise || e.Kind == events.Damage {
		r.noteUnread(e)
		f.emit(Observed, r, nil)
		return
	}
	if e.Undercounted {
		r.noteUnread(e)
	}
	f.tick(r, e)
	agent, call := f.applyStep(r, e)
	u := f.prepare(Observed, r, agent)
	u.Call = call
	r.noteActivity(e, u)
	if r.Story != nil {
		f.tell(r, e, u)
	}
	f.send(u)
	if e.Kind == events.ToolCall && len(r.state.early) > 0 && r.Dialect.Saved {
		f.takeEarlyOutcome(r, e.Call.ID)
	}
}

// applyStep returns whom an event is about, and which call if any.
func (f *fold) applyStep(r *Run, e *events.Event) (agent *Agent, call *Call) {
	agent = f.agentOf(r, e)
	switch e.Kind {
	case events.Init:
		f.beginTurn(r, e.Setup)
	case events.Result:
		f.endTurn(r, agent, e.Report)
	case events.ToolCall:
		call = f.startCall(r, agent, e.Call)
	case events.ToolResult:
		call = f.takeOutcome(r, agent, e.Outcome)
	case events.ToolProgress:
		call = r.state.openCall(agent, e.Outcome.CallID)
	case events.Denial:
		call = f.noteDenial(r, agent, e.Call, e.Outcome.Output)
	case events.TaskStart, events.TaskProgress, events.TaskEnd:
		agent = f.applyTask(r, e)
	case events.ReplyUsage:
		f.countReply(r, agent, e.Usage)
	case events.RunningCost:
		f.noteBill(r, e.Bill)
	case events.PlanUpdate:
		r.applyPlan(e.Plan, "")
	case events.Retry:
		r.Counts.Retries++
	case events.Compaction:
		if !e.Notice.Ongoing && !e.Notice.Trouble {
			r.Counts.Compactions++
		}
	case events.Fallback:
		r.Model = e.Notice.Name
	default:
		f.applyText(r, agent, e)
	}
	return agent, call
}

// noteUnread records input in a run that may have held a step or tokens.
func (r *Run) noteUnread(e *events.Event) {
	switch {
	case e.Kind == events.Damage:
		r.state.noteGap(Gap{Kind: DamagedRecord, Line: e.Line})
		r.state.ledger.inexact = true
	case e.Kind == events.Other && e.Unknown.MayBeCall:
		r.state.noteGap(Gap{UnknownRecord, e.Unknown.Type, e.Line})
	case e.Undercounted && e.Kind == events.ReplyUsage:
		// The turn's report may still make up for it.
		r.state.ledger.provisional++
	case e.Undercounted:
		r.state.ledger.inexact = true
	}
}

// noteActivity records what the run did last.
func (r *Run) noteActivity(e *events.Event, u *Update) {
	s := &r.state
	switch e.Kind {
	case events.Text, events.ToolCall, events.ReplyStart, events.Failure, events.ToolResult:
		if !s.showsSteps && !r.Dialect.Attended {
			s.noteGap(Gap{Kind: LostHead, Line: e.Line})
		}
		s.showsSteps = true
		if u.Agent == r.Main && e.Kind != events.Failure && e.Kind != events.ToolResult {
			s.midTurn = true
		}
	case events.Init, events.Retry, events.Hook, events.Compaction, events.Result:
	default:
		return
	}
	r.Last = Activity{Kind: e.Kind, Agent: u.Agent, Call: u.Call, Line: e.Line}
}

// tick sets the fold's time, and widens the run's to include it.
func (f *fold) tick(r *Run, e *events.Event) {
	s := &r.state
	f.now = e.Time
	f.timed = true
	switch {
	case !e.Time.IsZero() && s.clocked:
		// Times from two clocks cannot be compared, so the agent's own replace ours.
		r.Started, r.Ended = time.Time{}, time.Time{}
		s.clocked = false
	case !e.Time.IsZero():
	case (f.options.Clock != nil || e.Process != nil) && (r.Started.IsZero() || s.clocked):
		f.now = f.arrival(e)
		s.clocked = true
	default:
		f.now = r.Ended
		f.timed = false
		return
	}
	if r.Started.IsZero() || f.now.Before(r.Started) {
		r.Started = f.now
	}
	if f.now.After(r.Ended) {
		r.Ended = f.now
	}
}

// put stores into a map that is made when it is first needed.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
