package agents

import (
	"context"
	"iter"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Options are the settings of [Read]. The zero value is ready to use.
type Options struct {
	Want events.Want
	// Dialects are those to choose from; nil means all of [Dialects]. Append to
	// that list to read an agent of your own, or see [Named] to rule others out.
	Dialects []*events.Dialect
	// MaxRecord and Workers are as in [ndjson.Options].
	MaxRecord, Workers int
	// BeforeWait, if set, is called whenever the next event may have to be
	// waited for. It is the place to flush output.
	BeforeWait func()
	// Pauses asks for a Pause event just before that.
	Pauses bool
}

// A SourceError is a failure to open or read a source.
type SourceError struct {
	Source string
	Err    error
}

func (e *SourceError) Error() string { return e.Source + ": " + e.Err.Error() }
func (e *SourceError) Unwrap() error { return e.Err }

// Read yields the events of the sources in order, whichever agents wrote them.
// The events are the caller's to keep.
//
// Each source ends in a SourceEnd event. If it could not be read to its end, a
// [*SourceError] follows, and then the next source. The sequence stops early if
// ctx ends.
func Read(ctx context.Context, sources []ndjson.Source, options Options) iter.Seq2[*events.Event, error] {
	return func(yield func(*events.Event, error) bool) {
		for e, err := range Scan(ctx, sources, options) {
			if e != nil {
				e = e.Clone()
			}
			if !yield(e, err) {
				return
			}
		}
	}
}

// Scan is a faster [Read] that only lends each event, until the loop's next step.
func Scan(ctx context.Context, sources []ndjson.Source, options Options) iter.Seq2[*events.Event, error] {
	return scan(options, func(reading ndjson.Options, decode decodeFunc) iter.Seq2[*ndjson.Batch, *decoder] {
		return ndjson.Map(ctx, sources, reading, decode)
	})
}

// ScanTurns is [Scan] for sources that are open at once, which next gives as for
// [ndjson.MapTurns]. Their groups must not be 0. A session belongs to one group, and
// a SourceEnd event comes at the end of a group, or for a source that failed.
func ScanTurns(ctx context.Context, next func() (ndjson.Turn, bool), options Options) iter.Seq2[*events.Event, error] {
	return scan(options, func(reading ndjson.Options, decode decodeFunc) iter.Seq2[*ndjson.Batch, *decoder] {
		return ndjson.MapTurns(ctx, next, reading, decode)
	})
}

type (
	decodeFunc = func(*ndjson.Batch, *decoder)
	batchFunc  = func(ndjson.Options, decodeFunc) iter.Seq2[*ndjson.Batch, *decoder]
)

func scan(options Options, batches batchFunc) iter.Seq2[*events.Event, error] {
	if options.Dialects == nil {
		options.Dialects = Dialects()
	}
	reading := ndjson.Options{
		Mode:      ndjson.Elements,
		MaxRecord: options.MaxRecord,
		Workers:   options.Workers,
	}
	return func(yield func(*events.Event, error) bool) {
		r := &router{options: options, yield: yield}
		decode := func(batch *ndjson.Batch, d *decoder) { d.decodeBatch(batch, options, r.likely.Load()) }
		for batch, d := range batches(reading, decode) {
			r.turnToGroup(batch.Turn.Group)
			r.takeBatch(batch.Source, d)
			if batch.Last && batch.Turn.Group == 0 {
				r.endSource(batch.Err)
			} else if batch.Last {
				r.endPart(batch.Err, batch.Turn.EndsGroup)
			}
			if options.Pauses {
				r.stopped = r.stopped || !yield(&events.Event{Kind: events.Pause, Group: batch.Turn.Group}, nil)
			}
			if r.stopped {
				return
			}
			if options.BeforeWait != nil {
				options.BeforeWait()
			}
		}
		r.endInput()
	}
}
