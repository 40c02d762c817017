package events

import (
	"context"
	"iter"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Want selects the costly parts of events. Whatever a verdict rests on is
// always decoded.
type Want uint16

// The parts that can be asked for.
const (
	WantText     Want = 1 << iota // else a Text event holds an ellipsis in its place
	WantDeltas                    // of text, and of thinking if that is wanted
	WantThinking                  // Thinking events
	WantPrompts                   // the text of Prompt events
	WantUsage                     // Usage events in streams, where results have the totals too
	WantInputs                    // Call.Input, and all of a long Call.Subject
	WantOutcomes                  // the counts in Change and Outcome, and Call.Plan
	WantOutputs                   // Outcome.Output of calls that did not fail, and Change.Diff
	WantOther                     // Other events

	WantAll = WantOther<<1 - 1
)

// Options are the settings of [Read].
type Options struct {
	Want Want
	// MaxRecord and Workers are as in [ndjson.Options].
	MaxRecord, Workers int
	// BeforeWait, if set, is called whenever the next event may have to be
	// waited for. It is the place to flush output.
	BeforeWait func()
}

// A SourceError is a failure to open or read a source.
type SourceError struct {
	Source string
	Err    error
}

func (e *SourceError) Error() string { return e.Source + ": " + e.Err.Error() }
func (e *SourceError) Unwrap() error { return e.Err }

// Read yields the events of the sources in order, whichever agent wrote them.
// Each source ends in an End event, or else in a [*SourceError], after which
// the next source is read. The sequence stops early if ctx ends.
func Read(ctx context.Context, sources []ndjson.Source, options Options) iter.Seq2[*Event, error] {
	reading := ndjson.Options{
		Mode:      ndjson.Elements,
		Outline:   outline(options.Want),
		MaxRecord: options.MaxRecord,
		Workers:   options.Workers,
	}
	decode := func(batch *ndjson.Batch, d *decoder) { d.decodeBatch(batch, options.Want) }
	return func(yield func(*Event, error) bool) {
		s := sequence{yield: yield, want: options.Want}
		for batch, d := range ndjson.Map(ctx, sources, reading, decode) {
			for i := range d.events {
				s.mend(&d.events[i])
			}
			if batch.Last {
				s.endSource(batch.Source, batch.Err)
			}
			if s.stopped {
				return
			}
			if options.BeforeWait != nil {
				options.BeforeWait()
			}
		}
	}
}

// outline names what the dialects look into in their commonest records.
func outline(want Want) *ndjson.Outline {
	o := new(ndjson.Outline)
	for _, message := range []*ndjson.Outline{o.Add("message"), o.Add("data", "message", "message")} {
		message.Add("content", "input")
		message.Add("parts")
		if want&WantUsage != 0 {
			message.Add("usage")
		}
	}
	for _, key := range []string{"tool_use_result", "toolUseResult"} {
		if result := o.Add(key); want&WantOutcomes != 0 {
			result.Add("file")
		}
	}
	o.Add("event", "delta")
	o.Add("permission_denials", "tool_input")
	o.Add("item")
	return o
}
