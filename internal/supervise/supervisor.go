// Package supervise decides when to stop waiting for input: on silence, after a result, or on a signal.
package supervise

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

// A Supervisor decides when to stop waiting for the input, and remembers why.
type Supervisor struct {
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

// New returns a supervisor that calls end to make the input end.
func New(idleTimeout, grace time.Duration, end func()) *Supervisor {
	s := &Supervisor{idleTimeout: idleTimeout, grace: grace, end: end}
	s.idleTimer = time.AfterFunc(math.MaxInt64, func() {
		if timeout := s.awaited.Load(); timeout != nil {
			s.Stop(timeout)
		}
	})
	return s
}

// Wait starts the clocks, as the input may now be silent. The run may be nil.
func (s *Supervisor) Wait(judge *filters.Judge, r *runs.Run) {
	switch settled := s.grace > 0 && r != nil && r.Settled(); {
	case settled && s.graceTimer == nil:
		s.graceTimer = time.AfterFunc(s.grace, func() { s.Stop(nil) })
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

// Tap restarts the clock on silence with every read, since a long record that
// comes slowly is no silence.
func (s *Supervisor) Tap(r io.Reader) io.Reader {
	return input.Observed(r, func(int) { s.idleTimer.Reset(s.idleTimeout) })
}

// Wake stops the clock on silence: time spent on output is not the agent's.
func (s *Supervisor) Wake() {
	if s.idleTimeout > 0 {
		s.awaited.Store(nil)
	}
}

// Note records the first reason that the input is ending for.
func (s *Supervisor) Note(reason *filters.Finding) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.stopped {
		s.stopped, s.reason = true, reason
	}
}

// Stop ends the input. It can be called from any goroutine.
func (s *Supervisor) Stop(reason *filters.Finding) {
	s.Note(reason)
	s.end()
}

// SetEnd replaces the way to make the input end.
func (s *Supervisor) SetEnd(end func()) { s.end = end }

// HasStopped reports whether the input has been told to end.
func (s *Supervisor) HasStopped() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopped
}

// Finish tells the judge why the input was cut short, and reports whether it was.
func (s *Supervisor) Finish(judge *filters.Judge) bool {
	s.Wake()
	s.idleTimer.Stop()
	if s.graceTimer != nil {
		s.graceTimer.Stop()
	}
	s.Note(nil)
	if s.reason != nil {
		judge.Report(*s.reason)
	}
	return s.reason != nil
}

// lastWords is how long an agent upstream, which Ctrl-C has reached as well,
// gets to say how it ended.
const lastWords = 400 * time.Millisecond

// CatchInterrupts makes a signal end the input, so that what came is still
// summed up. A second one ends the process. It returns the way to undo this.
func (s *Supervisor) CatchInterrupts(isExpected bool) func() error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		received, ok := <-signals
		signal.Stop(signals)
		if ok && isExpected {
			s.Stop(nil)
		} else if ok {
			s.Note(Interruption(received))
			time.AfterFunc(lastWords, s.end)
		}
	}()
	return func() error {
		signal.Stop(signals)
		close(signals)
		return nil
	}
}

// Interruption returns the finding for a signal that ended the input.
func Interruption(by os.Signal) *filters.Finding {
	return &filters.Finding{Check: filters.Interrupted, Message: fmt.Sprintf("a signal (%s) came before the end of the input", by)}
}
