package agent

import (
	"strings"
	"testing"
)

func TestStreaming(t *testing.T) {
	for command, want := range map[string]string{
		"claude -p hi":                      "claude --verbose --include-partial-messages --output-format stream-json -p hi",
		"bin/claude.exe --verbose hi":       "bin/claude.exe --include-partial-messages --output-format stream-json --print --verbose hi",
		"claude -p --output-format=json hi": "",
		"qwen hi":                           "qwen --include-partial-messages --output-format stream-json hi",
		"qwen -o json hi":                   "",
		"gemini -p hi -- -o":                "gemini --output-format stream-json -p hi -- -o",
		"codex -m o exec -o last.txt hi":    "codex -m o exec --json -o last.txt hi",
		"codex exec --json hi":              "",
		"codex hi":                          "",
		"sh -c claude":                      "",
	} {
		if want == "" {
			want = command
		}
		if got := strings.Join(Streaming(strings.Fields(command)), " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", command, got, want)
		}
	}
}
