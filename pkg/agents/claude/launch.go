package claude

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"claude"},
		Streaming:     streaming,
		StreamFlags:   "--output-format stream-json --verbose",
		ResumeCommand: "claude --resume",
	}
}

func streaming(args []string) []string {
	if flags.Has(args, "--output-format") {
		return args
	}
	if !flags.Has(args, "-p") {
		args = flags.Prepend(args, "--print")
	}
	return flags.Prepend(args, "--verbose", "--include-partial-messages", "--output-format=stream-json")
}
