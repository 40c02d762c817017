package runs

import (
	"cmp"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// A Call is a tool call and what came of it.
type Call struct {
	// Call has its Changes corrected by the outcome, once there is one.
	events.Call
	// Outcome has the status unfinished until the call ends.
	Outcome events.Outcome
	// Target is the subject, with paths relative to the working directory.
	Target string
	// Agent made the call, and Subagent is the one that it started, if any.
	Agent, Subagent *Agent
	// BackgroundStatus is that of a command that went on after its result, and else empty.
	BackgroundStatus events.TaskStatus
	Source           string
	// Line and EndLine are where it starts and, unless 0, ends.
	Line, EndLine int
	// Started is zero if the agent gives no times.
	Started time.Time
	// Duration holds if Timed.
	Duration time.Duration
	Timed    bool
	// Hidden is true for a call that is known only from its denial.
	Hidden bool
	// WasError is true for a call that ended as an error and proved to be denied.
	WasError bool

	number     int
	startTimed bool  // Started is the call's own time, and not just the run's latest
	twin       *Call // the next open call with the same id, which another agent made
	// denied is set as soon as a denial is known, and reported once it was passed on.
	denied, reported bool
}

// Changed returns how many lines the call added and removed, if that is known.
func (c *Call) Changed() (added, removed int, known bool) {
	for _, change := range c.Changes {
		added += change.Added
		removed += change.Removed
		known = known || change.Counted
	}
	return added, removed, known
}

type calls struct {
	open map[string]*Call
	// early holds the outcomes of calls that were not shown. A saved session may show them later.
	early map[string]*events.Event
	denials

	shownCalls, reportedCalls int
}

// OpenCalls returns the calls that have not returned, in the order in which they started.
func (r *Run) OpenCalls() (open []*Call) {
	for _, first := range r.state.open {
		for c := first; c != nil; c = c.twin {
			open = append(open, c)
		}
	}
	sortByStart(open)
	return open
}

// openCall prefers the agent's own call, as ids can repeat across agents.
func (s *calls) openCall(agent *Agent, id string) *Call {
	first := s.open[id]
	for c, tried := first, 0; c != nil && tried < searchLimit; c, tried = c.twin, tried+1 {
		if c.Agent == agent {
			return c
		}
	}
	return first
}

func (s *calls) remove(c *Call) {
	switch first := s.open[c.ID]; {
	case first == c && c.twin == nil:
		delete(s.open, c.ID)
	case first == c:
		s.open[c.ID] = c.twin
	default:
		for first.twin != c {
			first = first.twin
		}
		first.twin = c.twin
	}
	c.twin = nil
}

func (f *fold) newCall(r *Run, agent *Agent, request *events.Call) *Call {
	c := &Call{Target: request.Subject, Agent: agent, Source: f.event.Source, Line: f.event.Line}
	c.Call = *request
	c.Started = f.now
	c.startTimed = f.timed
	c.Outcome.Status = events.CallUnfinished
	if c.Kind.TakesPath() {
		c.Target = r.Relative(c.Subject)
	} else if c.Plan != nil {
		c.Target = r.describePlan(c.Plan, c.Subject)
	}
	return c
}

func (f *fold) startCall(r *Run, agent *Agent, request *events.Call) *Call {
	s := &r.state
	f.leaveDraft(r, agent)
	if agent == r.Main {
		s.answer.reset()
		s.turn.noteCall(request.Reply)
	}
	c := f.newCall(r, agent, request)
	s.shownCalls++
	r.Counts.Calls++
	agent.ShownCalls++
	c.number = s.shownCalls
	c.twin = s.open[c.ID]
	put(&s.open, c.ID, c)
	agent.Current = c
	if c.Kind == events.AgentTool {
		f.spawn(r, c)
	}
	return c
}

// takeOutcome ends the call that an outcome is for, and returns it. That is nil
// if the input has not shown the call.
func (f *fold) takeOutcome(r *Run, agent *Agent, outcome *events.Outcome) *Call {
	s := &r.state
	c := s.openCall(agent, outcome.CallID)
	if c == nil {
		if len(s.early) < searchLimit {
			put(&s.early, outcome.CallID, f.event.Clone())
		}
		return nil
	}
	// A command can end after the reply that says so.
	if agent == r.Main && s.turn.endsInCall {
		s.answer.reset()
	}
	s.remove(c)
	c.Outcome = *outcome
	c.EndLine = f.event.Line
	// Where only results have a time, the gap between two includes the model's.
	c.Duration = f.now.Sub(c.Started)
	c.Timed = c.startTimed && f.timed && (s.isMeasurable(c.Duration) || c.Duration == 0 && !s.clocked)
	if outcome.Timed {
		c.Duration = outcome.Duration
		c.Timed = true
	}
	c.mergeChanges()
	r.countOutcome(c)
	f.returnFromSpawn(r, c)
	s.goOnInBackground(c)
	f.endCall(r, c)
	return c
}

// takeEarlyOutcome applies the outcome that came before a call, if one did.
func (f *fold) takeEarlyOutcome(r *Run, id string) {
	if early := r.state.early[id]; early != nil {
		delete(r.state.early, id)
		f.apply(early)
	}
}

func (c *Call) mergeChanges() {
	if len(c.Outcome.Changes) == 0 {
		return
	}
	merged := make([]events.Change, max(len(c.Changes), len(c.Outcome.Changes)))
	if len(merged) == 1 || c.Outcome.Changes[0].Path == "" {
		copy(merged, c.Changes)
	}
	for i, reported := range c.Outcome.Changes {
		merged[i] = merged[i].With(reported)
		c.Creates = c.Creates || reported.Action == events.FileAdded
	}
	// What a tool of no known kind says of a file has to name it.
	c.Changes = slices.DeleteFunc(merged, func(change events.Change) bool { return change.Path == "" })
}

func (r *Run) countOutcome(c *Call) {
	o := &c.Outcome
	if c.denied && o.Status == events.CallError {
		o.Status = events.CallDenied
	}
	o.MayBeDenial = o.MayBeDenial && o.Status == events.CallError && !r.Dialect.Attended
	switch o.Status {
	case events.CallOK:
		if c.Plan != nil && c.Agent == r.Main {
			r.applyPlan(c.Plan, o.TodoID)
		}
	case events.CallError:
		r.Counts.Failed++
		if c.Kind == events.PayloadTool {
			r.Counts.SchemaRetries++
		}
		if o.MayBeDenial {
			put(&r.state.doubtful, c.ID, c)
		}
	case events.CallSkipped:
		r.Counts.Skipped++
	}
}

func (f *fold) endCall(r *Run, c *Call) {
	if c.Agent.Current == c {
		c.Agent.Current = nil
	}
	f.emitCall(CallEnded, r, c)
	if c.Outcome.Status == events.CallDenied {
		f.reportDenial(r, c)
	}
}

func (f *fold) closeCalls(r *Run) {
	s := &r.state
	f.settleDenials(r, nil)
	for _, c := range r.OpenCalls() {
		if c.denied {
			c.Outcome.Status = events.CallDenied
		}
		f.endCall(r, c)
	}
	s.open = nil
	for id := range s.early {
		if !s.deniedIDs[id] {
			s.noteGap(Gap{Kind: UnshownCalls, Line: r.Line})
		}
	}
	all := r.ShowsSteps() && s.gap.Kind == NoGap && (s.exited || !r.Unclosed())
	for _, agent := range r.Subagents {
		r.Counts.Calls += agent.Calls() - agent.ShownCalls
		all = all && (agent.callsReported || !agent.HidesCalls())
	}
	r.Counts.Calls = max(r.Counts.Calls, s.reportedCalls)
	r.Counts.AllCalls = all || s.reportedCalls > 0 && !r.Unclosed()
}

func sortByStart(calls []*Call) {
	slices.SortFunc(calls, func(a, b *Call) int { return cmp.Compare(a.number, b.number) })
}
