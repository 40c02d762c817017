package main

import (
	"context"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/interp"
	"mvdan.cc/sh/v3/syntax"

	"github.com/streamq/streamq/pkg/filters"
)

var codeBlock = regexp.MustCompile("(?s)```(sh|console)\n(.*?)```")

// TestDocs runs the manual's examples against the fake agents. An sh block must
// succeed, and a console block must print what it shows.
func TestDocs(t *testing.T) {
	t.Parallel()
	for _, page := range []string{"README.md", "docs/commands.md", "docs/ci.md", "docs/run.md", "docs/agents.md", "docs/questions.md"} {
		text, err := os.ReadFile("../../" + page)
		must(err)
		for _, block := range codeBlock.FindAllStringSubmatch(string(text), -1) {
			t.Run(page, func(t *testing.T) {
				t.Parallel()
				if block[1] == "sh" {
					if out, err := shell(t, "set -e\n"+block[2]); err != nil {
						t.Errorf("%s\n%s%v", block[2], out, err)
					}
					return
				}
				command, want, _ := strings.Cut(strings.TrimPrefix(block[2], "$ "), "\n")
				if got, _ := shell(t, command); got != want {
					t.Errorf("%s prints:\n%s", command, got)
				}
			})
		}
	}
}

func TestEveryCheckIsDocumented(t *testing.T) {
	page, err := os.ReadFile("../../docs/ci.md")
	must(err)
	for _, check := range filters.Checks() {
		if !regexp.MustCompile("`(--)?" + string(check) + "[` ]").Match(page) {
			t.Errorf("docs/ci.md lacks %s", check)
		}
	}
}

// shell runs a script in a folder that has the files the examples speak of.
func shell(t *testing.T, script string) (string, error) {
	t.Helper()
	dir := t.TempDir()
	for name, source := range map[string]string{
		"run.jsonl":                    "fixtures/claude/coding.jsonl",
		"logs/a.jsonl":                 "fixtures/qwen/coding.jsonl",
		"review.schema.json":           "examples/review.schema.json",
		".claude/projects/p/one.jsonl": "fixtures/transcripts/faults/duplicated-usage.jsonl",
	} {
		text, err := os.ReadFile("../../" + source)
		must(err)
		must(os.MkdirAll(filepath.Join(dir, filepath.Dir(name)), 0o700))
		must(os.WriteFile(filepath.Join(dir, name), text, 0o600))
	}
	must(os.Symlink(absoluteFixtures(), filepath.Join(dir, "fixtures")))
	const plays = "faults/review-payload.jsonl"
	var out strings.Builder
	runner, err := interp.New(interp.Dir(dir), interp.StdIO(nil, &out, &out), interp.ExecHandlers(standIns),
		interp.Env(expand.ListEnviron("PATH="+os.Getenv("PATH"), "HOME="+dir, "F="+absoluteFixtures(), "AGENT_PLAYS="+plays)))
	must(err)
	file, err := syntax.NewParser().Parse(strings.NewReader(script), "")
	if err == nil {
		err = runner.Run(t.Context(), file)
	}
	return out.String(), err
}

// standIns spares the examples their waiting, and keeps these tests from running themselves.
func standIns(next interp.ExecHandlerFunc) interp.ExecHandlerFunc {
	return func(ctx context.Context, args []string) error {
		switch line := strings.Join(args, " "); {
		case line == "go test ./...":
			return nil
		case strings.HasPrefix(line, "go run ./cmd/streamq "):
			args = slices.Concat([]string{"streamq"}, args[3:], []string{"--replay=1000"})
		}
		return next(ctx, args)
	}
}

// The filters of the cookbook have a test beside the jq command.
func TestCookbookCommands(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../../docs/jq.md")
	must(err)
	lines := regexp.MustCompile(`(?m)^streamq (text|result|trace|tree|stats|gate) .*`).FindAllString(string(page), -1)
	for _, line := range lines {
		if out, err := shell(t, strings.Replace(line, "run.jsonl", "fixtures/claude/schema-ok.jsonl", 1)); err != nil {
			t.Errorf("%s: %v\n%s", line, err, out)
		}
	}
	if len(lines) == 0 {
		t.Error("the cookbook has no commands")
	}
}
