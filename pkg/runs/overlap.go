package runs

import "github.com/streamq/streamq/pkg/events"

// A run that has its result may get another turn, so it stays open until the next
// run begins. Among runs that go on at once that may be much later, or never, so
// [Options.EndPromptly] ends it as soon as the input turns to something else.

// overlap is what the fold knows of runs that go on at once.
type overlap struct {
	// speaker is the run of the last event.
	speaker *Run
	// overlaps is true once two were open at once, or may be.
	overlaps bool
	// begun counts the runs of each group of sources.
	begun map[int32]int
}

func (o *overlap) noteStart(r *Run) {
	o.speaker = r
	if !r.state.continues {
		put(&o.begun, r.state.group, o.begun[r.state.group]+1)
	}
}

// turnTo notes that the event in hand is of an open run.
func (f *fold) turnTo(r *Run, e *events.Event) {
	if r == f.speaker || !f.options.EndPromptly {
		return
	}
	f.overlaps = true
	f.speaker = r
	f.endSettledRuns(e, r)
}

// pause ends what is settled, unless the input may have just one run.
func (f *fold) pause(e *events.Event) {
	f.overlaps = f.overlaps || e.Group != 0 || len(f.bySession) > 1
	if f.options.EndPromptly && f.overlaps {
		f.event = e
		f.endSettledRuns(e, nil)
	}
}

// A settling is the session of a run that was ended, and how many runs its group had by then.
type settling struct{ session, begun int }

// An achievement is what any one of a run's turns can do for all of them.
type achievement struct {
	replied bool
	payload events.JSON
}

// resumePromptEnd reports whether a new run is a further turn of one that would still
// be open, had it not been ended promptly. It then gives it that run's number, so
// that the runs are numbered and counted as in any other reading.
func (f *fold) resumePromptEnd(r *Run, e *events.Event) bool {
	past := r.state.past
	if !f.options.EndPromptly || past.settled != (settling{e.SessionNumber, f.begun[e.Group]}) {
		return false
	}
	r.Number = past.number
	r.state.continues = true
	if past.achieved != nil {
		r.Replied, r.Payload = past.achieved.replied, past.achieved.payload
	}
	return true
}
