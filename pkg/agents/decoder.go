package agents

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runlog"
)

// A decoder turns one batch of records into events, on a worker.
//
// A worker cannot know which dialect earlier batches have settled for a session.
// So it guesses, and notes each guess for the router, which sees the batches in
// order and has the few wrong ones decoded again.
type decoder struct {
	dialects []*events.Dialect
	inHand   events.Record
	sink     events.Sink
	spans    []span
	offers   []offer
	// records holds those that were decoded by a guess.
	records       []rawRecord
	noise, damage flood
}

// A rawRecord is a record without its index, which the worker has used again since.
type rawRecord struct {
	text []byte
	line int
}

// A span is a run of records that all belong wherever the first one does.
type span struct {
	// guess is the offer by which they were decoded. Its dialect is nil for input that none claims.
	guess offer
	// isOwn is true for one of a supervisor's records, which no dialect reads.
	isOwn bool
	// The span's share of the decoder's lists starts here, and ends where the next span's starts.
	firstOffer, firstRecord, firstEvent int
}

// An offer is one dialect's claim on a record.
type offer struct {
	dialect *events.Dialect
	fit     events.Fit
	place   events.Place
	session string
}

// continues reports whether a claim is on a further record of the session with an id.
func continues(claim events.Claim, session string) bool {
	if claim.Fit == events.NoFit || claim.Place != events.Middle {
		return false
	}
	named := claim.Session.Quoted()
	return len(named) == 0 || string(named) == session
}

// bestOffer returns the first of the offers that fit best.
func bestOffer(offers []offer) (best offer) {
	for _, o := range offers {
		if o.fit > best.fit {
			best = o
		}
	}
	return best
}

func (d *decoder) reset(source string, options Options) {
	d.dialects = options.Dialects
	d.sink.Reset()
	d.sink.Want = options.Want
	d.inHand.Source = source
	d.spans = d.spans[:0]
	d.offers = d.offers[:0]
	d.records = d.records[:0]
	d.noise, d.damage = flood{}, flood{}
}

// decodeBatch decodes a batch. likely is the dialect to guess where several fit, or nil.
func (d *decoder) decodeBatch(batch *ndjson.Batch, options Options, likely *events.Dialect) {
	d.reset(batch.Source, options)
	for record := range batch.Records() {
		r := d.begin(record.Value, rawRecord{record.Text, record.Line})
		if record.Fault != nil {
			d.fault(record.Fault, likely)
		} else {
			d.record(r, likely)
		}
	}
}

func (d *decoder) record(r *events.Record, likely *events.Dialect) {
	if r.Type == runlog.Type {
		d.startSpan().isOwn = true
		d.keepRecord()
		return
	}
	if n := len(d.spans); n > 0 && d.spans[n-1].guess.fit >= events.Shared {
		guess := &d.spans[n-1].guess
		if continues(guess.dialect.Recognize(r), guess.session) {
			d.decode(guess.dialect, r)
			return
		}
		if guess.place != events.Closing {
			likely = guess.dialect
		}
	}
	s := d.startSpan()
	s.guess = guessAmong(d.collectOffers(r), likely)
	if s.guess.dialect != nil {
		d.decode(s.guess.dialect, r)
	} else {
		d.unclaimed(r)
	}
}

// guessAmong prefers the likely dialect for a record that does not give its own away.
func guessAmong(offers []offer, likely *events.Dialect) offer {
	best := bestOffer(offers)
	if best.fit == events.Own || best.place == events.Opening {
		return best
	}
	for _, o := range offers {
		if o.dialect == likely && o.fit == best.fit {
			return o
		}
	}
	return best
}

// begin makes a record the one in hand.
func (d *decoder) begin(value ndjson.Value, raw rawRecord) *events.Record {
	r := &d.inHand
	r.Value, r.Line = value, raw.line
	if kind := value.Get("type"); string(kind.Quoted()) != r.Type {
		r.Type = d.sink.Word(kind)
	}
	d.sink.Origin = events.Origin{}
	d.sink.Source, d.sink.Line, d.sink.Raw = r.Source, raw.line, raw.text
	return r
}

// keepRecord keeps the record in hand for the router.
func (d *decoder) keepRecord() { d.records = append(d.records, rawRecord{d.sink.Raw, d.sink.Line}) }

func (d *decoder) startSpan() *span {
	d.sink.Switch()
	d.spans = append(d.spans, span{
		firstOffer:  len(d.offers),
		firstRecord: len(d.records),
		firstEvent:  len(d.sink.Events()),
	})
	return &d.spans[len(d.spans)-1]
}

func (d *decoder) collectOffers(r *events.Record) []offer {
	first := len(d.offers)
	for _, dialect := range d.dialects {
		if claim := dialect.Recognize(r); claim.Fit != events.NoFit {
			d.offers = append(d.offers, offer{dialect, claim.Fit, claim.Place, d.sink.Word(claim.Session)})
		}
	}
	return d.offers[first:]
}

func (d *decoder) decode(dialect *events.Dialect, r *events.Record) {
	d.keepRecord()
	d.sink.Dialect = dialect
	first := len(d.sink.Events())
	dialect.Decode(r, &d.sink)
	if d.sink.Undercounted {
		added := d.sink.Events()[first:]
		for i := range added {
			added[i].Undercounted = true
		}
	}
}

// parts returns a span's share of the decoder's lists.
func (d *decoder) parts(i int) ([]offer, []rawRecord, []events.Event) {
	all := d.sink.Events()
	s := &d.spans[i]
	if i+1 == len(d.spans) {
		return d.offers[s.firstOffer:], d.records[s.firstRecord:], all[s.firstEvent:]
	}
	next := &d.spans[i+1]
	return d.offers[s.firstOffer:next.firstOffer], d.records[s.firstRecord:next.firstRecord],
		all[s.firstEvent:next.firstEvent]
}
