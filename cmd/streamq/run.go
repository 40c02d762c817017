package main

import (
	"context"
	"time"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/session"
)

type agentCommand struct {
	Show       string        `enum:"watch,text,result,trace,gate" default:"watch" placeholder:"VIEW" help:"What to show: watch, text, result, trace or gate."`
	Retry      int           `placeholder:"N" help:"After a failure that passes with time, try again up to N times, resuming the session."`
	RetryDelay time.Duration `default:"30s" placeholder:"D" help:"Wait this long before the first retry, and twice as long each time, unless the agent names a reset (default ${default})."`
	Log        string        `placeholder:"FILE" help:"Append the agent's lines, with the times, the exit status and what stopped it."`
	watchFlags
	commonFlags
	verdictFlags
	Agent []string `arg:"" passthrough:"partial" help:"The agent's command line. The flags that make a known agent stream are added."`
}

func (*agentCommand) Help() string {
	return examples(`streamq run -- claude -p "fix the tests"`,
		`streamq run --idle-timeout 10m --max-cost 5 --retry 3 --log night.log -- qwen "fix the tests"`,
		`git diff | streamq run --show result -- claude -p "review this"`)
}

func (c *agentCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(files{}, c.commonFlags, c.view)
	job.Retry = c.Retry
	job.RetryDelay = c.RetryDelay
	job.Log = c.Log
	job.Agent = c.Agent
	if job.Agent[0] == "--" {
		job.Agent = job.Agent[1:]
	}
	if err := agent.Check(job.Agent); err != nil {
		return err
	}
	switch c.Show {
	case "text":
		job.View = new(textCommand).view
	case "result":
		job.View = new(resultCommand).view
		job.Format = session.Mixed
	case "trace":
		job.View = new(traceCommand).view
	case "gate":
		job.View = new(gateCommand).view
		job.Purpose = session.Gating
	}
	return c.judge(ctx, w, job)
}
