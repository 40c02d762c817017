package runs

import (
	"cmp"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// A Call is a tool call and what came of it.
type Call struct {
	events.Call
	// Outcome has the status unfinished until the call ends.
	Outcome events.Outcome
	// Target is the subject, with paths relative to the working directory.
	Target string
	// Agent made the call, and Subagent is the one that it started, if any.
	Agent, Subagent *Agent
	Source          string
	Line            int
	// Started is zero if the agent gives no times.
	Started time.Time
	// Duration holds if Timed.
	Duration time.Duration
	Timed    bool
	// Hidden is true for a call that is known only from its denial.
	Hidden bool
	// WasError is true for a call that ended as an error and proved to be denied.
	WasError bool

	number int
	twin   *Call // the next open call with the same id, which another agent made
	// denied is set as soon as a denial is known, and reported once it was passed on.
	denied, reported bool
}

// Changed returns what the call did to a file.
func (c *Call) Changed() events.Change {
	if c.Outcome.Change.Known {
		return c.Outcome.Change
	}
	return c.Change
}

type calls struct {
	open map[string]*Call
	// doubtful are the errors of this turn that its report may list as denials.
	doubtful map[string]*Call
	// denied holds the ids that were reported; unseen wait for the report's details.
	denied map[string]bool
	unseen []*Call

	shownCalls, reportedCalls int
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
	c := &Call{Call: *request, Target: request.Subject, Agent: agent, Source: f.event.Source, Line: f.event.Line, Started: f.now}
	c.Outcome.Status = events.CallUnfinished
	if c.Kind.TakesPath() {
		c.Target = r.relative(c.Subject)
	}
	return c
}

func (f *fold) startCall(r *Run, agent *Agent, request *events.Call) *Call {
	f.leaveDraft(r, agent)
	if agent == r.Main {
		r.state.answer.reset()
	}
	s, c := &r.state, f.newCall(r, agent, request)
	s.shownCalls++
	r.Counts.Calls++
	agent.ShownCalls++
	c.number, c.twin = s.shownCalls, s.open[c.ID]
	put(&s.open, c.ID, c)
	agent.Current = c
	if f.options.KeepCalls {
		r.Calls = append(r.Calls, c)
	}
	if c.Kind == events.AgentTool {
		f.spawn(r, c)
	}
	return c
}

func (f *fold) finishCall(r *Run, agent *Agent, outcome *events.Outcome) *Call {
	if agent == r.Main {
		r.state.answer.reset()
	}
	c := r.state.openCall(agent, outcome.CallID)
	if c == nil {
		return nil
	}
	r.state.remove(c)
	c.Outcome = *outcome
	c.Duration = f.now.Sub(c.Started)
	c.Timed = !c.Started.IsZero() && (r.state.isMeasurable(c.Duration) || c.Duration == 0 && !f.event.Time.IsZero())
	if c.denied && c.Outcome.Status == events.CallError {
		c.Outcome.Status = events.CallDenied
	}
	c.Outcome.MayBeDenial = c.Outcome.MayBeDenial && c.Outcome.Status == events.CallError && !r.Dialect.Attended
	switch c.Outcome.Status {
	case events.CallOK:
		if c.Plan != nil && c.Agent == r.Main {
			r.applyPlan(c.Plan, outcome.TodoID)
		}
	case events.CallError:
		r.Counts.Failed++
		if c.Kind == events.PayloadTool {
			r.Counts.SchemaRetries++
		}
		if c.Outcome.MayBeDenial {
			put(&r.state.doubtful, c.ID, c)
		}
	case events.CallSkipped:
		r.Counts.Skipped++
	}
	f.returnFromSpawn(r, c)
	f.endCall(r, c)
	return c
}

func (f *fold) endCall(r *Run, c *Call) {
	if c.Agent.Current == c {
		c.Agent.Current = nil
	}
	f.emit(Update{Kind: CallEnded, Run: r, Agent: c.Agent, Call: c})
	if c.Outcome.Status == events.CallDenied {
		f.reportDenial(r, c)
	}
}

// No one source of denials is complete. There are three: a call's outcome, an
// event of its own, and the list in a turn's report.

func (f *fold) noteDenial(r *Run, agent *Agent, request *events.Call, reason string) *Call {
	c := r.state.openCall(agent, request.ID)
	if c == nil {
		c = f.newCall(r, agent, request)
		c.Hidden, c.Outcome.Status, c.Outcome.Output = true, events.CallDenied, reason
		r.state.unseen = append(r.state.unseen, c)
	}
	c.denied = true
	return c
}

func (f *fold) settleDenials(r *Run, listed []events.Call) {
	s := &r.state
	unseen := make(map[string]*Call, len(s.unseen))
	for _, c := range s.unseen {
		unseen[c.ID] = c
	}
	for i := range listed {
		request := &listed[i]
		c := cmp.Or(s.doubtful[request.ID], s.open[request.ID])
		if c == nil {
			c = f.newCall(r, r.Main, request)
			c.Hidden = true
			if known := unseen[request.ID]; known != nil {
				c.Agent, c.Line, c.Started, c.Outcome = known.Agent, known.Line, known.Started, known.Outcome
			}
		}
		if c.Outcome.Status == events.CallError {
			c.WasError = true
			r.Counts.Failed--
		}
		c.Outcome.Status, c.denied = events.CallDenied, true
		f.reportDenial(r, c)
	}
	for _, c := range s.unseen {
		f.reportDenial(r, c)
	}
	s.unseen, s.doubtful = nil, nil
}

func (f *fold) reportDenial(r *Run, c *Call) {
	// A call that was shown is new even if its id is not: some providers repeat them.
	if c.reported || c.Hidden && c.ID != "" && r.state.denied[c.ID] {
		return
	}
	c.reported = true
	put(&r.state.denied, c.ID, true)
	r.Counts.Denied++
	f.emit(Update{Kind: CallDenied, Run: r, Agent: c.Agent, Call: c})
}

func (f *fold) closeCalls(r *Run) {
	f.settleDenials(r, nil)
	var left []*Call
	for _, c := range r.state.open {
		for ; c != nil; c = c.twin {
			left = append(left, c)
		}
	}
	slices.SortFunc(left, func(a, b *Call) int { return cmp.Compare(a.number, b.number) })
	for _, c := range left {
		if c.denied {
			c.Outcome.Status = events.CallDenied
		}
		f.endCall(r, c)
	}
	r.state.open = nil
	all := r.ShowsSteps()
	for _, agent := range r.Subagents {
		r.Counts.Calls += agent.Calls() - agent.ShownCalls
		all = all && (agent.callsReported || !agent.HidesCalls())
	}
	r.Counts.Calls = max(r.Counts.Calls, r.state.reportedCalls)
	r.Counts.AllCalls = all || r.state.reportedCalls > 0
}

// put stores into a map that is made when it is first needed.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
