package runs

import (
	"context"
	"iter"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Options are the settings of [Follow].
type Options struct {
	events.Options
	// KeepCalls fills [Run.Calls], which makes memory grow with a run's length.
	KeepCalls bool
	// Clock, if set, gives the time of events that have none. It suits live input.
	Clock func() time.Time
}

// UpdateKind says how a run has changed.
type UpdateKind uint8

// The kinds of update. Each comment names the fields that belong to it.
const (
	// Observed comes once for each event, after the updates that it caused. Run
	// and Agent are nil for an event outside any run; Call is set where it has one.
	Observed   UpdateKind = iota
	RunStarted            // before any other update of the run
	Spoke                 // Agent, Text, Thinking: text that no earlier update held
	BlockEnded            // Agent, Thinking
	Abandoned             // Agent: its latest text no longer counts
	CallEnded             // Call
	CallDenied            // Call, once; it may have ended as an error, or never been shown
	AgentEnded            // Agent
	Spent                 // Spend: more usage is on the run's account
	TurnEnded             // Event holds the main agent's report
	RunEnded              // all that was open has been closed as unfinished
)

// An Update is one change to a run. It is reused after the loop's step; the
// run, agent and call may be kept, and go on changing until the run ends.
type Update struct {
	Kind UpdateKind
	// Event caused the update. It is nil when the input has merely stopped.
	Event    *events.Event
	Run      *Run
	Agent    *Agent
	Call     *Call
	Text     string
	Thinking bool
	Spend    events.Spend
	// Time is the event's, or else the run's latest. It is zero if there is none.
	Time time.Time
}

// Follow reads the sources and yields what happens to their runs. An error is
// that of one source, as in [events.Read]. If ctx ends, the runs still end.
func Follow(ctx context.Context, sources []ndjson.Source, options Options) iter.Seq2[*Update, error] {
	return Fold(events.Read(ctx, sources, options.Options), options)
}

// Fold is [Follow] for events that are already being read.
func Fold(stream iter.Seq2[*events.Event, error], options Options) iter.Seq2[*Update, error] {
	return func(yield func(*Update, error) bool) {
		f := &fold{options: options, yield: yield}
		for event, err := range stream {
			if f.event = event; err != nil {
				f.endRuns(func(r *Run) bool { return !r.Dialect.Saved })
				f.stopped = f.stopped || !yield(nil, err)
			} else {
				f.apply(event)
			}
			if f.stopped {
				return
			}
		}
		f.event = nil
		f.endRuns(func(*Run) bool { return true })
	}
}

// maxOpenRuns bounds how many sessions may be interleaved in one log.
const maxOpenRuns = 64

// searchLimit bounds the lists that are searched for each event. No real run
// comes near it, and made-up input could otherwise take quadratic time.
const searchLimit = 500

type fold struct {
	options Options
	yield   func(*Update, error) bool
	stopped bool
	update  Update

	event   *events.Event
	now     time.Time
	current *Run
	open    []*Run
	started int
	totals  sessionTotals
}

func (f *fold) emit(u Update) {
	u.Event, u.Time = f.event, f.now
	f.update = u
	f.stopped = f.stopped || !f.yield(&f.update, nil)
}

func (f *fold) apply(e *events.Event) {
	switch {
	case e.Kind == events.End:
		f.endRuns(func(r *Run) bool { return !r.Dialect.Saved })
		fallthrough
	case e.Dialect == nil, e.Kind == events.Other, e.Kind == events.Noise, e.Kind == events.Damage:
		f.emit(Update{Kind: Observed, Run: f.current})
		return
	}
	r := f.runOf(e)
	f.tick(r, e)
	u := Update{Kind: Observed, Run: r, Agent: f.agentOf(r, e)}
	switch e.Kind {
	case events.Init:
		f.beginTurn(r, e.Setup)
	case events.Result:
		f.endTurn(r, u.Agent, e.Report)
	case events.ToolCall:
		u.Call = f.startCall(r, u.Agent, e.Call)
	case events.ToolResult:
		u.Call = f.finishCall(r, u.Agent, e.Outcome)
	case events.ToolProgress:
		u.Call = r.state.openCall(u.Agent, e.ID)
	case events.Denial:
		u.Call = f.noteDenial(r, u.Agent, e.Call, e.Text)
	case events.TaskStart, events.TaskProgress, events.TaskEnd:
		u.Agent = f.applyTask(r, e)
	case events.Usage:
		f.countReply(r, u.Agent, e)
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
	case events.Reset:
		r.state.resetting = true
	default:
		f.applyText(r, u.Agent, e)
	}
	r.note(e, &u)
	f.emit(u)
}

// note records what the run did last.
func (r *Run) note(e *events.Event, u *Update) {
	switch e.Kind {
	case events.Text, events.ToolCall, events.ReplyStart, events.Failure:
		r.state.showsSteps = true
		r.state.midTurn = r.state.midTurn || u.Agent == r.Main && e.Kind != events.Failure
		fallthrough
	case events.Init, events.ToolResult, events.Retry, events.Hook, events.Compaction, events.Result:
		r.Last = Activity{Kind: e.Kind, Agent: u.Agent, Call: u.Call, Line: e.Line}
	}
}

func (f *fold) tick(r *Run, e *events.Event) {
	if f.now = e.Time; f.now.IsZero() {
		// Times from two clocks cannot be compared, so an agent's own have the say.
		if f.options.Clock == nil || !r.Started.IsZero() && !r.state.clocked {
			f.now = r.Ended
			return
		}
		f.now, r.state.clocked = f.options.Clock(), true
	} else if r.state.clocked {
		r.Started, r.Ended, r.state.clocked = time.Time{}, time.Time{}, false
	}
	if r.Started.IsZero() || f.now.Before(r.Started) {
		r.Started = f.now
	}
	if f.now.After(r.Ended) {
		r.Ended = f.now
	}
}

// runOf returns the run that an event belongs to, starting it if need be.
func (f *fold) runOf(e *events.Event) *Run {
	r := f.current
	switch {
	case r == nil || r.Dialect.Saved != e.Dialect.Saved:
		r = f.switchRun(e)
	case e.Session == r.Session || e.Session == "":
	case r.state.resetting || r.Session == "" && e.Kind != events.Init || !r.ShowsSteps() && r.Turns == 0:
		// Hooks can run before a resumed session has its id.
		r.Session, r.state.resetting = e.Session, false
	default:
		r = f.switchRun(e)
	}
	f.current, r.Dialect, r.state.lastEvent = r, e.Dialect, f.started
	return r
}

func (f *fold) switchRun(e *events.Event) *Run {
	for _, r := range f.open {
		if r.Session == e.Session && r.Dialect.Saved == e.Dialect.Saved {
			return r
		}
	}
	// An unclosed run may be writing to the same log as the new one. It is given
	// up once a later run has come and gone while it was silent.
	newestDone := 0
	for _, r := range f.open {
		if r.isDone() {
			newestDone = r.Number
		}
	}
	f.endRuns(func(r *Run) bool {
		return r.isDone() || r.state.lastEvent < newestDone || r.Number <= f.started-maxOpenRuns
	})
	f.started++
	r := &Run{Number: f.started, Session: e.Session, Source: e.Source, Line: e.Line, Dialect: e.Dialect}
	r.Main = &Agent{Label: "main", Status: events.TaskRunning}
	f.open = append(f.open, r)
	f.emit(Update{Kind: RunStarted, Run: r, Agent: r.Main})
	return r
}

func (r *Run) isDone() bool {
	return r.Dialect.Attended || !r.Unclosed() && r.state.runningAgents == 0
}

func (f *fold) endRuns(due func(*Run) bool) {
	f.open = slices.DeleteFunc(f.open, func(r *Run) bool {
		if !due(r) {
			return false
		}
		f.endRun(r)
		return true
	})
}

func (f *fold) endRun(r *Run) {
	if r.state.clocked && !r.state.isMeasurable(r.Ended.Sub(r.Started)) {
		r.Started, r.Ended = time.Time{}, time.Time{}
	}
	f.now = r.Ended
	f.endBlock(r, r.Main)
	for _, agent := range r.Subagents {
		f.endBlock(r, agent)
	}
	f.closeCalls(r)
	f.closeAgents(r)
	f.closeAccount(r)
	if r.Dialect.Attended {
		r.Answer = r.state.answer.text()
	} else if r.Unclosed() {
		r.Answer = ""
	}
	if f.current == r {
		f.current = nil
	}
	f.emit(Update{Kind: RunEnded, Run: r, Agent: r.Main})
}
