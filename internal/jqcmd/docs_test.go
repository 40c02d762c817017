package jqcmd_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/shell"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// TestCookbook wants output from each jq one-liner, and the same from the shorter filter under it.
func TestCookbook(t *testing.T) {
	var input string
	for _, name := range []string{"coding-partial", "subagent-nested-forward", "schema-ok"} {
		input += readFile(t, "../../fixtures/claude/"+name+".jsonl")
	}
	_, cookbook, _ := strings.Cut(readFile(t, "../../docs/jq.md"), "## Cookbook")
	_, cookbook, _ = strings.Cut(cookbook, "```sh\n")
	cookbook, _, _ = strings.Cut(cookbook, "\n```")
	for recipe := range strings.SplitSeq(cookbook, "\n\n") {
		var outputs []string
		for _, line := range strings.Split(recipe, "\n")[1:] {
			words, err := shell.Fields(line, nil)
			if err != nil {
				t.Fatal(err)
			}
			if isCommand := words[1][0] != '-'; isCommand {
				continue
			}
			stdout, stderr, status := run(t, input, nil, words[1:len(words)-1]...)
			if stdout == "" || status != 0 {
				t.Errorf("%s: got %q, %q and status %d", line, stdout, stderr, status)
			}
			outputs = append(outputs, stdout)
		}
		if len(slices.Compact(outputs)) != 1 {
			t.Errorf("the filters do not agree:\n%s", recipe)
		}
	}
}
