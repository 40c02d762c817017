package runs

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// A log may be read twice: whole or cut short, in another file or in the same.
// But a session that was resumed has the same id too, and can begin with the
// same steps. So the events of a turn are held while they match a turn that was
// read before. If they match to its end they are dropped, and otherwise released.
//
// A turn is known by a chain of hashes over its steps. Only three links are
// remembered: the first, the one that makes a chance match unlikely, and the last.

// convincingSteps is how many steps without ids of their own have to match before
// a turn that is cut short counts as a copy.
const convincingSteps = 4

type copies struct {
	seen identitySet
	// turns holds the turn in progress of each session, and latest the one used last.
	turns  map[int]*turnTrace
	latest *turnTrace
	// resultIsCopy is true while the fold applies a result that it has had before.
	resultIsCopy bool
}

// A turnTrace follows a turn from its first event to the start of the next turn.
type turnTrace struct {
	session int
	group   int32
	// process is the id of the one that writes it, if known, and isNew is true if that shows it to be no copy.
	process string
	isNew   bool
	// chain covers the steps so far.
	chain identity
	steps int
	// asides counts the other events since the last of them. A cut copy had the first readAsides.
	asides, readAsides int
	unique             bool // one of them has an id of its own
	begun              bool // with an init, or in place of one
	closed             bool
	// resultIsCopy is true if it closed with a result that was read before.
	resultIsCopy bool

	// holding is true while the turn may be a copy, and dropped once it has proved one.
	holding, dropped bool
	held             []*events.Event
}

// copyState is what the fold remembers of a run to count it once.
type copyState struct {
	past *pastSession
	// repeats is true if the session was read before in the other form, saved or logged.
	repeats bool
	// continues is true for more rows of a saved session that was read before, and
	// for more turns of a run that was ended promptly.
	continues bool
	allLogged bool
	// chain and asides are those of its latest turn.
	chain        identity
	asides       int
	nextTurnHeld bool
	// copiedTurns counts the results that an earlier record had too.
	copiedTurns int
}

// awaitsName reports whether an event's session will get its id only with its
// result. Until then, it may be any session that was read before.
func awaitsName(e *events.Event) bool {
	return e.Session == "" && e.Dialect != nil && e.Dialect.Shows.Has(events.ShowsSessionLast)
}

func (f *fold) traceOf(e *events.Event) *turnTrace {
	c := &f.copies
	if c.latest == nil || c.latest.session != e.SessionNumber {
		c.latest = c.turns[e.SessionNumber]
	}
	if c.latest == nil {
		c.latest = new(turnTrace)
		f.beginTrace(c.latest, e)
		put(&c.turns, e.SessionNumber, c.latest)
	}
	return c.latest
}

func (f *fold) beginTrace(t *turnTrace, e *events.Event) {
	*t = turnTrace{session: e.SessionNumber, group: e.Group, chain: sessionKey(e), isNew: f.isNewAttempt(e)}
	t.holding = !e.Dialect.Saved && !t.isNew && (awaitsName(e) || f.history.knows(e))
	if e.Process != nil {
		t.process = e.Process.ID
		p := f.processOf(e)
		p.heard = p.heard || t.holding
		// The id of a process that is read again is as good as a step's own.
		t.unique = p.isCopy
	}
}

func (f *fold) takeStep(e *events.Event) {
	t := f.traceOf(e)
	id, unique := identify(e)
	if e.Kind == events.Init && t.begun || t.closed && (id != 0 || e.Kind == events.Init) {
		f.endTrace(t)
		f.beginTrace(t, e)
	}
	if t.dropped {
		return
	}
	t.begun = t.begun || id != 0 || e.Kind == events.Init
	if t.holding && t.steps == 0 && (id != 0 || e.Kind == events.TaskEnd) {
		f.continueRotated(t, e, id)
	}
	isNew := false
	if id != 0 {
		isNew = f.extend(t, e, id, unique)
	} else {
		t.asides++
	}
	switch {
	case id == 0 && t.asides <= t.readAsides, id != 0 && t.holding && f.catchUp(t, e):
		// A cut copy had this event.
	case !t.holding:
		f.applyTraced(t, e)
	case isNew || id != 0 && !t.unique && f.options.Clock != nil:
		// A match without ids is not worth holding live output back for.
		f.release(t)
		f.applyTraced(t, e)
	case t.closed:
		f.drop(t)
	default:
		t.held = append(t.held, e.Clone())
		f.markHeld(t, true)
	}
}

// extend adds a step to a turn's chain, and reports whether that shows the turn to be new.
func (f *fold) extend(t *turnTrace, e *events.Event, id identity, unique bool) (isNew bool) {
	seen := &f.copies.seen
	t.chain = mix(t.chain, id)
	t.steps++
	t.asides, t.readAsides = 0, 0
	t.unique = t.unique || unique
	t.closed = e.Kind == events.Result && e.IsMain() && !e.Report.Anonymous
	if t.closed || t.steps == 1 || t.steps == convincingSteps {
		isNew = seen.add(t.chain)
	}
	if !t.closed {
		return isNew
	}
	t.resultIsCopy = f.copies.noteResult(mix(id, sessionKey(e)), unique || t.steps == 1) && !t.isNew
	return isNew && (!t.resultIsCopy || !t.holding)
}

// noteResult reports whether a result was read before, perhaps with other steps,
// as one record of a turn may lack some. Two turns can end alike, so one of the
// two has to be decisive: to have an id of its own, or to stand alone.
func (c *copies) noteResult(result identity, decisive bool) bool {
	decisiveResult := mix(result, result)
	isCopy := c.seen.has(decisiveResult) || decisive && c.seen.has(result)
	if decisive {
		c.seen.add(decisiveResult)
	} else {
		c.seen.add(result)
	}
	return isCopy
}

func (f *fold) applyTraced(t *turnTrace, e *events.Event) {
	f.copies.resultIsCopy = e.Kind == events.Result && t.resultIsCopy
	f.apply(e)
	if r := f.latest; r != nil {
		r.state.chain, r.state.asides = t.chain, t.asides
	}
}

func (t *turnTrace) convinces() bool { return t.unique || t.steps >= convincingSteps }

func (f *fold) release(t *turnTrace) {
	t.holding = false
	f.markHeld(t, false)
	for _, e := range t.held {
		f.apply(e)
	}
	t.held = nil
}

func (f *fold) drop(t *turnTrace) {
	t.held = nil
	t.dropped = true
	f.release(t)
}

func (f *fold) markHeld(t *turnTrace, held bool) {
	if r := f.openRun(t.session); r != nil {
		r.state.nextTurnHeld = held && t.begun
	}
}

// endTrace settles a turn that will get no more events.
func (f *fold) endTrace(t *turnTrace) {
	if t.holding && !t.convinces() {
		f.release(t)
	} else {
		f.drop(t)
	}
}

func (f *fold) finishTrace(session int) {
	if t := f.copies.turns[session]; t != nil {
		f.endTrace(t)
		f.copies.forget(session)
	}
}

func (c *copies) forget(session int) {
	delete(c.turns, session)
	c.latest = nil
}

// sessionsWhere returns, in order, the sessions whose turn matches.
func (c *copies) sessionsWhere(matches func(*turnTrace) bool) (sessions []int) {
	for session, t := range c.turns {
		if matches(t) {
			sessions = append(sessions, session)
		}
	}
	slices.Sort(sessions)
	return sessions
}

// releaseWhere settles the turns that match, as their input has ended.
func (f *fold) releaseWhere(matches func(*turnTrace) bool) {
	for _, session := range f.copies.sessionsWhere(matches) {
		if t := f.copies.turns[session]; t != nil && (t.holding || len(t.held) == 0) {
			f.finishTrace(session)
		}
	}
}
