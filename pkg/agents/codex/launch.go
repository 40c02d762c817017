package codex

import (
	"slices"

	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"codex"},
		Streaming:     streaming,
		StreamFlags:   "exec --json",
		ResumeCommand: "codex exec resume",
	}
}

func streaming(args []string) []string {
	exec := slices.IndexFunc(args, func(arg string) bool { return arg == "exec" || arg == "e" })
	if exec < 0 || flags.Has(args, "--json", "--experimental-json") {
		return args
	}
	return slices.Insert(slices.Clone(args), exec+1, "--json")
}
