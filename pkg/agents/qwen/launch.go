package qwen

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"qwen"},
		Streaming:     streaming,
		StreamFlags:   "--output-format stream-json",
		ResumeCommand: "qwen --resume",
		ExitStatuses: map[int]string{
			42: "its input was not valid",
			44: "its sandbox failed",
			52: "its settings or schema are not usable",
			53: "the turn limit was reached",
			55: "the limit on tool calls or time was reached",
		},
	}
}

func streaming(args []string) []string {
	if flags.Has(args, "--output-format", "-o") {
		return args
	}
	return flags.Prepend(args, "--include-partial-messages", "--output-format=stream-json")
}
