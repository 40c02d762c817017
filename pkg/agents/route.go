package agents

import "github.com/streamq/streamq/pkg/events"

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

// findsClaim reports whether another dialect will claim a session in doubt by one
// of its next records, about which a worker asked only the dialect that it guessed.
func (r *router) findsClaim(s *session, records []rawRecord) bool {
	if s.certain {
		return false
	}
	doubts := s.doubts
	for _, record := range records[:min(len(records), doubts)] {
		if s.isClaimed(r.allowed(r.offersFor(record))) {
			// The records will be routed one by one, and counted then.
			s.doubts = doubts
			return true
		}
	}
	return false
}
