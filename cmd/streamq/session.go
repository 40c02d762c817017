package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"syscall"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/runs"
)

// A job is what a command asks of a session.
type job struct {
	files
	commonFlags
	verdictFlags
	// view is called once the output is ready, and may adjust the session.
	view func(*session) (render.View, error)
	// agent is the command to start, in place of reading files.
	agent []string

	exits             exitRule
	json, printsAtEnd bool
	structured, init  bool    // as in [filters.Policy]
	replaySpeed       float64 // 0 for no replay
}

// exitRule is what a command's exit status stands for.
type exitRule int

const (
	byVerdict exitRule = iota
	byGate             // the verdict, where unknown is a failure
	byReading          // only whether the input could be read
)

// A session takes one input through the fold and the judge to a view.
type session struct {
	*world
	job
	judge      *filters.Judge
	supervisor *supervisor
	options    runs.Options
	views      []render.View

	// sink is where the output goes, through out; errSink and errs are for stderr.
	sink, errSink   io.Writer
	out, errs       *bufio.Writer
	style, errStyle render.Style
	notes           *render.Notes
	// flushOut is how the view's output is flushed.
	flushOut func() error
	// relay, if set, takes the lines of the agent's stderr.
	relay func(line string)
	ci    ciReports

	paths   []string // none for stdin or an agent
	isLive  bool     // the input may keep us waiting
	sources []ndjson.Source
	// atInputEnd and atClose hold what is to be done then, in reverse.
	atInputEnd, atClose []func() error

	lastRun    *runs.Run
	unreadable bool
	writeErr   error
}

// follow does a job, and returns the exit status that it comes to.
func (w *world) follow(ctx context.Context, j job) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	s := &session{world: w, job: j, supervisor: newSupervisor(j.IdleTimeout, j.Grace, cancel)}
	if err := s.prepare(ctx); err != nil {
		return errors.Join(err, runAll(s.atInputEnd), runAll(s.atClose))
	}
	s.read(ctx)
	err := runAll(s.atInputEnd)
	cutShort := s.supervisor.finish(s.judge)
	verdict := s.judge.Verdict()
	for _, view := range s.views {
		view.Finish(verdict)
	}
	readAll := s.writeErr == nil
	s.flush()
	err = errors.Join(err, s.publish(verdict))
	switch writeErr := cmp.Or(s.writeErr, runAll(s.atClose)); {
	case err != nil:
		return err
	case writeErr != nil && !errors.Is(writeErr, syscall.EPIPE):
		return fmt.Errorf("cannot write the output: %w", input.Cause(writeErr))
	case s.unreadable, !readAll && s.exits != byReading:
		return exitTrouble
	default:
		return s.exitCode(verdict, cutShort && readAll)
	}
}

func (s *session) exitCode(v filters.Verdict, cutShort bool) exitCode {
	switch {
	case s.exits == byReading && cutShort:
		return exitFail
	case s.exits == byReading, v.Outcome == filters.Pass, v.Outcome == filters.Unknown && s.exits != byGate:
		return exitPass
	case v.Retryable:
		return exitRetryable
	default:
		return exitFail
	}
}

// prepare checks all the flags before it touches a file or starts an agent.
func (s *session) prepare(ctx context.Context) (err error) {
	if s.judge, err = s.newJudge(); err != nil {
		return err
	}
	if err := s.findInput(); err != nil {
		return err
	}
	s.openOutput()
	s.judge.OnFinding = s.noteFinding
	view, err := s.view(s)
	if err != nil {
		return err
	}
	s.views = append(s.views, view)
	if err := s.prepareCI(); err != nil {
		return err
	}
	s.options.Want, s.options.MaxRecord, s.options.BeforeWait = s.judge.Want(), int(s.MaxRecord), s.beforeWait
	for _, view := range s.views {
		s.options.Want |= view.Want()
	}
	return s.openInput(ctx)
}

func (s *session) newJudge() (*filters.Judge, error) {
	if s.IdleTimeout < 0 || s.Grace < 0 {
		return nil, errors.New("--idle-timeout and --grace cannot be negative")
	}
	policy, err := s.policy()
	if err != nil {
		return nil, err
	}
	policy.Structured, policy.Init = s.structured, s.init
	judge, err := filters.NewJudge(policy)
	if unknown, ok := errors.AsType[*filters.UnknownCheckError](err); ok {
		var names []string
		for _, check := range filters.Checks() {
			names = append(names, string(check))
		}
		return nil, fmt.Errorf("%w%s", err, cmp.Or(suggestion(unknown.Name, names), "; there are "+strings.Join(names, ", ")))
	}
	return judge, err
}

// noteFinding prints a finding to stderr. A command that gives no verdict
// mentions only what went wrong with reading.
func (s *session) noteFinding(f filters.Finding) {
	aboutReading := []filters.Check{filters.NoEvents, filters.Noise, filters.Damaged, filters.Unreadable, filters.IdleTimeout, filters.Interrupted}
	switch {
	case s.writeErr != nil, s.exits == byReading && !slices.Contains(aboutReading, f.Check):
	case f.Check == filters.NoVerdict && s.exits != byGate:
		// It fails nothing here, and would be said of every saved session.
	default:
		s.notes.Finding(f)
	}
}

func (s *session) read(ctx context.Context) {
	stream := events.Read(ctx, s.sources, s.options.Options)
	if s.replaySpeed > 0 {
		stream = replay(ctx, stream, s.replaySpeed, s.flush)
	}
	stopsEarly := s.init || s.agent != nil
	s.supervisor.wait(s.judge, nil)
	for u, err := range runs.Fold(stream, s.options) {
		s.supervisor.wake()
		if failed, ok := errors.AsType[*events.SourceError](err); ok {
			s.unreadable = true
			s.judge.Report(filters.Finding{Check: filters.Unreadable, Source: failed.Source, Message: input.Cause(failed.Err).Error()})
			continue
		}
		s.lastRun = cmp.Or(u.Run, s.lastRun)
		s.judge.Observe(u)
		for _, view := range s.views {
			view.Observe(u)
		}
		if stopsEarly && s.judge.Hopeless() {
			stopsEarly = false
			s.supervisor.stop(nil)
		}
	}
}

func (s *session) beforeWait() {
	s.supervisor.wake()
	s.flush()
	s.supervisor.wait(s.judge, s.lastRun)
}

func (s *session) flush() {
	if err := s.flushOut(); err != nil && s.writeErr == nil {
		s.writeErr = err
		s.supervisor.stop(&filters.Finding{Check: filters.Interrupted, Message: "the output could not be written"})
	}
	_ = s.errs.Flush() // There is nowhere left to say so.
}

func runAll(steps []func() error) (err error) {
	for _, step := range slices.Backward(steps) {
		err = errors.Join(err, step())
	}
	return err
}
