package filters

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Trace picks tool calls as they end.
type Trace struct {
	// Tools, unless empty, keeps the calls that match any of the patterns.
	Tools []Pattern
	// Failed keeps the calls that did not end well.
	Failed bool
	// Final holds back an error that may yet prove to be a denial, until its turn ends.
	Final bool

	held, picked []*runs.Call
}

// Want returns the parts of events that it needs.
func (t *Trace) Want() events.Want {
	if len(t.Tools) > 0 {
		return events.WantOutcomes | events.WantInputs
	}
	return events.WantOutcomes
}

// Calls returns the calls that an update settles, which are valid until the next.
func (t *Trace) Calls(u *runs.Update) []*runs.Call {
	t.picked = t.picked[:0]
	switch {
	case u.Kind == runs.CallEnded && t.Final && u.Call.Outcome.MayBeDenial:
		t.held = append(t.held, u.Call)
	case u.Kind == runs.CallEnded:
		t.pick(u.Call)
	case u.Kind == runs.TurnEnded || u.Kind == runs.RunEnded:
		for _, c := range t.held {
			t.pick(c)
		}
		t.held = nil
	}
	return t.picked
}

func (t *Trace) pick(c *runs.Call) {
	if t.Failed && c.Outcome.Status == events.CallOK {
		return
	}
	if len(t.Tools) == 0 || slices.ContainsFunc(t.Tools, func(p Pattern) bool { return p.Matches(c) }) {
		t.picked = append(t.picked, c)
	}
}
