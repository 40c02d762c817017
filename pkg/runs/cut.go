package runs

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// A run whose source ends before its result stays open, as the next file of a
// rotated log may have the rest of it, or a fuller copy all of it.

// mayGoOn reports whether a run's events show that more of them are due, or cannot show that none are.
func (r *Run) mayGoOn() bool {
	return r.Unclosed() || r.Dialect.Attended || r.state.runningAgents > 0 || r.state.runningCommands > 0
}

// endSource ends the runs of a source, but for those that another may continue.
func (f *fold) endSource(e *events.Event) {
	// A log's next file takes up a running process where this one leaves it. The files of a group end together.
	goesOn := func(process string) bool { return e.Group == 0 && f.processes[process] != nil }
	f.releaseWhere(func(t *turnTrace) bool { return t.group == e.Group && !goesOn(t.process) })
	f.event = e
	delete(f.begun, e.Group)
	var own []*Run
	for _, r := range f.bySession {
		if r.state.group == e.Group {
			own = append(own, r)
		}
	}
	for _, r := range inOrder(slices.Values(own)) {
		switch {
		case r.Process == nil || !goesOn(r.Process.ID):
			f.breakOff(r)
		case r.mayGoOn():
			r.state.past.cut = r
		}
	}
}

// breakOff ends a run whose session will have no more events, unless a fuller copy may have the rest.
func (f *fold) breakOff(r *Run) {
	switch {
	case r.Dialect.Saved:
	case r.mayGoOn() && r.Session != "":
		f.unbind(r)
		put(&f.cut, r, struct{}{})
		r.state.past.cut = r
	default:
		f.endRun(r)
	}
}

// cutRun returns the run of an event's session that was cut short, or nil.
func (f *fold) cutRun(t *turnTrace, e *events.Event) *Run {
	switch r := f.openRun(t.session); {
	case r == nil:
		return f.history.session(e).cut
	case r.Unclosed():
		return r
	default:
		return nil
	}
}

// catchUp reports whether the step in hand, in a fuller copy of a log, is the last one that a cut run has.
// What follows it then goes to that run.
func (f *fold) catchUp(t *turnTrace, e *events.Event) bool {
	r := f.cutRun(t, e)
	if r == nil || t.chain != r.state.chain || !t.convinces() {
		return false
	}
	t.held = nil
	t.readAsides = r.state.asides
	f.takeOver(r, t)
	return true
}

// continueRotated gives a turn to a cut run, if it starts in the middle, as in the next file of a rotated log.
func (f *fold) continueRotated(t *turnTrace, e *events.Event, id identity) {
	isInit := func(e *events.Event) bool { return e.Kind == events.Init }
	// A first step that was read before begins a copy, even where the init is only implied.
	begins := func(init *events.Event) bool {
		return isInit(init) && (!init.Setup.Implied || f.copies.seen.has(mix(t.chain, id)))
	}
	r := f.cutRun(t, e)
	if r == nil || begins(e) || slices.ContainsFunc(t.held, begins) {
		return
	}
	t.held = slices.DeleteFunc(t.held, isInit)
	t.chain = r.state.chain
	t.steps = convincingSteps
	t.begun = true
	f.takeOver(r, t)
}

// repeatsOpenCall reports whether an event is a call that began in the log's file before. Some agents
// tell of a call again with its result, and a dialect remembers nothing of an earlier file.
func (r *Run) repeatsOpenCall(e *events.Event) bool {
	if e.Kind != events.ToolCall || e.Source == r.Source || r.Dialect.Saved {
		return false
	}
	c := r.state.open[e.Call.ID]
	return c != nil && c.Source != e.Source && c.Tool == e.Call.Tool && c.Subject == e.Call.Subject
}

// takeOver makes a turn the one that a run gets its events from.
func (f *fold) takeOver(r *Run, t *turnTrace) {
	if overtaken := f.copies.turns[r.state.session]; overtaken != nil && overtaken != t {
		overtaken.dropped = true
	}
	f.unbind(r)
	f.bind(r, t.session)
	r.state.group = t.group
	f.release(t)
}
