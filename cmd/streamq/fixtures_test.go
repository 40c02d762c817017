package main

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/aymanbagabas/go-udiff"

	"github.com/streamq/streamq/pkg/ndjson"
)

func readFixture(t *testing.T, name string) []byte {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(fixtures, name))
	if err != nil {
		t.Fatal(err)
	}
	return text
}

// recordings returns the names of all the fixtures: files, and folders of saved sessions.
func recordings() (names []string) {
	for _, pattern := range []string{"*/*.json*", "transcripts/*/*"} {
		found, err := fs.Glob(os.DirFS(fixtures), pattern)
		must(err)
		names = append(names, found...)
	}
	return names
}

// onFixture runs a command on a file through stdin, or on a folder by its name.
func onFixture(t *testing.T, name string, args ...string) outcome {
	t.Helper()
	if filepath.Ext(name) == "" {
		return streamq(t, nil, append(args, filepath.Join(fixtures, name))...)
	}
	file, err := os.Open(filepath.Join(fixtures, name))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	return streamq(t, file, args...)
}

func checkGolden(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join(fixtures, "golden", name)
	if *update {
		must(os.WriteFile(path, []byte(got), 0o666))
	}
	if want := string(readFixture(t, "golden/"+name)); got != want {
		t.Error(udiff.Unified(path, "got", want, got))
	}
}

// TestEveryRecording keeps one line on each: verdict, runs, calls, subagents,
// tokens, cost and answer.
func TestEveryRecording(t *testing.T) {
	t.Parallel()
	var table strings.Builder
	for _, name := range recordings() {
		gate := onFixture(t, name, "gate", "--json")
		var checks []string
		for f := range ndjson.Parse([]byte(gate.stdout)).Get("findings").Elements() {
			checks = append(checks, map[string]string{"fail": "-", "warn": "?"}[f.Get("level").Text()]+f.Get("check").Text())
		}
		stats := onFixture(t, name, "stats", "--json").stdout
		figures := streamq(t, strings.NewReader(stats), "-r",
			`"\(.runs)/\(.tool_calls)/\(.subagents) \(if .exact then "" else ">" end)\([.tokens[]] | add) $\(.cost_usd // "?")"`).stdout
		answer := []rune(strings.Join(strings.Fields(onFixture(t, name, "result").stdout), " "))
		fmt.Fprintf(&table, "%s %d %v %s %s|\n", name, gate.code, slices.Compact(checks), strings.TrimSpace(figures), string(answer[:min(len(answer), 24)]))
	}
	checkGolden(t, "recordings.txt", table.String())
}

func TestViews(t *testing.T) {
	t.Parallel()
	for name, commands := range map[string][]string{
		"claude/coding-partial.jsonl":             {"watch", "text", "trace", "stats", "stats --json", "stats --by tool"},
		"claude/subagent-background-nested.jsonl": {"watch", "tree --calls", "tree --json", "gate --json", "report --markdown"},
		"claude/rich-partial.jsonl":               {"watch -v", "text --thinking"},
		"claude/drop-reset-partial.jsonl":         {"watch", "text"},
		"claude/subagent-fails.jsonl":             {"watch -q", "gate", "trace --failed --names-only"},
		"claude/subagent-one-forward.jsonl":       {"text --subagents", "stats --by model --csv"},
		"qwen/mcp-ok.jsonl":                       {"trace", "gate"},
		"qwen/schema-sibling-invalid.jsonl":       {"trace", "stats", "result"},
		"qwen/api-stream-cut.jsonl":               {"watch", "text", "result"},
		"gemini/coding.jsonl":                     {"watch", "gate"},
		"codex/coding.jsonl":                      {"watch", "trace --json --tool Edit"},
		"opencode/coding.jsonl":                   {"watch"},
		"opencode/v2-coding.jsonl":                {"watch", "changes --patch"},
		"pi/coding.jsonl":                         {"watch", "text --thinking", "changes --patch"},
		"pi/subagent.jsonl":                       {"tree --calls"},
		"copilot/coding.jsonl":                    {"watch", "text --thinking", "changes"},
		"copilot/subagent-background.jsonl":       {"watch", "tree --calls"},
		"faults/terminal-escapes-in-text.jsonl":   {"watch -v", "trace --json"},
		"faults/baseline.jsonl":                   {"events"},
		"cursor/coding.jsonl":                     {"watch", "text --thinking"},
		"amp/coding.jsonl":                        {"watch", "changes"},
		"transcripts/codex/coding.jsonl":          {"watch", "changes --patch"},
		"transcripts/codex/subagent-forked":       {"trace", "tree"},
		"transcripts/gemini/coding.jsonl":         {"watch", "changes --patch"},
		"transcripts/gemini/subagent":             {"trace", "tree"},
		"transcripts/qwen/schema-ok":              {"trace", "result", "tree"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var all strings.Builder
			for _, command := range commands {
				got := onFixture(t, name, strings.Fields(command)...)
				fmt.Fprintf(&all, "$ streamq %s\n%s%s[%d]\n\n", command, got.stdout, got.stderr, got.code)
			}
			checkGolden(t, strings.ReplaceAll(strings.TrimSuffix(name, ".jsonl"), "/", "-")+".txt", all.String())
		})
	}
}

// byLine reads a line at a time. A reader may use all of p as scratch space, so it
// spoils the rest: a caller that lends memory which it still needs then goes wrong.
type byLine struct{ rest []byte }

// spoiltBytes is more than most records, and little enough to keep the test quick.
const spoiltBytes = 4 << 10

func (r *byLine) Read(p []byte) (int, error) {
	if len(r.rest) == 0 {
		return 0, io.EOF
	}
	line, _, _ := bytes.Cut(r.rest, []byte("\n"))
	n := copy(p, r.rest[:min(len(line)+1, len(r.rest))])
	for i := n; i < min(len(p), n+spoiltBytes); i++ {
		p[i] = '"'
	}
	r.rest = r.rest[n:]
	return n, nil
}

func TestHowInputArrivesNeverChangesOutput(t *testing.T) {
	t.Parallel()
	commands := []string{"events --deltas", "text --thinking --subagents", "result", "trace --json", "tree --calls", "stats --json", "gate"}
	for i, name := range recordings() {
		if filepath.Ext(name) == "" {
			continue
		}
		text := readFixture(t, name)
		for k, command := range commands {
			args := strings.Fields(command)
			ways := map[string]io.Reader{"by line": &byLine{text}}
			// The slowest way is given to events, which shows all, and to one more command in turn.
			if k == 0 || k == i%len(commands) {
				ways["by byte"] = iotest.OneByteReader(bytes.NewReader(text))
			}
			if !strings.Contains(name, "utf16") {
				ways["as CRLF"] = bytes.NewReader(bytes.ReplaceAll(text, []byte("\n"), []byte("\r\n")))
			}
			want := streamq(t, bytes.NewReader(text), args...)
			for way, r := range ways {
				if got := streamq(t, r, args...); got != want {
					t.Errorf("%s, %s, %s:\n%s", name, command, way, udiff.Unified("whole", way, fmt.Sprint(want), fmt.Sprint(got)))
				}
			}
		}
	}
}
