package runs

import (
	"maps"
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// A run whose source ends before its result stays open, as the next file of a
// rotated log may have the rest of it, or a fuller copy all of it.

// endSource ends the runs of a source, but for those that another may continue.
func (f *fold) endSource(e *events.Event) {
	// A log's next file takes up a running process where this one leaves it. The files of a group end together.
	goesOn := func(process string) bool { return e.Group == 0 && f.processes[process] != nil }
	f.releaseWhere(func(t *turnTrace) bool { return t.group == e.Group && !goesOn(t.process) })
	f.event = e
	delete(f.begun, e.Group)
	for _, r := range inOrder(maps.Values(f.bySession)) {
		switch {
		case r.state.group != e.Group:
		case r.Process == nil || !goesOn(r.Process.ID):
			f.breakOff(r)
		case r.Unclosed():
			r.state.past.cut = r
		}
	}
}

// breakOff ends a run whose session will have no more events, unless a fuller copy may have the rest.
func (f *fold) breakOff(r *Run) {
	switch {
	case r.Dialect.Saved:
	case r.Unclosed() && r.Session != "":
		f.unbind(r)
		put(&f.cut, r, struct{}{})
		r.state.past.cut = r
	default:
		f.endRun(r)
	}
}

// continueCutRun reports whether the step in hand is the next one of a run that
// was cut short: in a fuller copy of its log, or in the next file of a rotated one.
func (f *fold) continueCutRun(t *turnTrace, e *events.Event, id identity) bool {
	r := f.openRun(t.session)
	if r == nil {
		r = f.history.session(e).cut
	}
	if r == nil || !r.Unclosed() {
		return false
	}
	isInit := func(e *events.Event) bool { return e.Kind == events.Init }
	// A first step that was read before begins a copy, even where the init is only implied.
	begins := func(init *events.Event) bool {
		return isInit(init) && (!init.Setup.Implied || f.copies.seen.has(mix(t.chain, id)))
	}
	switch {
	case t.steps > 0 && t.chain == r.state.chain && t.convinces():
		t.held = lastUsage(t.held)
	case t.steps == 0 && !begins(e) && !slices.ContainsFunc(t.held, begins):
		t.held = slices.DeleteFunc(t.held, isInit)
		t.chain = r.state.chain
		t.steps = convincingSteps
	default:
		return false
	}
	if overtaken := f.copies.turns[r.state.session]; overtaken != nil && overtaken != t {
		overtaken.dropped = true
	}
	f.unbind(r)
	f.bind(r, t.session)
	r.state.group = e.Group
	f.release(t)
	return true
}

// lastUsage returns the usage that follows the last of some steps. A cut may
// have come before it, and if not, a reply with an id is still counted once.
func lastUsage(held []*events.Event) (usage []*events.Event) {
	for _, e := range held {
		if id, _ := identify(e); id != 0 {
			usage = nil
		} else if e.Kind == events.ReplyUsage && e.Usage.Reply != "" {
			usage = append(usage, e)
		}
	}
	return usage
}
