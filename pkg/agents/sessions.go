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
