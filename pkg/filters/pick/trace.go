package pick

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pattern"
	"github.com/streamq/streamq/pkg/runs"
)

// A Trace picks tool calls as they end.
type Trace struct {
	// Tools, unless empty, keeps the calls that match any of the patterns.
	Tools []pattern.Pattern
	// Failed keeps the calls that did not end well.
	Failed bool
	// Final holds back an error that may yet prove to be a denial, until its turn ends.
	Final bool

	held   map[*runs.Run][]*runs.Call
	picked []*runs.Call
}

// Want returns the parts of events that it needs.
func (t *Trace) Want() events.Want { return events.WantOutcomes }

// Calls returns the calls of the update's run that it settles. The list is valid until the next.
func (t *Trace) Calls(u *runs.Update) []*runs.Call {
	t.picked = t.picked[:0]
	switch {
	case u.Kind == runs.CallEnded && t.Final && u.Call.Outcome.MayBeDenial:
		if t.held == nil {
			t.held = map[*runs.Run][]*runs.Call{}
		}
		t.held[u.Run] = append(t.held[u.Run], u.Call)
	case u.Kind == runs.CallEnded:
		t.pick(u.Run, u.Call)
	case u.Kind == runs.TurnEnded || u.Kind == runs.RunEnded:
		for _, c := range t.held[u.Run] {
			t.pick(u.Run, c)
		}
		delete(t.held, u.Run)
	}
	return t.picked
}

func (t *Trace) pick(r *runs.Run, c *runs.Call) {
	if t.Failed && c.Outcome.Status == events.CallOK {
		return
	}
	matches := func(p pattern.Pattern) bool { return p.Matches(ForPattern(r, c)) }
	if len(t.Tools) == 0 || slices.ContainsFunc(t.Tools, matches) {
		t.picked = append(t.picked, c)
	}
}
