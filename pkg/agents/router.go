package agents

import (
	"cmp"
	"errors"
	"io/fs"
	"sync/atomic"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A router takes decoded batches in order. It gives each record to its session,
// and passes that session's events on.
type router struct {
	options Options
	yield   func(*events.Event, error) bool
	stopped bool
	// likely tells the workers which dialect was read last.
	likely atomic.Pointer[events.Dialect]

	source string
	// recognised is the last dialect that had a say in the source.
	recognised *events.Dialect
	sessions
	writers
	// group is the number of the one whose turn it is, and groups holds the others.
	group  int32
	groups map[int32]group

	// sessionEnd is lent for each session in turn.
	sessionEnd events.Event
	// These decode a record again after a wrong guess.
	second decoder
	parser ndjson.Parser
}

func (r *router) takeBatch(source string, d *decoder) {
	r.source = source
	for i := range d.spans {
		offers, records, decoded := d.parts(i)
		if len(records) == 0 {
			r.emitAside(&decoded[0])
			continue
		}
		if d.spans[i].isOwn {
			r.takeOwn(records[0])
			continue
		}
		if unread := r.unread(records); len(unread) < len(records) {
			r.recognised = cmp.Or(d.spans[i].guess.dialect, r.recognised)
			r.takeOneByOne(unread)
			continue
		}
		s, chosen := r.route(offers)
		if s != nil && s.dialect == d.spans[i].guess.dialect && !r.findsClaim(s, records[1:]) {
			r.deliver(s, decoded)
			continue
		}
		r.beginAgain(records[0])
		r.decodeAgain(s, chosen)
		r.takeOneByOne(records[1:])
	}
	if r.current != nil {
		r.likely.Store(r.current.dialect)
	}
}

// takeOneByOne routes and decodes records for which a worker's events cannot be used.
func (r *router) takeOneByOne(records []rawRecord) {
	for _, record := range records {
		r.decodeAgain(r.route(r.offersFor(record)))
	}
}

// offersFor asks every dialect about a record. The offers last until the next use of the router's decoder.
func (r *router) offersFor(record rawRecord) []offer {
	return r.second.collectOffers(r.beginAgain(record))
}

// beginAgain empties the router's own decoder, and hands it a record.
func (r *router) beginAgain(record rawRecord) *events.Record {
	r.second.reset(r.source, r.options)
	return r.second.begin(r.parser.Parse(record.text), record)
}

// decodeAgain decodes the record in the router's own decoder for the session that it was routed to, which may be nil.
func (r *router) decodeAgain(s *session, chosen offer) {
	d := &r.second
	if s == nil && chosen.fit != events.Aside {
		r.takeStranger(d.inHand.Value, d.sink.Origin)
		return
	}
	d.startSpan()
	if s != nil {
		d.decode(s.dialect, &d.inHand)
		r.deliver(s, d.sink.Events())
		return
	}
	// A saved file may hold nothing but such rows, and is no fault then.
	if chosen.dialect.Saved {
		r.recognised = chosen.dialect
	}
	d.sink.Ignore(d.inHand.Value)
	for i := range d.sink.Events() {
		r.emit(&d.sink.Events()[i])
	}
}

func (r *router) deliver(s *session, decoded []events.Event) {
	r.recognised = s.dialect
	for i := range decoded {
		if s.state == nil {
			s.emit(&decoded[i])
		} else {
			s.state.Next(&decoded[i], s.emit)
		}
	}
	if s.mayHaveEnded() {
		r.listFinished(s)
	}
}

// emitAside passes on an event that no dialect decoded, as part of the current session if there is one.
func (r *router) emitAside(e *events.Event) {
	if r.current != nil {
		r.current.stamp(e)
	}
	r.emit(e)
}

func (r *router) emit(e *events.Event) {
	e.Process = r.process
	e.Group = r.group
	r.stopped = r.stopped || !r.yield(e, nil)
}

// endSource leaves the sessions of a process that has not ended, as it may go on in the log's next file.
func (r *router) endSource(err error) {
	r.turnTo("")
	r.endSessions()
	r.emitSourceEnd(err)
	r.recognised = nil
}

func (r *router) emitSourceEnd(err error) {
	e := &events.Event{Kind: events.SourceEnd, Origin: events.Origin{Source: r.source, Dialect: r.recognised}}
	if err == nil {
		r.emit(e)
		return
	}
	e.Fault = &events.Fault{Cause: cause(err).Error()}
	r.emit(e)
	r.stopped = r.stopped || !r.yield(nil, &SourceError{r.source, err})
}

// cause strips the path from an error, as the source's name stands beside it.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
