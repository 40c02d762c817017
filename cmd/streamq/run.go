package main

import (
	"context"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/session"
)

type agentCommand struct {
	Show string `enum:"watch,text,result,trace,gate" default:"watch" placeholder:"VIEW" help:"What to show: watch, text, result, trace or gate."`
	watchFlags
	commonFlags
	verdictFlags
	Agent []string `arg:"" passthrough:"partial" help:"The agent's command line. The flags that make a known agent stream are added."`
}

func (*agentCommand) Help() string {
	return examples(`streamq run -- claude -p "fix the tests"`,
		`streamq run --idle-timeout 5m --max-duration 30m --tee run.jsonl -- qwen "fix the tests"`,
		`git diff | streamq run --show result -- claude -p "review this"`)
}

func (c *agentCommand) Run(ctx context.Context, w *host.World) error {
	job := newJob(files{}, c.commonFlags, c.view)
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
