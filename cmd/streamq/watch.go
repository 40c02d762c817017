package main

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kong"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/live"
	"github.com/streamq/streamq/internal/session"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/term"
)

type watchFlags struct {
	Quiet     bool          `short:"q" xor:"density" help:"Show only what goes wrong, and the receipt."`
	Verbose   bool          `short:"v" xor:"density" help:"Show thinking, the text of subagents, tool output and diffs too."`
	Heartbeat time.Duration `default:"30s" placeholder:"D" help:"Without a terminal, print a line after this much silence (default ${default}; 0 for never)."`
}

type watchCommand struct {
	watchFlags
	Replay speed         `help:"Play a saved run at its recorded pace. --replay=4 is four times as fast."`
	Recent time.Duration `default:"10m" placeholder:"D" help:"With --follow, leave out the logs of a folder or of --saved that have not changed for this long, until they do (default ${default}; 0 reads all)."`
	files
	commonFlags
	verdictFlags
}

func (*watchCommand) Help() string {
	return examples(`claude -p "fix the tests" --output-format stream-json --verbose | streamq --tee run.jsonl`,
		`streamq watch --follow logs/`, `streamq watch --follow --saved`, `streamq watch -v --replay=4 run.jsonl`)
}

func (c *watchCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(c.files, c.commonFlags, c.view)
	job.ReplaySpeed = float64(c.Replay)
	if c.Recent < 0 {
		return errors.New("--recent cannot be negative")
	}
	job.Recent = c.Recent
	return c.judge(ctx, w, job)
}

func (f *watchFlags) view(out session.Output) (render.View, error) {
	options := live.WatchOptions{Style: out.Style, Terminal: out.Terminal, Environ: out.Environ}
	options.Log = term.LogOptions{Parallel: out.Parallel, IsEarlier: out.IsEarlier}
	if f.Quiet {
		options.Log.Density = term.Quiet
	} else if f.Verbose {
		options.Log.Density = term.Verbose
	}
	if out.Live {
		options.Heartbeat = f.Heartbeat
	}
	return live.NewWatch(out.Unbuffered, options), nil
}

// A speed is a flag whose value may be left out.
type speed float64

func (*speed) IsBool() bool { return true }

func (s *speed) Decode(ctx *kong.DecodeContext) error {
	*s = 1
	if ctx.Scan.Peek().Type != kong.FlagValueToken {
		return nil
	}
	factor, err := strconv.ParseFloat(strings.TrimSuffix(fmt.Sprint(ctx.Scan.Pop().Value), "x"), 64)
	*s = speed(factor)
	if err != nil || !(factor > 0) {
		return errors.New("the speed must be a number above 0, such as 4 or 0.5")
	}
	return nil
}
