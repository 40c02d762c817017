package claude

import (
	"strconv"

	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"claude", "@anthropic-ai/claude-code"},
		Start:         start,
		Resume:        resume,
		StreamFlags:   "--output-format stream-json --verbose",
		ResumeCommand: "claude --resume",
	}
}

var grammar = flags.Grammar{
	Bare: "-p --print -c --continue --verbose --bare --brief --chrome --no-chrome --ide --restricted --safe-mode " +
		"--dangerously-skip-permissions --allow-dangerously-skip-permissions --allow-account-switch --fork-session " +
		"--include-partial-messages --include-hook-events --forward-subagent-text --replay-user-messages " +
		"--no-session-persistence --strict-mcp-config --disable-slash-commands " +
		"--exclude-dynamic-system-prompt-sections",
	Lists: "--add-dir --allowedTools --allowed-tools --disallowedTools --disallowed-tools --betas " +
		"--file --mcp-config --tools",
}

func start(args []string, maxCost float64) events.Start {
	line := grammar.Parse(args)
	s := events.Start{Model: line.Value("--model"), WantsPayload: line.Has("--json-schema")}
	line.Add("--verbose").Add("--include-partial-messages").Add("--output-format", "stream-json")
	if line.Value("--output-format") != "stream-json" {
		line = grammar.Parse(args)
	} else if !line.Has("-p") {
		line.Add("--print")
	}
	// It knows the price of a model that no table has yet. It refuses a limit of 0.
	if maxCost > 0 {
		line.Add("--max-budget-usd", strconv.FormatFloat(maxCost, 'f', -1, 64))
	}
	s.KeepsBudget = line.Has("--max-budget-usd")
	s.Args = line.Args()
	// This shows the calls of nested subagents. An older version would refuse the flag that does the same.
	s.Env = []string{"CLAUDE_CODE_FORWARD_SUBAGENT_TEXT=1"}
	return s
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	if line.Has("--no-session-persistence", "-w", "--worktree") || line.Value("--input-format") == "stream-json" {
		return nil
	}
	line.Remove("-c", "--continue", "-r", "--resume", "--session-id", "--fork-session", "--from-pr").RemoveOperands()
	return append([]string{prompt, "--resume", session}, line.Args()...)
}
