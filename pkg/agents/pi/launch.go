package pi

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"pi", "@earendil-works/pi-coding-agent", "@mariozechner/pi-coding-agent"},
		Start:         start,
		Resume:        resume,
		StreamFlags:   "--mode json",
		ResumeCommand: "pi --session",
	}
}

var grammar = flags.Grammar{
	Bare: "-p --print -c --continue -r --resume -a --approve --no-approve --verbose --offline --no-session " +
		"--no-tools --no-builtin-tools --no-extensions --no-skills --no-prompt-templates --no-themes " +
		"--no-context-files",
}

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args).Add("--mode", "json")
	// A model is named as [PROVIDER/]MODEL[:THINKING].
	model, _, _ := strings.Cut(line.Value("--model"), ":")
	return events.Start{Args: line.Args(), Model: model[strings.Index(model, "/")+1:]}
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	if line.Has("--no-session") {
		return nil
	}
	line.Remove("-c", "--continue", "-r", "--resume", "--session-id", "--fork").RemoveOperands()
	// A session that was named by its file may be where its id would not find it.
	if named := line.Value("--session"); strings.HasSuffix(named, ".jsonl") {
		session = named
	}
	// The prompt follows a flag that has its value, as an extension's might take it for that.
	return append(line.Remove("--session").Args(), "--session", session, prompt)
}
