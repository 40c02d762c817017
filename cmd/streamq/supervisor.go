package main

import (
	"fmt"
	"io"
	"math"
	"os"
	"os/signal"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// A supervisor decides when to stop waiting for the input, and remembers why.
type supervisor struct {
	idleTimeout, grace time.Duration
	idleTimer          *time.Timer
	// awaited is the finding to make if the idle timer fires; nil while we are busy.
	awaited atomic.Pointer[filters.Finding]
	// graceTimer is touched only by the goroutine that reads.
	graceTimer *time.Timer

	mu sync.Mutex
	// end makes the input end: it stops the reading, or the agent.
	end     func()
	stopped bool
	reason  *filters.Finding // nil if stopping is no fault
}

func newSupervisor(idleTimeout, grace time.Duration, end func()) *supervisor {
	s := &supervisor{idleTimeout: idleTimeout, grace: grace, end: end}
	s.idleTimer = time.AfterFunc(math.MaxInt64, func() {
		if timeout := s.awaited.Load(); timeout != nil {
			s.stop(timeout)
		}
	})
	return s
}

// wait starts the clocks, as the input may now be silent. The run may be nil.
func (s *supervisor) wait(judge *filters.Judge, r *runs.Run) {
	switch settled := s.grace > 0 && r != nil && r.Settled(); {
	case settled && s.graceTimer == nil:
		s.graceTimer = time.AfterFunc(s.grace, func() { s.stop(nil) })
	case !settled && s.graceTimer != nil:
		s.graceTimer.Stop()
		s.graceTimer = nil
	}
	if s.idleTimeout > 0 && s.graceTimer == nil {
		last, detail := judge.LastActivity()
		timeout := &filters.Finding{
			Check: filters.IdleTimeout, Message: fmt.Sprintf("nothing came for %s; %s", s.idleTimeout, last), Detail: detail,
			Advice: "The agent may hang. Raise --idle-timeout if such a silence is normal, or add --grace if it lingers after its result.",
		}
		s.idleTimer.Reset(s.idleTimeout)
		s.awaited.Store(timeout)
	}
}

// tap restarts the clock on silence with every read, since a long record that
// comes slowly is no silence.
func (s *supervisor) tap(r io.Reader) io.Reader {
	return input.Observed(r, func(int) { s.idleTimer.Reset(s.idleTimeout) })
}

// wake stops the clock on silence: time spent on output is not the agent's.
func (s *supervisor) wake() {
	if s.idleTimeout > 0 {
		s.awaited.Store(nil)
	}
}

// note records the first reason that the input is ending for.
func (s *supervisor) note(reason *filters.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopped {
		s.stopped, s.reason = true, reason
	}
}

// stop ends the input. It can be called from any goroutine.
func (s *supervisor) stop(reason *filters.Finding) {
	s.note(reason)
	s.end()
}

func (s *supervisor) hasStopped() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopped
}

// finish tells the judge why the input was cut short, and reports whether it was.
func (s *supervisor) finish(judge *filters.Judge) bool {
	s.wake()
	s.idleTimer.Stop()
	if s.graceTimer != nil {
		s.graceTimer.Stop()
	}
	s.note(nil)
	if s.reason != nil {
		judge.Report(*s.reason)
	}
	return s.reason != nil
}

// lastWords is how long an agent upstream, which Ctrl-C has reached as well,
// gets to say how it ended.
const lastWords = 400 * time.Millisecond

// catchInterrupts makes a signal end the input, so that what came is still
// summed up. A second one ends the process. It returns the way to undo this.
func (s *supervisor) catchInterrupts(isExpected bool) func() error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		received, ok := <-signals
		signal.Stop(signals)
		if ok && isExpected {
			s.stop(nil)
		} else if ok {
			s.note(interruption(received))
			time.AfterFunc(lastWords, s.end)
		}
	}()
	return func() error {
		signal.Stop(signals)
		close(signals)
		return nil
	}
}

func interruption(by os.Signal) *filters.Finding {
	return &filters.Finding{Check: filters.Interrupted, Message: fmt.Sprintf("a signal (%s) came before the end of the input", by)}
}
