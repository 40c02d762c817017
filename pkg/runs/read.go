package runs

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/prices"
)

// Options are the settings of a read. The zero value is ready to use.
type Options struct {
	agents.Options
	// Prices estimate the cost that an agent does not report. Nil is the built-in table.
	Prices *prices.Table
	// Dir, if set, is the folder that paths are shortened by in a run that names
	// none of its own. No policy takes it for the run's.
	Dir string
	// Clock, if set, gives the time of events that have none. It suits live input.
	Clock func() time.Time
	// EndPromptly ends a run that has its result as soon as another run has an event, or
	// at a Pause event once runs have overlapped. A further turn is then a Run with the same Number.
	EndPromptly bool
}

// ReadAll returns the runs in the sources, in order, each with its whole story.
// The error joins those of the sources that could not be read to their end, and
// that of ctx; the runs that were read are returned all the same.
func ReadAll(ctx context.Context, sources []ndjson.Source, options Options) ([]*Run, error) {
	all := new(collector)
	err := Observe(ctx, sources, options, all)
	slices.SortStableFunc(all.runs, func(a, b *Run) int { return cmp.Compare(a.Number, b.Number) })
	return all.runs, err
}

type collector struct{ runs []*Run }

func (*collector) Want() events.Want {
	return (events.WantAll | events.WantStory) &^ (events.WantDeltas | events.WantOther)
}

func (c *collector) Observe(u *Update) {
	if u.Kind == RunEnded {
		c.runs = append(c.runs, u.Run)
	}
}

// An Observer is told of each change to the runs.
type Observer interface {
	// Want returns the costly parts of events that it needs.
	Want() events.Want
	// Observe is lent an update. It must clone one to keep it or its event.
	Observe(*Update)
}

// Observe reads the sources and gives each update to the observers in turn. All
// that they want is decoded. Its error is as that of [ReadAll].
func Observe(ctx context.Context, sources []ndjson.Source, options Options, observers ...Observer) error {
	for _, observer := range observers {
		options.Want |= observer.Want()
	}
	var errs []error
	for u, err := range Fold(agents.Scan(ctx, sources, options.Options), options) {
		if err != nil {
			errs = append(errs, err)
			continue
		}
		for _, observer := range observers {
			observer.Observe(u)
		}
	}
	return errors.Join(append(errs, ctx.Err())...)
}

// Follow reads the sources and yields what happens to their runs. The updates
// are the caller's to keep. An error is that of one source, as in [agents.Read].
// If ctx ends, the runs still end.
func Follow(ctx context.Context, sources []ndjson.Source, options Options) iter.Seq2[*Update, error] {
	return func(yield func(*Update, error) bool) {
		for u, err := range Fold(agents.Scan(ctx, sources, options.Options), options) {
			if u != nil {
				u = u.Clone()
			}
			if !yield(u, err) {
				return
			}
		}
	}
}

// Fold is [Follow] for events that are already being read. It only lends each
// update, until the loop's next step.
func Fold(stream iter.Seq2[*events.Event, error], options Options) iter.Seq2[*Update, error] {
	return func(yield func(*Update, error) bool) {
		f := &fold{options: options, yield: yield}
		for event, err := range stream {
			if err != nil {
				f.stopped = f.stopped || !yield(nil, err)
			} else {
				f.take(event)
			}
			if f.stopped {
				return
			}
		}
		f.endInput()
	}
}
