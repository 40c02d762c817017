package cursor

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		// It is installed as "agent" too, but so may any program be.
		Programs:      []string{"cursor-agent"},
		Start:         start,
		Resume:        resume,
		StreamFlags:   "--print --output-format stream-json",
		ResumeCommand: "cursor-agent --resume",
	}
}

var grammar = flags.Grammar{
	Bare: "-p --print -f --force --yolo --trust --approve-mcps --stream-partial-output --continue --plan -c --cloud " +
		"--browser --skip-worktree-setup",
}

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args)
	if !line.Has("-p") {
		line.Add("--print")
	}
	line.Add("--output-format", "stream-json")
	if line.Value("--output-format") == "stream-json" {
		line.Add("--stream-partial-output")
	}
	return events.Start{
		Args:      line.Args(),
		Model:     line.Value("-m", "--model"),
		Dir:       line.Value("--workspace"),
		Elsewhere: isElsewhere(line),
	}
}

func isElsewhere(line *flags.Line) bool { return line.Has("-w", "--worktree", "-c", "--cloud") }

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	if isElsewhere(line) {
		return nil
	}
	line.Remove("--resume", "--continue").RemoveOperands()
	return append([]string{"--resume", session, prompt}, line.Args()...)
}
