// Package session takes one input through the fold and the judge to a view. Every
// command but jq is one session.
package session

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"
	"time"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/internal/supervise"
	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/term"
	"github.com/streamq/streamq/pkg/runs"
	"github.com/streamq/streamq/pkg/sources"
)

// A session takes one input through the fold and the judge to a view.
type session struct {
	*host.World
	Job
	judge      *filters.Judge
	driver     *render.Driver
	supervisor *supervise.Supervisor
	options    runs.Options
	view       render.View

	output Output
	// errSink is where stderr goes, through errs.
	errSink  io.Writer
	errs     *bufio.Writer
	errStyle term.Style
	ci       ciReports

	paths   []string // none for an agent
	isLive  bool     // the input may keep us waiting
	sources []ndjson.Source
	tee     *input.Tee
	// missingInputs holds the lines that the tee ends with.
	missingInputs []byte
	awaited       awaited
	runner        *runner // nil unless an agent is started
	// following ends when followed files are to be read to their end, and no further.
	following     context.Context
	stopFollowing func()
	// watcher is nil unless several files are followed.
	watcher *sources.Watcher
	// atInputEnd and atClose hold what is to be done then, in reverse.
	atInputEnd, atClose []func() error

	lastRun    *runs.Run
	unreadable bool
	cutShort   bool
	writeErr   error
}

// Do does a job. An error means that it could not be done.
func Do(ctx context.Context, w *host.World, job Job) (Result, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &session{World: w, Job: job}
	s.supervisor = supervise.New(supervise.Limits{Idle: job.IdleTimeout, Grace: job.Grace})
	defer s.supervisor.Close()
	s.following, s.stopFollowing = context.WithCancel(ctx)
	if err := s.prepare(cancel); err != nil {
		return Result{}, errors.Join(err, runAll(s.atInputEnd), runAll(s.atClose))
	}
	err := errors.Join(s.readSelected(ctx), runAll(s.atInputEnd))
	if errors.Is(err, errNoRun) {
		return Result{}, errors.Join(err, runAll(s.atClose))
	}

	s.reportStop()
	result := Result{Unreadable: s.unreadable, OutputClosed: s.writeErr != nil, CutShort: s.cutShort}
	if s.runner != nil && s.runner.attempt == nil {
		return Result{}, errors.Join(s.runner.err, err, runAll(s.atClose))
	}
	result.Verdict = s.driver.Finish()
	if s.runner != nil {
		result.Signal = s.runner.control.received()
		err = errors.Join(err, s.runner.finish(result.Verdict))
	}
	s.flush()
	err = errors.Join(err, s.publish(result.Verdict))
	writeErr := cmp.Or(s.writeErr, runAll(s.atClose))
	if err == nil && writeErr != nil && !errors.Is(writeErr, syscall.EPIPE) {
		err = fmt.Errorf("cannot write the output: %w", input.Cause(writeErr))
	}
	return result, err
}

// prepare checks all the flags before it touches a file or starts an agent.
func (s *session) prepare(stopReading func()) (err error) {
	if s.IdleTimeout < 0 || s.Grace < 0 {
		return errors.New("--idle-timeout and --grace cannot be negative")
	}
	if s.Retry < 0 || s.RetryDelay < 0 {
		return errors.New("--retry and --retry-delay cannot be negative")
	}
	if s.Retry > 0 && len(s.Runs) > 0 {
		return errors.New("--retry has to judge every attempt; select runs from the log afterwards")
	}
	if s.judge, err = filters.NewJudge(s.Policy); err != nil {
		return err
	}
	if s.AgentName != "" {
		if s.options.Dialects, err = agents.Named(s.AgentName); err != nil {
			return err
		}
	}
	if err := cmp.Or(s.checkSelections(), s.findInput()); err != nil {
		return err
	}
	s.openOutput()
	if s.view, err = s.View(s.output); err != nil {
		return err
	}
	views := []render.View{s.view}
	if !s.view.Want().Findings {
		views = append(views, findingNotes{s.output.Notes.Findings(), s})
	}
	ciViews, err := s.prepareCI()
	if err != nil {
		return err
	}
	s.driver = render.NewDriver(s.judge, append(views, ciViews...)...)
	s.setReadOptions(s.driver.Want())
	return s.openInput(stopReading)
}

func (s *session) setReadOptions(want render.Want) {
	s.options.Want = want.Events
	s.options.MaxRecord = s.MaxRecord
	s.options.BeforeWait = s.beforeWait
	s.options.Prices = s.Prices
	s.options.Dir, _ = os.Getwd() // Without it, paths stay whole.
	s.options.EndPromptly = want.PromptEnds && !s.Policy.SpansTurns()
	s.options.Pauses = s.options.EndPromptly && s.isLive
	if s.Agent != nil || s.isLive && want.ArrivalTimes {
		s.options.Clock = time.Now
	}
}

// findingNotes prints findings to stderr, for a view that does not show them.
type findingNotes struct {
	render.View
	session *session
}

// Finding mentions only what went wrong with reading, if the job gives no verdict.
func (n findingNotes) Finding(f filters.Finding) {
	s := n.session
	aboutReading := []filters.Check{
		filters.NoEvents, filters.Noise, filters.Damaged, filters.Unreadable, filters.IdleTimeout, filters.Interrupted,
	}
	switch {
	case s.writeErr != nil, s.Purpose == Reading && !slices.Contains(aboutReading, f.Check):
	case f.Check == filters.NoVerdict && s.Purpose != Gating:
		// It fails nothing here, and would be said of every saved session.
	default:
		n.View.Finding(f)
	}
}

func (s *session) read(ctx context.Context, keeps func(*runs.Update) bool) {
	stream := s.scan(ctx)
	if s.ReplaySpeed > 0 {
		stream = replay(ctx, stream, s.ReplaySpeed, s.flush)
	}
	if s.runner != nil {
		stream = s.runner.events(ctx)
	} else {
		s.beforeWait()
	}
	stopsEarly := s.Policy.Init || s.runner != nil
	for u, err := range runs.Fold(stream, s.options) {
		if err != nil {
			s.unreadable = true
			continue
		}
		s.wake(u)
		if u.Event == nil || u.Event.Kind == events.SourceEnd {
			s.reportStop()
		}
		if u.Kind == runs.Observed && u.Event.Kind == events.SourceEnd {
			s.noteMissing(u.Event)
		}
		if !keeps(u) {
			continue
		}
		s.lastRun = cmp.Or(u.Run, s.lastRun)
		s.driver.Observe(u)
		if stopsEarly && s.judge.Hopeless() != nil {
			stopsEarly = false
			s.stopFor(s.judge.Hopeless())
		}
	}
}

// stopFor ends the input for a failure that the judge has found.
func (s *session) stopFor(cause *filters.Finding) {
	if s.runner != nil {
		s.supervisor.Stop(cause)
		return
	}
	s.judge.Stopped()
	s.supervisor.Stop(nil)
}

// reportStop tells the judge why the input was cut short, if it was, before the
// runs that are still open end for that reason. A runner does so in its events.
func (s *session) reportStop() {
	if reason, _ := s.supervisor.Stopped(); reason != nil && !s.cutShort && s.runner == nil {
		s.cutShort = true
		s.judge.Report(*reason)
		s.judge.Stopped()
	}
}

func (s *session) flush() {
	if err := cmp.Or(s.driver.Flush(), s.output.Writer.Flush()); err != nil && s.writeErr == nil {
		s.writeErr = err
		s.supervisor.Stop(&filters.Finding{Check: filters.Interrupted, Message: "the output could not be written"})
	}
	s.flushNotes()
}

func (s *session) flushNotes() { _ = s.errs.Flush() } // There is nowhere left to report a failure.

func runAll(steps []func() error) (err error) {
	for _, step := range slices.Backward(steps) {
		err = errors.Join(err, step())
	}
	return err
}
