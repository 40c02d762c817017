// Package supervise decides when to stop waiting for input: on silence, after a
// result, or on a signal.
package supervise

import (
	"io"
	"sync"
	"time"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/filters"
)

// Limits are the times that a supervisor keeps. Zero turns one off.
type Limits struct {
	// Idle is the longest silence.
	Idle time.Duration
	// Grace is the silence after which an input that awaits nothing is finished.
	Grace time.Duration
}

// An Input is what a supervisor can end. None of the functions may wait for that.
type Input struct {
	// Stop ends it for a fault.
	Stop func()
	// Finish ends it once nothing more is awaited. What has come must still be read.
	Finish func()
	// Noted, if set, is told the first reason for stopping, before Stop is called.
	Noted func(reason *filters.Finding)
}

// A Supervisor ends an input when a limit is reached, and remembers why. Its
// methods can be called from any goroutine.
type Supervisor struct {
	limits Limits
	closed chan struct{}

	mu    sync.Mutex
	input Input
	// waiting is false while the reader is busy, as that is no silence of the input's.
	waiting bool
	silence time.Duration
	// timeout is the finding to make if the silence goes on, or nil if nothing is awaited.
	timeout *filters.Finding
	stopped bool
	reason  *filters.Finding // nil if stopping is no fault
}

// New returns a supervisor, which keeps time until Close.
func New(limits Limits) *Supervisor {
	s := &Supervisor{limits: limits, input: noInput(), closed: make(chan struct{})}
	if s.KeepsTime() {
		go s.keepTime()
	}
	return s
}

// KeepsTime reports whether there is a limit. Without one, Wait, Wake and Tap are not needed.
func (s *Supervisor) KeepsTime() bool { return s.limits != Limits{} }

// Begin turns to a new input, and forgets why the last one ended.
func (s *Supervisor) Begin(in Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.input = in
	s.waiting = false
	s.stopped = false
	s.reason = nil
}

// Wait starts counting silence. timeout is the finding for too much of it, and
// settled is true if the input has given a result and has nothing still running.
func (s *Supervisor) Wait(timeout filters.Finding, settled bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = true
	s.silence = 0
	s.timeout = &timeout
	if settled && s.limits.Grace > 0 {
		s.timeout = nil
	}
}

// Wake stops counting silence.
func (s *Supervisor) Wake() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.waiting = false
}

// Tap ends the silence with every read, since a long record that comes slowly is none.
func (s *Supervisor) Tap(r io.Reader) io.Reader {
	return input.Observed(r, func(int) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.silence = 0
	})
}

// keepTime counts ticks rather than reading the clock. Ticks are dropped while
// the program is paused or the machine sleeps, which is no silence of the input's.
func (s *Supervisor) keepTime() {
	step := 100 * time.Millisecond
	for _, limit := range []time.Duration{s.limits.Idle, s.limits.Grace} {
		if limit > 0 {
			step = min(step, max(limit/10, time.Millisecond))
		}
	}
	ticker := time.NewTicker(step)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.tick(step)
		case <-s.closed:
			return
		}
	}
}

func (s *Supervisor) tick(step time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.waiting {
		return
	}
	// The first tick comes less than a step into the silence, so it does not count.
	silence := s.silence
	s.silence += step
	switch {
	case s.timeout == nil && silence >= s.limits.Grace:
		s.waiting = false
		s.input.Finish()
	case s.timeout != nil && s.limits.Idle > 0 && silence >= s.limits.Idle:
		s.waiting = false
		s.note(s.timeout)
		s.input.Stop()
	}
}

// Note records why the input is ending, unless a reason is known already.
func (s *Supervisor) Note(reason *filters.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.note(reason)
}

func (s *Supervisor) note(reason *filters.Finding) {
	if !s.stopped {
		s.stopped = true
		s.reason = reason
		if s.input.Noted != nil {
			s.input.Noted(reason)
		}
	}
}

// Stop ends the input. The reason is nil if the judge has it already.
func (s *Supervisor) Stop(reason *filters.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.note(reason)
	s.input.Stop()
}

// Stopped reports whether the input was stopped, and the reason that was given.
func (s *Supervisor) Stopped() (reason *filters.Finding, stopped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.reason, s.stopped
}

// End is Stopped for an input that has ended. Nothing is done to it from then on.
func (s *Supervisor) End() (reason *filters.Finding, stopped bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	stopped = s.stopped
	s.stopped = true
	s.input = noInput()
	return s.reason, stopped
}

func noInput() Input { return Input{Stop: func() {}, Finish: func() {}} }

// Close stops keeping time.
func (s *Supervisor) Close() { close(s.closed) }
