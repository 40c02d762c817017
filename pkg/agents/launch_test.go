package agents_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
)

// launchOf splits a command line whose first word is an agent's name.
func launchOf(t *testing.T, command string) (events.Launch, []string) {
	t.Helper()
	words := strings.Fields(command)
	dialects, err := agents.Named(words[0])
	if err != nil {
		t.Fatal(err)
	}
	return dialects[0].Launch, words[1:]
}

func TestStartAddsWhatIsMissing(t *testing.T) {
	const claude = "--verbose --include-partial-messages --output-format stream-json"
	for command, want := range map[string]string{
		"claude -p hi": claude + " --max-budget-usd 1.5 -p hi",
		"claude --verbose --output-format=stream-json --max-budget-usd 9 hi": "--include-partial-messages --print " +
			"--verbose --output-format=stream-json --max-budget-usd 9 hi",
		"claude -p --output-format json hi":  "--max-budget-usd 1.5 -p --output-format json hi",
		"qwen hi":                            "--include-partial-messages --output-format stream-json hi",
		"qwen -o stream-json hi":             "--include-partial-messages -o stream-json hi",
		"qwen -o json hi":                    "-o json hi",
		"gemini -p hi -- -o":                 "--output-format stream-json -p hi -- -o",
		"gemini -ojson":                      "-ojson",
		"codex -m o --new exec -o last hi":   "-m o --new exec --json -o last hi",
		"codex exec --experimental-json hi":  "exec --experimental-json hi",
		"codex exec resume --last --json hi": "exec resume --last --json hi",
		"opencode run --auto hi":             "run --format json --auto hi",
		"opencode run --format=default hi":   "run --format=default hi",
		"pi -p hi":                           "--mode json -p hi",
		"copilot -p hi":                      "--output-format json -p hi",
		"cursor -p hi":                       "--output-format stream-json --stream-partial-output -p hi",
		"cursor --output-format json hi":     "--print --output-format json hi",
		"amp -x hi":                          "--stream-json -x hi",
		"amp --stream-json-thinking":         "--stream-json-thinking --execute",
		"codex hi":                           "hi",
	} {
		launch, args := launchOf(t, command)
		if got := strings.Join(launch.Start(args, 1.5).Args, " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}

func TestStartReadsTheFlags(t *testing.T) {
	for command, want := range map[string]events.Start{
		"claude --model=opus --json-schema {}":      {Model: "opus", WantsPayload: true},
		"opencode run -m openai/gpt-5 --dir sub hi": {Model: "gpt-5", Dir: "sub"},
		"pi --model openai/gpt-5:high hi":           {Model: "gpt-5"},
		"gemini -m flash -w":                        {Model: "flash", Elsewhere: true},
		`codex -c model="o3" exec -C sub hi`:        {Model: "o3", Dir: "sub"},
		"codex exec -mo4 --output-schema s.json hi": {Model: "o4", WantsPayload: true, SchemaFile: "s.json"},
	} {
		launch, args := launchOf(t, command)
		got := launch.Start(args, 0)
		got.Args, got.Env = nil, nil
		if !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", command, got)
		}
	}
}

func TestResumeReplacesThePrompt(t *testing.T) {
	for command, want := range map[string]string{
		"claude -p hi --allowedTools Bash Edit -c":       "GO --resume ID -p --allowedTools Bash Edit",
		"claude --session-id X --model opus -p -- hi":    "GO --resume ID --model opus -p",
		"claude -p --no-session-persistence hi":          "",
		"qwen --yolo fix it -m max":                      "GO --resume ID --yolo -m max",
		"gemini -p hi --resume latest":                   "",
		"gemini -p hi --yolo":                            "--resume ID --prompt GO --yolo",
		"codex -m o exec -s read-only hi -i a.png b.png": "-m o exec -s read-only resume ID GO",
		"codex exec resume --last hi":                    "exec resume ID GO",
		"opencode run -c --auto fix it -m a/b":           "run --auto -m a/b --session ID GO",
		"pi -c hi --model m @a.md":                       "--model m --session ID GO",
		"pi --no-session hi":                             "",
		"copilot -p hi --allow-tool a b --continue":      "--resume ID --prompt GO --allow-tool a b",
		"cursor -p --force hi --continue":                "--resume ID GO -p --force",
		"amp threads continue T-1 -x hi --no-ide":        "threads continue ID --execute GO --no-ide",
		"codex exec review":                              "",
	} {
		launch, args := launchOf(t, command)
		if got := strings.Join(launch.Resume(args, "ID", "GO"), " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}
