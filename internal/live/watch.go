package live

import (
	"bufio"
	"cmp"
	"io"
	"sync"
	"time"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/term"
	"github.com/streamq/streamq/pkg/runs"
)

// WatchOptions are the settings of [NewWatch].
type WatchOptions struct {
	Style term.Style
	// Log's Footer is set by Terminal.
	Log term.LogOptions
	// Terminal, unless nil, gets the log with a footer below it. Environ describes it.
	Terminal io.Writer
	Environ  []string
	// Heartbeat, unless 0, is the silence after which a log without a footer gets a line.
	Heartbeat time.Duration
}

// A Watch is the view of a [term.Log] that goes on while the input is silent.
// It shares the log between the input, the clock and the agent's stderr.
type Watch struct {
	options WatchOptions
	dest    io.Writer

	mu        sync.Mutex
	out       *bufio.Writer // leads to the screen while there is one, else to dest
	log       *term.Log
	screen    *Screen     // nil without a footer
	heartbeat *time.Timer // nil without one
	finished  bool
	// hidden counts the calls of HideFooter that ShowFooter has not yet answered.
	hidden int
	status term.Status
	heard  time.Time
}

// NewWatch returns a view that writes to w. Nothing moves before its first Flush.
func NewWatch(w io.Writer, options WatchOptions) *Watch {
	out := bufio.NewWriterSize(w, 64<<10)
	options.Log.Footer = options.Terminal != nil
	log := term.NewLog(out, options.Style, options.Log)
	return &Watch{options: options, dest: w, out: out, log: log}
}

// Want implements [render.View].
func (v *Watch) Want() render.Want { return v.log.Want() }

// Observe implements [render.View].
func (v *Watch) Observe(u *runs.Update) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.screen != nil {
		v.log.Width = v.screen.Width()
	}
	v.log.Observe(u)
}

// Finding implements [render.View].
func (v *Watch) Finding(f filters.Finding) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.log.Finding(f)
}

// RunVerdict implements [render.View].
func (v *Watch) RunVerdict(r *runs.Run, verdict filters.Verdict) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.log.RunVerdict(r, verdict)
}

// Flush implements [render.View].
func (v *Watch) Flush() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.start()
	err := v.log.Flush()
	v.heard = time.Now()
	if v.options.Terminal != nil || v.heartbeat != nil {
		v.status = v.log.Status(v.heard)
	}
	if v.screen != nil {
		v.screen.Show(v.status)
	} else if v.heartbeat != nil {
		v.heartbeat.Reset(v.options.Heartbeat)
	}
	return cmp.Or(err, v.out.Flush())
}

// Finish implements [render.View].
func (v *Watch) Finish(verdict filters.Verdict) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.stop()
	v.log.Finish(verdict)
}

// ShowStderr puts a line of the agent's stderr into the log, where it cannot tear
// the footer. Without a footer it does nothing, and returns false. It can be
// called from any goroutine.
func (v *Watch) ShowStderr(line string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.start()
	if v.screen == nil {
		return false
	}
	v.log.Aside("stderr", line)
	_ = v.out.Flush() // The error stays with the writer.
	return true
}

// ShowWait shows the wait before the agent's next attempt.
func (v *Watch) ShowWait(wait term.Wait) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.log.Wait(wait, time.Now())
}

// HideFooter leaves the terminal to someone else's prompt, until ShowFooter. Both
// can be called from any goroutine.
func (v *Watch) HideFooter() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.hidden++
	v.closeScreen()
}

// ShowFooter undoes one call of HideFooter.
func (v *Watch) ShowFooter() {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.hidden--
	v.start()
	if v.screen != nil {
		v.screen.Show(v.status)
	}
}

// start sets the footer or the heartbeat going, unless it is.
func (v *Watch) start() {
	switch terminal := v.options.Terminal; {
	case v.finished, v.screen != nil, v.heartbeat != nil:
	case terminal != nil && v.hidden == 0:
		_ = v.out.Flush() // A terminal that has gone fails the next write too.
		width, height := host.TerminalSize(terminal)
		rate := flowingRate
		if v.options.Log.Parallel {
			rate = lineRate
		}
		v.screen = NewScreen(terminal, width, height, rate, v.options.Environ)
		v.out.Reset(v.screen)
	case terminal == nil && v.options.Heartbeat > 0:
		v.heartbeat = time.AfterFunc(v.options.Heartbeat, v.beat)
	}
}

// stop ends what start began, so that the receipt is printed as plain lines.
func (v *Watch) stop() {
	v.finished = true
	if v.heartbeat != nil {
		v.heartbeat.Stop()
		v.heartbeat = nil
	}
	v.closeScreen()
}

func (v *Watch) closeScreen() {
	if v.screen != nil {
		// If the terminal has gone, writing the receipt fails too, and that is reported.
		_ = v.out.Flush()
		_ = v.screen.Close()
		v.log.Width = v.screen.Width()
		v.screen = nil
		v.out.Reset(v.dest)
	}
}

func (v *Watch) beat() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.heartbeat == nil {
		return
	}
	now := time.Now()
	if v.status.IsWaiting() {
		return
	}
	v.log.Aside("", v.status.Heartbeat(now, now.Sub(v.heard)))
	_ = v.out.Flush() // The error stays with the writer.
	v.heartbeat.Reset(v.options.Heartbeat)
}
