package qwen

import (
	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"qwen", "@qwen-code/qwen-code"},
		Start:         start,
		Resume:        resume,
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

var grammar = flags.Grammar{
	Bare: "-y --yolo -d --debug -s --sandbox -c --continue --bare --safe-mode --insecure --telemetry " +
		"--chat-recording --no-chat-recording --include-partial-messages --fork-session --experimental-lsp " +
		"--openai-logging --screen-reader",
	Lists: "-e --extensions --allowed-tools --core-tools --exclude-tools --allowed-mcp-server-names --fallback-model " +
		"--include-directories --add-dir --disabled-slash-commands",
}

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args)
	format := line.Value("-o", "--output-format")
	if format == "" || format == "stream-json" {
		line.Add("--include-partial-messages")
	}
	if format == "" {
		line.Add("--output-format", "stream-json")
	}
	return events.Start{Args: line.Args(), Model: line.Value("-m", "--model"), WantsPayload: line.Has("--json-schema")}
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	isUnsaved := line.Has("--no-chat-recording") || line.Value("--chat-recording") == "false"
	if isUnsaved || line.Has("--worktree") || line.Value("--input-format") == "stream-json" {
		return nil
	}
	line.Remove("-p", "--prompt", "-c", "--continue", "-r", "--resume", "--session-id", "--fork-session")
	line.RemoveOperands()
	return append([]string{prompt, "--resume", session}, line.Args()...)
}
