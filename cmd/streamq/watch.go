package main

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/live"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/runs"
)

type watchFlags struct {
	Quiet     bool          `short:"q" xor:"density" help:"Show only what goes wrong, and the receipt."`
	Verbose   bool          `short:"v" xor:"density" help:"Show thinking, the text of subagents, tool output and diffs too."`
	Heartbeat time.Duration `default:"30s" placeholder:"D" help:"Without a terminal, print a line after this much silence (default ${default}; 0 for never)."`
}

type watchCommand struct {
	watchFlags
	Replay speed `help:"Play a saved run at its recorded pace. --replay=4 is four times as fast."`
	files
	commonFlags
	verdictFlags
}

func (*watchCommand) Help() string {
	return examples(`claude -p "fix the tests" --output-format stream-json --verbose | streamq --tee run.jsonl`,
		`streamq watch --follow run.jsonl`, `streamq watch -v --replay=4 run.jsonl`)
}

func (c *watchCommand) Run(ctx context.Context, w *world) error {
	return w.follow(ctx, job{files: c.files, commonFlags: c.commonFlags, verdictFlags: c.verdictFlags, replaySpeed: float64(c.Replay), view: c.view})
}

func (f *watchFlags) view(s *session) (render.View, error) {
	v := &watchView{session: s}
	options := render.LogOptions{Footer: s.isLive && s.style.Width > 0 && s.getenv("TERM") != "dumb" && !s.reachesRunner(s.stdout)}
	if f.Quiet {
		options.Density = render.Quiet
	} else if f.Verbose {
		options.Density = render.Verbose
	}
	v.Log = render.NewLog(s.out, s.style, options)
	s.judge.OnFinding, s.flushOut = v.Finding, v.flush
	if s.isLive {
		s.options.Clock = time.Now
	}
	if options.Footer {
		width, height := host.TerminalSize(s.stdout)
		v.screen = live.NewScreen(s.stdout, width, height, s.environ)
		s.out.Reset(v.screen)
		s.atInputEnd = append(s.atInputEnd, v.closeScreen)
		if s.errStyle.Width > 0 {
			s.relay = v.aside
		}
	} else if s.isLive && f.Heartbeat > 0 {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.interval, v.heartbeat = f.Heartbeat, time.AfterFunc(f.Heartbeat, v.beat)
	}
	return v, v.flushLocked()
}

// A watchView shares a log between the input, the clock and the agent's stderr.
type watchView struct {
	session *session

	mu sync.Mutex
	*render.Log
	screen *live.Screen // nil without a footer

	heartbeat *time.Timer // nil without one
	interval  time.Duration
	status    render.Status
	heard     time.Time
}

func (v *watchView) Observe(u *runs.Update) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.screen != nil {
		v.Width = v.screen.Width()
	}
	v.Log.Observe(u)
}

func (v *watchView) Finish(verdict filters.Verdict) {
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.heartbeat != nil {
		v.heartbeat.Stop()
		v.heartbeat = nil
	}
	v.Log.Finish(verdict)
}

func (v *watchView) flush() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	return v.flushLocked()
}

func (v *watchView) flushLocked() error {
	v.Flush()
	v.heard = time.Now()
	if v.screen != nil {
		v.screen.Show(v.Status(v.heard))
	} else if v.heartbeat != nil {
		v.status = v.Status(v.heard)
		v.heartbeat.Reset(v.interval)
	}
	return v.session.out.Flush()
}

func (v *watchView) beat() {
	v.mu.Lock()
	defer v.mu.Unlock()
	if now := time.Now(); v.heartbeat != nil {
		v.Aside("", v.status.Heartbeat(now, now.Sub(v.heard)))
		_ = v.session.out.Flush() // The error stays with the writer.
		v.heartbeat.Reset(v.interval)
	}
}

// aside puts a line of the agent's stderr into the log, where it cannot tear the footer.
func (v *watchView) aside(line string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.Aside("stderr", line)
	_ = v.session.out.Flush() // The error stays with the writer.
}

// closeScreen takes the footer away, so that the receipt is printed as plain lines.
func (v *watchView) closeScreen() error {
	v.mu.Lock()
	defer v.mu.Unlock()
	s := v.session
	err := errors.Join(s.out.Flush(), v.screen.Close())
	v.Width, v.screen = v.screen.Width(), nil
	s.out.Reset(s.sink)
	return err
}
