package opencode

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"opencode", "opencode-ai", "@opencode/cli"},
		Start:         start,
		Resume:        resume,
		StreamFlags:   "run --format json",
		ResumeCommand: "opencode run --session",
	}
}

var grammar = flags.Grammar{
	Verbs: "run",
	Bare: "-c --continue --fork --share --thinking --auto --yolo --dangerously-skip-permissions " +
		"--print-logs --pure --standalone",
	Lists: "-f --file",
}

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args)
	if line.HasVerb() {
		line.Add("--format", "json")
	}
	// A model is named as PROVIDER/MODEL.
	_, model, _ := strings.Cut(line.Value("-m", "--model"), "/")
	return events.Start{
		Args:      line.Args(),
		Model:     model,
		Dir:       line.Value("--dir"),
		Elsewhere: line.Has("--attach", "--server"),
	}
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	if !line.HasVerb() {
		return nil
	}
	line.Remove("-c", "--continue", "-s", "--session", "--fork", "--command", "-f", "--file").RemoveOperands()
	// The prompt follows a flag that has its value, as an unknown one might take it for that.
	return append(line.Args(), "--session", session, prompt)
}
