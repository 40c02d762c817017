package amp

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"amp", "@sourcegraph/amp"},
		Start:         start,
		Resume:        resume,
		StreamFlags:   "--execute --stream-json",
		ResumeCommand: "amp threads continue",
	}
}

var grammar = flags.Grammar{
	Bare: "--stream-json --stream-json-thinking --stream-json-input --dangerously-allow-all --archive --last " +
		"--ide --no-ide --jetbrains --no-jetbrains --notifications --no-notifications --color --no-color",
}

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args)
	if !line.Has("--stream-json-thinking") {
		line.Add("--stream-json")
	}
	args = line.Args()
	if !line.Has("-x", "--execute") {
		// It takes the next word for the prompt, unless that is a flag.
		args = append(args, "--execute")
	}
	return events.Start{Args: args}
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	if line.Has("--stream-json-input") {
		return nil
	}
	line.Remove("-x", "--execute", "--last").RemoveOperands()
	return append([]string{"threads", "continue", session, "--execute", prompt}, line.Args()...)
}
