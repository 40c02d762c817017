package runs

import (
	"cmp"

	"github.com/streamq/streamq/pkg/events"
)

// No one source of denials is complete. There are three: a call's outcome, an
// event of its own, and the list in a turn's report.
type denials struct {
	// doubtful are the errors of this turn that its report may list as denials.
	doubtful map[string]*Call
	// deniedIDs are those that were passed on.
	deniedIDs map[string]bool
	// unseen are the denials of calls that were never shown. They wait for the report's details.
	unseen []*Call
}

func (f *fold) noteDenial(r *Run, agent *Agent, request *events.Call, reason string) *Call {
	c := r.state.openCall(agent, request.ID)
	if c == nil {
		c = f.newCall(r, agent, request)
		c.Hidden = true
		c.Outcome = events.Outcome{Status: events.CallDenied, Output: reason}
		r.state.unseen = append(r.state.unseen, c)
	}
	c.denied = true
	return c
}

func (f *fold) settleDenials(r *Run, listed []events.Call) {
	s := &r.state
	var unseen map[string]*Call
	for _, c := range s.unseen {
		put(&unseen, c.ID, c)
	}
	for i := range listed {
		request := &listed[i]
		if s.stopped && s.open[request.ID] != nil {
			continue // It was cut off.
		}
		c := cmp.Or(s.doubtful[request.ID], s.open[request.ID])
		if c == nil {
			c = f.hiddenCall(r, request, unseen[request.ID])
		}
		if c.Outcome.Status == events.CallError {
			c.WasError = true
			r.Counts.Failed--
		}
		c.Outcome.Status = events.CallDenied
		c.denied = true
		f.reportDenial(r, c)
	}
	for _, c := range s.unseen {
		f.reportDenial(r, c)
	}
	s.unseen, s.doubtful = nil, nil
}

// hiddenCall returns a call that only a report's list has the arguments of. announced may be nil.
func (f *fold) hiddenCall(r *Run, request *events.Call, announced *Call) *Call {
	c := f.newCall(r, r.Main, request)
	c.Hidden = true
	if announced != nil {
		c.Agent = announced.Agent
		c.Line = announced.Line
		c.Started = announced.Started
		c.Outcome = announced.Outcome
	}
	return c
}

func (f *fold) reportDenial(r *Run, c *Call) {
	// A call that was shown is new even if its id is not: some providers repeat them.
	if c.reported || c.Hidden && c.ID != "" && r.state.deniedIDs[c.ID] {
		return
	}
	c.reported = true
	put(&r.state.deniedIDs, c.ID, true)
	r.Counts.Denied++
	if c.Hidden && r.Story != nil {
		r.Story.addCall(c)
	}
	f.emitCall(CallDenied, r, c)
}
