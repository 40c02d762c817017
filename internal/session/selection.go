package session

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
	"github.com/streamq/streamq/pkg/sources"
)

var errNoRun = errors.New("no run matches")

// readSelected reads the input, and hands on only the runs that the job selects.
func (s *session) readSelected(ctx context.Context) error {
	if s.needsSurvey() {
		if err := s.survey(ctx); err != nil {
			return err
		}
		if ctx.Err() != nil && s.isLive {
			// A pipe was cut short, but what came before that is still to be shown.
			ctx = context.WithoutCancel(ctx)
		}
	}
	selector := newSelector(s.Runs)
	s.read(ctx, selector.keeps)
	if reason, _ := s.supervisor.Stopped(); reason != nil || s.unreadable {
		return nil // The run may be in what was not read, and that is reported.
	}
	err := selector.check()
	if err == nil && selector.last > 0 && len(selector.matched) == 0 {
		s.judge.NoneSelected()
		s.output.Notes.At("", 0, "no run failed")
	}
	return err
}

// A selector keeps the updates of other runs from the judge and the views.
type selector struct {
	selections []*pick.Runs
	// open has the runs that were picked when they began, and matched the selections that did so.
	open    map[*runs.Run]bool
	matched map[*pick.Runs]bool
	last    int
}

func newSelector(selections []*pick.Runs) *selector {
	return &selector{selections: selections, open: map[*runs.Run]bool{}, matched: map[*pick.Runs]bool{}}
}

func (s *selector) keeps(u *runs.Update) bool {
	if len(s.selections) == 0 {
		return true
	}
	if u.Kind == runs.Repeated {
		u = u.Inner
	}
	if u.Run == nil {
		// What could not be read may have been a part of any run.
		return u.Event.Kind == events.SourceEnd || u.Event.Kind == events.Damage
	}
	if u.Kind == runs.RunStarted {
		s.last = max(s.last, u.Run.Number)
		for _, selection := range s.selections {
			if selection.Has(u.Run) {
				s.open[u.Run] = true
				s.matched[selection] = true
			}
		}
	}
	kept := s.open[u.Run]
	if u.Kind == runs.RunEnded {
		delete(s.open, u.Run)
	}
	return kept
}

// check returns an error if a selection has picked nothing.
func (s *selector) check() error {
	for _, selection := range s.selections {
		switch {
		case s.matched[selection], selection.MayBeEmpty():
		case s.last == 0:
			return fmt.Errorf("%w %q: the input has no runs", errNoRun, selection)
		case s.last == 1:
			return fmt.Errorf("%w %q: the input has only run 1", errNoRun, selection)
		default:
			return fmt.Errorf("%w %q: the input has runs 1-%d; streamq runs lists them", errNoRun, selection, s.last)
		}
	}
	return nil
}

// checkSelections refuses what cannot be known of input that has no end.
func (s *session) checkSelections() error {
	if (s.Follow || s.Agent != nil) && slices.ContainsFunc(s.Runs, (*pick.Runs).NeedsEnd) {
		return errors.New("last and failed are known only when the input has ended; select from the log afterwards")
	}
	return nil
}

func (s *session) needsSurvey() bool {
	return !s.Follow && s.Agent == nil && slices.ContainsFunc(s.Runs, (*pick.Runs).NeedsSurvey)
}

// survey reads the input once to settle the selections, and leaves it ready to be read
// again. A pipe is kept in a temporary file meanwhile.
func (s *session) survey(ctx context.Context) error {
	again := make([]ndjson.Source, len(s.sources))
	for i, path := range s.paths {
		again[i] = sources.File(path)
		if path == stdinPath || s.isPipe(path) {
			copied, err := input.NewCopy()
			if err != nil {
				return err
			}
			s.atClose = append(s.atClose, copied.Close)
			s.sources[i], again[i] = copied.Twice(s.sources[i])
		}
	}
	judge, err := filters.NewJudge(s.Policy)
	if err != nil {
		return err
	}
	survey := pick.Survey{Selections: s.Runs}
	judge.OnFinding = func(f filters.Finding) {
		if f.Level == filters.LevelFail && f.Check != filters.NoVerdict {
			survey.Failed(f.Run)
		}
	}
	// An idle timeout asks the session's judge what happened last.
	defer func(own *filters.Judge) { s.judge = own }(s.judge)
	s.judge = judge
	judges := s.IdleTimeout > 0 || slices.ContainsFunc(s.Runs, (*pick.Runs).MayBeEmpty)
	options := s.options
	options.Want = judge.Want()
	for u, err := range runs.Fold(agents.Scan(ctx, s.sources, options.Options), options) {
		if err != nil {
			continue // The second reading meets it too.
		}
		s.wake(u)
		survey.Observe(u)
		if judges {
			judge.Observe(u)
		}
	}
	survey.Finish()
	s.sources = again
	return nil
}
