package copilot

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"copilot", "@github/copilot"},
		Start:         start,
		Resume:        resume,
		StreamFlags:   "--output-format json",
		ResumeCommand: "copilot --resume",
	}
}

// The prompt is the value of a flag, so other words are left alone, and no flag needs listing.
var grammar flags.Grammar

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args).Add("--output-format", "json")
	return events.Start{
		Args:      line.Args(),
		Model:     line.Value("--model"),
		Dir:       line.Value("-C"),
		Elsewhere: line.Has("-w", "--worktree"),
	}
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	if line.Has("-w", "--worktree") {
		return nil
	}
	line.Remove("-p", "--prompt", "-r", "--resume", "--continue", "--session-id", "-n", "--name", "--attachment")
	return line.Add("--resume", session).Add("--prompt", prompt).Args()
}
