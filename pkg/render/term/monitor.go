package term

import (
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// liveness is an agent's state by the clock on the wall.
type liveness struct {
	since, heard time.Time
	retry        *events.Attempt
	compacting   bool
	writing      bool
}

// A monitor follows which agents of the current run show signs of life.
type monitor struct {
	run        *runs.Run
	introduced bool
	agents     map[*runs.Agent]*liveness
	rateLimit  *events.Notice
	wait       *Wait
	// ended is the run once it has.
	ended   *runs.Run
	denials map[string]bool // of hidden calls, that have been shown
}

// observe clears the time at which the agent was last heard. The next snapshot fills
// it in, so the clock is not read for each event.
func (m *monitor) observe(u *runs.Update) {
	if u.Event.Kind == events.ProcessStart {
		m.wait = nil
	}
	if u.Agent == nil {
		return
	}
	m.run = u.Run
	e := u.Event
	live := m.of(u.Agent)
	if e.Kind == events.RateLimit {
		m.rateLimit = e.Notice
		return
	}
	*live = liveness{
		since:      live.since,
		retry:      e.Attempt,
		compacting: e.Kind == events.Compaction && e.Notice.Ongoing,
		writing:    e.Kind == events.TextDelta || e.Kind == events.ThinkingDelta,
	}
}

func (m *monitor) of(a *runs.Agent) *liveness {
	if m.agents == nil {
		m.agents = map[*runs.Agent]*liveness{}
		m.denials = map[string]bool{}
	}
	live := m.agents[a]
	if live == nil {
		live = new(liveness)
		m.agents[a] = live
	}
	return live
}
