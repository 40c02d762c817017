//go:build unix

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// runStep runs the script of one of the action's steps, as a runner does. It returns
// the exit status, and all that was printed, given to the agent and set as an output.
func runStep(t *testing.T, name string, env ...string) (status int, seen string) {
	t.Helper()
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("the action needs bash")
	}
	action, err := os.ReadFile("../../action.yml")
	must(err)
	step := regexp.MustCompile(`- name: ` + name + `\n(?:.+\n)*? +run: \|\n((?:.+\n)+)`).FindSubmatch(action)
	script := regexp.MustCompile(`(?m)^ {8}`).ReplaceAllString(string(step[1]), "")

	dir := t.TempDir()
	must(os.WriteFile(filepath.Join(dir, "prompt.txt"), []byte("from a file\n"), 0o600))
	cmd := exec.CommandContext(t.Context(), bash, "--noprofile", "--norc", "-eo", "pipefail", "-c", script)
	cmd.Dir = dir
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + dir, "F=" + absoluteFixtures(),
		"AGENT_PLAYS=faults/review-payload.jsonl",
		"GITHUB_ACTIONS=true", "GITHUB_OUTPUT=" + filepath.Join(dir, "outputs"),
	}, env...)
	printed, _ := cmd.CombinedOutput()
	given, _ := os.ReadFile(filepath.Join(dir, "agent.log"))
	outputs, _ := os.ReadFile(filepath.Join(dir, "outputs"))
	return cmd.ProcessState.ExitCode(), string(printed) + string(given) + string(outputs)
}

func TestActionJudgesTheRun(t *testing.T) {
	t.Parallel()
	log := filepath.Join(absoluteFixtures(), "claude/denied.jsonl")
	for _, test := range []struct {
		run, file, flags string
		status           int
		want             string
	}{
		{run: `claude -p "a  b; c"`, want: `started: .*stream-json.* a  b; c\n(?s).*verdict=pass`},
		{run: "echo the diff | claude -p review\n", want: `stream-json.*\nthe diff\n`},
		{run: "claude -p < prompt.txt", want: `stream-json.*\nfrom a file\n`},
		{run: "A=$(echo hi)\ncd . && claude \\\n  -p \"$A\" # greet", want: `stream-json.* hi\n`},
		{run: "AGENT_EXITS=3 claude -p hi", status: 1, want: `agent-exit(?s).*verdict=fail`},
		{run: "false | claude -p hi", status: 1, want: "agent-exit"},
		{run: "claude -p hi > lost.jsonl", status: 1, want: "no-events"},
		{run: "AGENT_PLAYS=claude/api-429-exhausted.jsonl claude -p hi", status: 75, want: "retryable=true"},
		{run: "claude -p hi", flags: "--strict\n--assert-output '.blockers == 1' # why", status: 1, want: "is false"},
		{
			run:   `echo the diff | AGENT_PLAYS="claude/api-429-exhausted.jsonl $AGENT_PLAYS" claude -p hi`,
			flags: "--log run.jsonl --retry 1 --retry-delay 1ms",
			want:  `(?s)the diff.*the diff.*verdict=pass.*retry_at=`,
		},
		{file: log, status: 1, want: "denied"},
		{file: log, flags: "--allow denied", want: "verdict=pass"},
		{run: "claude", file: log, status: 2, want: "not both"},
	} {
		status, seen := runStep(t, "Judge the run",
			"STREAMQ_RUN="+test.run, "STREAMQ_FILE="+test.file, "STREAMQ_FLAGS="+test.flags)
		if status != test.status || !regexp.MustCompile(test.want).MatchString(seen) {
			t.Errorf("%+v: got status %d and\n%s", test, status, seen)
		}
	}
}

func TestActionInstallsGoOnlyWhereItIsMissing(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if status, seen := runStep(t, "Look for Go", "PATH="+dir); status != 0 || seen != "missing=true\n" {
		t.Errorf("without Go: got status %d and %q", status, seen)
	}
	must(os.WriteFile(filepath.Join(dir, "go"), []byte("#!/bin/sh\necho auto\n"), 0o700))
	if status, seen := runStep(t, "Look for Go", "PATH="+dir); status != 0 || strings.Contains(seen, "missing") {
		t.Errorf("with Go: got status %d and %q", status, seen)
	}
}
