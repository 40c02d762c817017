package gemini

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"gemini"},
		Streaming:     streaming,
		StreamFlags:   "--output-format stream-json",
		ResumeCommand: "gemini --resume",
		ExitStatuses: map[int]string{
			41:  "it could not authenticate",
			42:  "its input was not valid",
			44:  "its sandbox failed",
			52:  "its settings are not usable",
			53:  "the turn limit was reached",
			54:  "a tool failed fatally",
			55:  "the folder is not trusted",
			145: "the API answered 401",
		},
	}
}

func streaming(args []string) []string {
	if flags.Has(args, "-o") {
		return args
	}
	return flags.Prepend(args, "--output-format=stream-json")
}
