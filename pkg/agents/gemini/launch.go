package gemini

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"gemini", "@google/gemini-cli"},
		Start:         start,
		Resume:        resume,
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

var grammar = flags.Grammar{
	Bare:  "-y --yolo -d --debug -s --sandbox --skip-trust --screen-reader --raw-output --accept-raw-output-risk",
	Lists: "-e --extensions --allowed-tools --allowed-mcp-server-names --include-directories --policy --admin-policy",
}

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args)
	if !line.Has("-o") {
		line.Add("--output-format", "stream-json")
	}
	return events.Start{Args: line.Args(), Model: line.Value("-m", "--model"), Elsewhere: line.Has("-w", "--worktree")}
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	// It forgets a prompt whose request fails. A new session is then empty and cannot be
	// resumed, but one that was resumed already would go on without its task.
	if line.Has("-w", "--worktree", "-r", "--resume", "--session-file") {
		return nil
	}
	line.Remove("-p", "--prompt", "--session-id").RemoveOperands()
	return line.Add("--resume", session).Add("--prompt", prompt).Args()
}
