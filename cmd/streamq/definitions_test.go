package main

import (
	"io/fs"
	"os"
	"strings"
	"testing"
)

// The jq definitions and the dialects read the same formats, each in its own way.
func TestDefinitionsAgreeWithTheViews(t *testing.T) {
	t.Parallel()
	names := []string{"cursor/partial.jsonl", "transcripts/codex/code-mode.jsonl", "transcripts/gemini/v0.36-tools.json"}
	for _, pattern := range []string{"*/*coding.jsonl", "transcripts/*/*coding.jsonl", "transcripts/*/coding/*.jsonl", "transcripts/*/coding/chats/*.jsonl"} {
		found, err := fs.Glob(os.DirFS(fixtures), pattern)
		must(err)
		names = append(names, found...)
	}
	letters := func(text string) string { return strings.Join(strings.Fields(text), "") }
	for _, name := range names {
		text := letters(onFixture(t, name, "text").stdout)
		if got := letters(onFixture(t, name, "-j", "texts").stdout); got != text || text == "" {
			t.Errorf("%s: texts gives %q, and text %q", name, got, text)
		}
		if got := letters(onFixture(t, name, "-j", "deltas").stdout); got != text && got != "" {
			t.Errorf("%s: deltas gives %q, and text %q", name, got, text)
		}
		calls := strings.Count(onFixture(t, name, "trace", "--json").stdout, "\n")
		for _, definition := range []string{"tool_calls", "tool_results"} {
			if got := strings.Count(onFixture(t, name, "-c", definition).stdout, "\n"); got != calls {
				t.Errorf("%s: %s gives %d, and trace %d", name, definition, got, calls)
			}
		}
	}
}
