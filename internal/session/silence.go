package session

import (
	"maps"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// awaited follows which runs have more to come, for --grace.
type awaited struct {
	// runs holds those, and any that were heard from since the last look.
	runs  map[*runs.Run]bool
	heard bool
}

func (a *awaited) observe(u *runs.Update) {
	switch {
	case u.Kind == runs.Observed && u.Event.Kind == events.ProcessStart && len(a.runs) == 0:
		*a = awaited{}
	case u.Run == nil:
	case u.Kind == runs.RunEnded:
		delete(a.runs, u.Run)
	case a.runs == nil:
		a.runs = map[*runs.Run]bool{u.Run: true}
		a.heard = true
	default:
		a.runs[u.Run] = true
	}
}

// isSettled reports whether there was a run, and each has its result and nothing running.
func (a *awaited) isSettled() bool {
	maps.DeleteFunc(a.runs, func(r *runs.Run, _ bool) bool { return r.Settled() })
	return a.heard && len(a.runs) == 0
}

// wake tells the supervisor of an update, which ends a silence.
func (s *session) wake(u *runs.Update) {
	if s.supervisor.KeepsTime() {
		s.supervisor.Wake()
		s.awaited.observe(u)
	}
}

// beforeWait flushes the output, and has the supervisor count the silence that may follow.
func (s *session) beforeWait() {
	if !s.supervisor.KeepsTime() {
		s.flush()
		return
	}
	s.supervisor.Wake()
	s.flush()
	s.supervisor.Wait(s.judge.Silence(s.IdleTimeout), s.awaited.isSettled())
}
