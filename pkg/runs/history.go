package runs

import (
	"hash/maphash"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// history is what the fold remembers of the sessions that it has read, so that
// it counts each thing once. It is all that grows with the input.
type history struct {
	// sessions are the recent ones and those in use, and archive has the rest.
	sessions map[uint64]*pastSession
	archive  archive
	// kept is how many sessions stayed when others were last archived.
	kept int
	// prompted holds the id of the saved session that has a prompt, for logs that name theirs last.
	prompted map[identity]string
	// bills holds the highest running cost of each account and model.
	bills map[[2]string]float64
}

// A pastSession outlives its runs, as it can be resumed or read again.
type pastSession struct {
	number int // of its latest run
	// open counts its runs that have not ended.
	open int
	// running is what its latest report said.
	running runningTotal
	// cut is its run whose source ended early, if any.
	cut *Run
	// settled is when its latest run was ended for having its result.
	settled settling
	// achieved is that run's, if it was ended promptly. It is not archived.
	achieved *achievement
	// process is the id of the one that wrote its latest run, if that is known.
	process string

	// first adds up its runs in the form that was read first: saved, or logged.
	first      record
	firstSaved bool
	begun      bool
	// second is nil unless it was read in the other form too.
	second *secondForm
}

type secondForm struct {
	record
	// counted is what the totals hold of both forms.
	counted record
}

// A record is what one form of a session, or one run, says in all.
type record struct {
	figures Figures
	tokens  events.Tokens
	cost    events.Cost
	// prompts counts the turns that a saved session has, or that logs give results for.
	prompts int32
}

func (r record) plus(more record) record {
	r.figures = r.figures.Plus(more.figures)
	r.tokens = r.tokens.Plus(more.tokens)
	r.cost = r.cost.Plus(more.cost)
	r.prompts += more.prompts
	return r
}

var seed = maphash.MakeSeed()

func sessionKey(e *events.Event) uint64 {
	return mix(maphash.String(seed, e.Dialect.Name), maphash.String(seed, e.Session))
}

func (h *history) knows(e *events.Event) bool {
	if e.Session == "" {
		return false
	}
	key := sessionKey(e)
	return h.sessions[key] != nil || h.archive.has(key)
}

// session returns the memory of an event's session. One without an id has none.
func (h *history) session(e *events.Event) *pastSession {
	if e.Session == "" {
		return new(pastSession)
	}
	key := sessionKey(e)
	past := h.sessions[key]
	if past == nil {
		h.makeRoom()
		past = h.archive.take(key)
		put(&h.sessions, key, past)
	}
	return past
}

// firstSession is session for the event that begins a run. One without an id may have a saved session's prompt.
func (h *history) firstSession(e *events.Event) *pastSession {
	if e.Kind != events.Init || !awaitsName(e) {
		return h.session(e)
	}
	named := *e
	named.Session = h.prompted[hashText(e.Setup.ID)]
	return h.session(&named)
}

// recentSessions is how many may pile up before those not in use are archived.
const recentSessions = 512

func (h *history) makeRoom() {
	if len(h.sessions) < 2*h.kept+recentSessions {
		return
	}
	for key, past := range h.sessions {
		if past.open == 0 && past.second == nil {
			h.archive.store(key, past)
			delete(h.sessions, key)
		}
	}
	h.kept = len(h.sessions)
}

// remember makes past the memory of a run's session, until the run ends.
func (s *runState) remember(past *pastSession) {
	if s.past != nil {
		s.past.open--
	}
	s.past = past
	past.open++
}

// claim reports whether a new run is a further record of an earlier one, and then
// gives it that run's number.
func (p *pastSession) claim(r *Run) bool {
	if !p.begun {
		p.begun = true
		p.firstSaved = r.Dialect.Saved
		return false
	}
	r.state.repeats = r.Dialect.Saved != p.firstSaved
	if r.state.repeats && p.second == nil {
		p.second = &secondForm{counted: p.first}
	}
	// A saved session is one run however often it was resumed. In a log, each time is a run.
	r.state.continues = r.Dialect.Saved && (!r.state.repeats || p.second.figures.Runs > 0)
	if !r.state.repeats && !r.state.continues {
		return false
	}
	r.Number = p.number
	return true
}

// closeFigures sets what an ended run adds to the totals. Of a session that was
// read both logged and saved, only the form with more tokens counts.
func (f *fold) closeFigures(r *Run) {
	s, past := &r.state, r.state.past
	r.Figures = r.ownFigures()
	own := record{r.Figures, r.Usage.Tokens, r.Usage.Cost, int32(r.Turns)}
	if r.Dialect.Saved {
		own.prompts = int32(s.prompts)
	}
	second := past.second
	if s.repeats {
		second.record = second.plus(own)
	} else {
		past.first = past.first.plus(own)
	}
	if second == nil {
		return
	}
	if !s.repeats {
		// Its spending has been told already.
		second.counted = second.counted.plus(record{tokens: own.tokens, cost: own.cost})
	}
	logged, saved := past.first, second.record
	if past.firstSaved {
		logged, saved = saved, logged
	}
	fuller := logged
	// A log may not name its model, and then has no cost.
	addsCost := saved.tokens == logged.tokens && saved.cost.Known && !logged.cost.Known
	if saved.tokens.Total() > logged.tokens.Total() || addsCost {
		fuller = saved
	}
	r.Figures = fuller.figures.minus(second.counted.figures)
	correction := events.Spend{Model: r.Model, Tokens: fuller.tokens.Minus(second.counted.tokens), Cost: fuller.cost}
	correction.Cost.USD -= second.counted.cost.USD
	second.counted = fuller
	s.allLogged = logged.prompts >= saved.prompts
	if correction.Tokens != (events.Tokens{}) || correction.Cost.USD != 0 {
		f.emitSpend(r, correction, time.Time{})
	}
}

// AllLogged reports whether the run's session was read both saved and logged,
// and the logs have a result for each of its prompts. It is set when the run ends.
func (r *Run) AllLogged() bool { return r.state.allLogged }
