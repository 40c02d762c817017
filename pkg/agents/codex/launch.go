package codex

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/flags"
	"github.com/streamq/streamq/pkg/events"
)

func launch() events.Launch {
	return events.Launch{
		Programs:      []string{"codex", "@openai/codex"},
		Start:         start,
		Resume:        resume,
		StreamFlags:   "exec --json",
		ResumeCommand: "codex exec resume",
	}
}

var grammar = flags.Grammar{
	Verbs: "exec e",
	Bare: "--json --experimental-json --oss --full-auto --yolo --search --last --all --trust --ephemeral --worktree " +
		"--dangerously-bypass-approvals-and-sandbox --dangerously-bypass-hook-trust --approve-for-me --strict-config " +
		"--cloud --skip-git-repo-check --ignore-user-config --ignore-rules",
	Lists: "-i --image",
}

func start(args []string, _ float64) events.Start {
	line := grammar.Parse(args)
	if line.HasVerb() && !line.Has("--experimental-json") {
		line.Add("--json")
	}
	return events.Start{
		Args:         line.Args(),
		Model:        model(line),
		Dir:          line.Value("-C", "--cd"),
		Elsewhere:    line.Has("--worktree", "--cloud", "--remote"),
		WantsPayload: line.Has("--output-schema"),
		SchemaFile:   line.Value("--output-schema"),
	}
}

func model(line *flags.Line) string {
	if name := line.Value("-m", "--model"); name != "" {
		return name
	}
	var name string
	for _, setting := range line.Values("-c", "--config") {
		if key, value, _ := strings.Cut(setting, "="); strings.TrimSpace(key) == "model" {
			name = strings.Trim(value, `"' `)
		}
	}
	return name
}

func resume(args []string, session, prompt string) []string {
	line := grammar.Parse(args)
	operands := line.Operands()
	isReview := len(operands) > 0 && operands[0] == "review"
	if !line.HasVerb() || isReview || line.Has("--ephemeral", "--worktree", "--cloud") {
		return nil
	}
	line.Remove("--last", "--all", "-i", "--image").RemoveOperands()
	return append(line.Args(), "resume", session, prompt)
}
