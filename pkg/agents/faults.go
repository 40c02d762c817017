package agents

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A flood counts a batch's bad input of one kind. Past floodLimit it is only
// counted, since an event is a hundred times the size of a short bad line.
type flood struct {
	count int
	last  *events.Fault
}

const floodLimit = 1000

// fault adds the event for the input in hand, which is not JSON.
func (d *decoder) fault(fault *ndjson.Fault, likely *events.Dialect) {
	if !fault.Damaged {
		d.badInput(&d.noise, events.Noise, fault.Cause)
		return
	}
	d.badInput(&d.damage, events.Damage, fault.Cause)
	// The object at the end of a cut line is the next record if it names its
	// session, which no part of a record does.
	r := d.begin(ndjson.Parse(fault.Tail), rawRecord{fault.Tail, d.inHand.Line})
	namesSession := func(dialect *events.Dialect) bool { return dialect.Recognize(r).Session.Exists() }
	if r.Type != "" && slices.ContainsFunc(d.dialects, namesSession) {
		d.record(r, likely)
	}
}

// unclaimed takes JSON that no dialect claims. What an object is depends on
// whether a run is under way, so the router decides.
func (d *decoder) unclaimed(r *events.Record) {
	if r.Kind() == ndjson.Object {
		d.keepRecord()
		return
	}
	d.spans = d.spans[:len(d.spans)-1]
	d.badInput(&d.noise, events.Noise, notAnEvent)
}

const notAnEvent = "JSON that is not an event"

func (d *decoder) badInput(f *flood, kind events.Kind, cause string) {
	f.count++
	if f.count > floodLimit {
		f.last.More++
		return
	}
	f.last = &events.Fault{Cause: cause}
	d.startSpan()
	d.sink.Add(kind).Fault = f.last
}

// takeStranger passes on an object that belongs to no known session. Within a
// run it is an event of a new type, which is normal. Outside of one it is noise.
func (r *router) takeStranger(v ndjson.Value, origin events.Origin) {
	unknown := events.Describe(v)
	e := &events.Event{Origin: origin}
	inRun := r.current != nil && !r.current.mayHaveEnded() && !r.current.dialect.Attended
	switch {
	case !inRun:
		e.Kind = events.Noise
		e.Fault = &events.Fault{Cause: notAnEvent, Foreign: &unknown}
	case v.Get("type").Kind() != ndjson.String && !unknown.MayBeCall:
		e.Kind = events.Noise
		e.Fault = &events.Fault{Cause: notAnEvent}
	case unknown.MayBeCall || r.options.Want.Has(events.WantOther):
		e.Kind = events.Other
		e.Unknown = &unknown
	default:
		return
	}
	r.emitAside(e)
}
