package agents

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// A session is the records of one session id in one source. A saved one goes on
// into the next source, where its subagents are.
type session struct {
	number  int
	id      string
	dialect *events.Dialect
	// certain is true once a record has fitted no other dialect as well.
	certain bool
	// doubts is how many more records may yet give a session without its start to another dialect.
	doubts int
	// closed is true from a result until the next step.
	closed bool
	// renames is true while the next new id is still this session's: after a reset,
	// and before its first step, as hooks can run before a resumed session has its id.
	renames bool
	// state is nil if the dialect has none.
	state events.Session
	emit  func(*events.Event)
	// listed is true while it is among the finished sessions.
	listed bool
}

// mayHaveEnded reports whether the session's run can be over.
func (s *session) mayHaveEnded() bool {
	open, isOpenEnded := s.state.(events.OpenEnded)
	return s.closed || isOpenEnded && open.MayHaveEnded()
}

func (r *router) listFinished(s *session) {
	if !s.listed {
		s.listed = true
		r.finished = append(r.finished, s)
	}
}

type sessionKey struct {
	dialect *events.Dialect
	id      string
}

// hash stands for the key where very many have to be kept.
func (k sessionKey) hash() uint64 { return maphash.Comparable(seed, k) }

var seed = maphash.MakeSeed()

// sessions is the router's memory of who has written to the source.
type sessions struct {
	current *session
	named   map[sessionKey]*session
	// latest holds each dialect's last session, which records without an id belong to.
	latest map[*events.Dialect]*session
	// finished holds the sessions that had a result, or may have ended without one, since a new one began.
	finished []*session
	// past keeps only the dialect of a finished session, in case it goes on.
	past map[uint64]pastSession
	// cut does so for those whose source ended in mid-turn, as the next file of a rotated log may have the rest.
	cut      map[sessionKey]bool
	saved    *session
	numbered int
}

type pastSession struct {
	number  int32
	certain bool
}

// route returns the session that a record belongs to, given the offers for it.
// That is nil for a record which can begin none and belongs to none.
func (r *router) route(offers []offer) (*session, offer) {
	offers = r.allowed(offers)
	if s := r.current; s != nil && !s.isClaimed(offers) {
		for _, o := range offers {
			if o.dialect == s.dialect && o.place == events.Middle && (o.session == "" || o.session == s.id) {
				return s, o
			}
		}
	}
	best := bestOffer(offers)
	s := r.findAmong(offers, best)
	if s == nil && best.fit < events.Shared {
		return nil, best
	}
	if s == nil {
		s = r.begin(best)
	}
	if best.fit == events.Own && s.dialect == best.dialect {
		s.certain = true
	}
	r.current = s
	put(&r.latest, s.dialect, s)
	return s, best
}

// recordsInDoubt is how many records all dialects are asked about, at the head
// of a session whose start is missing.
const recordsInDoubt = 8

// isClaimed reports whether a session in doubt is another dialect's, by a record's offers.
func (s *session) isClaimed(offers []offer) bool {
	if s.doubts == 0 || s.certain {
		return false
	}
	best := bestOffer(offers)
	if best.fit == events.Own && best.dialect != s.dialect && best.session == s.id {
		return true
	}
	s.doubts--
	return false
}

// findAmong returns the known session that one of the offers is for.
func (r *router) findAmong(offers []offer, best offer) *session {
	if s := r.find(best); s != nil {
		return s
	}
	// An agent's own opening record begins its session, even under another agent's id.
	if best.fit == events.Own && best.place == events.Opening {
		return r.rename(best)
	}
	for _, o := range offers {
		if o.session != best.session || o.session == "" && o.fit < min(best.fit, events.Shared) {
			continue
		}
		s := r.find(o)
		if s == nil {
			continue
		}
		// A log that has lost its head may give its agent away only later.
		if best.fit == events.Own && !s.certain {
			r.changeDialect(s, best.dialect)
		}
		return s
	}
	return r.rename(best)
}

func (r *router) find(o offer) *session {
	if o.session == "" {
		latest := r.latest[o.dialect]
		if latest != nil && latest.closed && latest.id != "" && o.place == events.Opening {
			return nil
		}
		return latest
	}
	key := sessionKey{o.dialect, o.session}
	if s := r.named[key]; s != nil {
		return s
	}
	if past, ok := r.past[key.hash()]; ok {
		delete(r.past, key.hash())
		s := &session{number: int(past.number), id: o.session, dialect: o.dialect, certain: past.certain, closed: true}
		return r.open(s)
	}
	if certain, ok := r.cut[key]; ok {
		delete(r.cut, key)
		s := r.begin(o)
		s.certain = certain
		return s
	}
	return nil
}

// rename gives a new id to the dialect's latest session, if that is waiting for one.
func (r *router) rename(o offer) *session {
	s := r.latest[o.dialect]
	if s == nil || o.session == "" || o.fit < events.Shared {
		return nil
	}
	if lacksID := s.id == "" && !s.closed && o.place != events.Opening; !s.renames && !lacksID {
		return nil
	}
	delete(r.named, sessionKey{s.dialect, s.id})
	s.id = o.session
	s.renames = false
	put(&r.named, sessionKey{s.dialect, s.id}, s)
	return s
}

// begin starts a session, and lets go of those that can or need get no more records.
func (r *router) begin(o offer) *session {
	r.endSaved()
	if previous := r.latest[o.dialect]; previous != nil && !o.dialect.Shows.Has(events.ShowsSession) {
		r.end(previous)
	}
	for _, s := range r.finished {
		key := sessionKey{s.dialect, s.id}
		if s.mayHaveEnded() && s.id != "" && r.named[key] == s && s.dialect.Shows.Has(events.ShowsSession) {
			r.forget(s)
			put(&r.past, key.hash(), pastSession{int32(s.number), s.certain})
		}
		s.listed = false
	}
	r.finished = r.finished[:0]
	r.numbered++
	s := r.open(&session{number: r.numbered, id: o.session, dialect: o.dialect})
	if o.dialect.Saved {
		r.saved = s
	} else if o.place == events.Middle && o.session != "" {
		s.doubts = recordsInDoubt
	}
	return s
}

func (r *router) open(s *session) *session {
	if s.dialect.NewSession != nil {
		s.state = s.dialect.NewSession()
	}
	stepped := s.closed
	s.emit = func(e *events.Event) {
		switch e.Kind {
		case events.Hook, events.PluginInstall:
			s.renames = s.renames || !stepped
		case events.Reset:
			s.renames = true
		case events.Result:
			r.listFinished(s)
			s.closed = true
			stepped = true
		case events.Init, events.ReplyStart, events.Text, events.ToolCall, events.Prompt:
			s.closed = false
			s.renames = s.renames && stepped
			stepped = true
		}
		s.stamp(e)
		r.emit(e)
		if e.Kind == events.SessionEnd && s.state != nil {
			r.numbered++
			s.number = r.numbered
		}
	}
	put(&r.named, sessionKey{s.dialect, s.id}, s)
	return s
}

func (s *session) stamp(e *events.Event) {
	e.Dialect = s.dialect
	e.Session = s.id
	e.SessionNumber = s.number
}

func (r *router) changeDialect(s *session, dialect *events.Dialect) {
	r.forget(s)
	s.dialect = dialect
	r.open(s)
}

// forget drops a session's state, after it has emitted what it held back.
func (r *router) forget(s *session) {
	if s.state != nil {
		s.state.End(s.emit)
		s.state = nil
	}
	delete(r.named, sessionKey{s.dialect, s.id})
	if r.latest[s.dialect] == s {
		delete(r.latest, s.dialect)
	}
	if r.current == s {
		r.current = nil
	}
}

func (r *router) end(s *session) {
	r.forget(s)
	r.sessionEnd = events.Event{Kind: events.SessionEnd, Origin: events.Origin{Source: r.source}}
	s.emit(&r.sessionEnd)
}

func (r *router) endSaved() {
	if r.saved != nil {
		r.end(r.saved)
		r.saved = nil
	}
}

// endSessions forgets the sessions of a source. Its SourceEnd event ends them all.
func (r *router) endSessions() {
	byNumber := func(a, b *session) int { return cmp.Compare(a.number, b.number) }
	for _, s := range slices.SortedFunc(maps.Values(r.named), byNumber) {
		if s == r.saved {
			continue
		}
		r.forget(s)
		if !s.closed && s.id != "" {
			put(&r.cut, sessionKey{s.dialect, s.id}, s.certain)
		}
	}
	r.current = nil
	r.past = nil
	r.finished = r.finished[:0]
}

// put stores into a map that is made when it is first needed.
func put[K comparable, V any](m *map[K]V, key K, value V) {
	if *m == nil {
		*m = map[K]V{}
	}
	(*m)[key] = value
}
