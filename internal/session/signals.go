package session

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/supervise"
)

// A footerView draws below its lines, where it would be in the way of a prompt.
// Its methods can be called from any goroutine.
type footerView interface {
	HideFooter()
	ShowFooter()
}

// repeatWindow is how long a signal may come again without meaning more: timeout, for
// one, sends it to its child and then to the child's group.
const repeatWindow = 250 * time.Millisecond

// A control passes the signals that we get on to the agent that is running, if any.
type control struct {
	supervisor *supervise.Supervisor
	footer     footerView
	// interrupted is closed by the first signal that ends the run.
	interrupted chan struct{}

	mu           sync.Mutex
	process      *agent.Process
	signal       syscall.Signal
	signaled     time.Time
	paused       time.Duration
	inBackground bool
}

// catchSignals returns a control, and the way to release the signals again.
func catchSignals(supervisor *supervise.Supervisor, footer footerView) (*control, func()) {
	c := &control{supervisor: supervisor, footer: footer, interrupted: make(chan struct{})}
	signals := make(chan os.Signal, 8)
	signal.Notify(signals, agent.Signals()...)
	go func() {
		for received := range signals {
			c.take(received.(syscall.Signal))
		}
	}()
	return c, func() {
		signal.Stop(signals)
		close(signals)
	}
}

func (c *control) take(received syscall.Signal) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if agent.IsPause(received) {
		c.pause()
		return
	}
	if c.signal == 0 {
		c.signal = received
		c.signaled = time.Now()
		close(c.interrupted)
	}
	if c.process == nil {
		return
	}
	c.supervisor.Note(supervise.Interruption(received))
	c.process.StopFor(received)
	if received == syscall.SIGQUIT || time.Since(c.signaled) > repeatWindow {
		c.process.Kill()
	}
}

func (c *control) pause() {
	began := time.Now()
	if !c.inBackground {
		c.footer.HideFooter()
	}
	c.process.Pause()
	c.paused += time.Since(began)
	// In the background, a footer would be drawn over the shell's prompt.
	c.inBackground = !agent.InForeground()
	if !c.inBackground {
		c.footer.ShowFooter()
	}
}

// attach makes process the one that signals are for. It may be nil.
func (c *control) attach(process *agent.Process) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.process = process
	if c.signal != 0 && process != nil {
		c.supervisor.Note(supervise.Interruption(c.signal))
		process.Stop()
	}
}

// awaitSignal gives us a moment to hear of a Ctrl-C that the agent has died of first.
func (c *control) awaitSignal() {
	select {
	case <-c.interrupted:
	case <-time.After(100 * time.Millisecond):
	}
}

// received returns the signal that ended the run, or 0.
func (c *control) received() syscall.Signal {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.signal
}

// now returns the time by a clock that stands still during a pause.
func (c *control) now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return time.Now().Add(-c.paused)
}

// after calls f once that clock has reached a time, unless done is closed first.
func (c *control) after(deadline time.Time, done <-chan struct{}, f func()) {
	for c.now().Before(deadline) {
		select {
		case <-time.After(deadline.Sub(c.now())):
		case <-done:
			return
		}
	}
	f()
}

type noFooter struct{}

func (noFooter) HideFooter() {}
func (noFooter) ShowFooter() {}
