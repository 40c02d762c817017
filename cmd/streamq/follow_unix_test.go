//go:build unix

package main

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

func appendTo(t *testing.T, path, text string) {
	t.Helper()
	must(os.MkdirAll(filepath.Dir(path), 0o700))
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	must(err)
	send(t, file, text)
	must(file.Close())
}

func makeOld(path string) { must(os.Chtimes(path, time.Time{}, time.Now().Add(-24*time.Hour))) }

func TestFollowingAFolderGivesEachRunARowAndThenItsReceipt(t *testing.T) {
	t.Parallel()
	for _, width := range []int{80, 200} {
		logs := t.TempDir()
		old, api, web := logs+"/old.jsonl", logs+"/api.jsonl", logs+"/web/out.jsonl"
		appendTo(t, old, string(readFixture(t, "faults/missing-result.jsonl")))
		makeOld(old)
		apiHead, apiRest := upTo(t, "codex/coding.jsonl", `"type":"item.started"`)
		appendTo(t, api, apiHead+apiRest[:9])
		screen, _ := watching(t, width, 120, "watch", "--follow", logs)
		shows(t, screen, "left out 1 log with no change in the last 10m", "1 api      │ ● Codex", "─ 1 running")

		webHead, webRest := upTo(t, "gemini/coding.jsonl", `"type":"tool_use"`)
		appendTo(t, web, webHead)
		shows(t, screen, "2 web      │ ● Gemini CLI", "─ 2 running", " 1 api  ", " 2 web  ")
		appendTo(t, web, webRest)
		shows(t, screen, "2 web      │ ✓ PASS  run 2", "─ 1 running · 1 done")
		appendTo(t, api, apiRest[9:])
		shows(t, screen, "1 api      │ ✓ PASS  run 1", "─ 2 done", "waiting for an agent")

		must(screen.Signal(syscall.SIGINT))
		if code := screen.Wait(); code != 0 {
			t.Errorf("exit status %d, want 0", code)
		}
		if got := shows(t, screen, "\n✓ PASS  2 runs"); strings.Contains(got, "waiting for") {
			t.Errorf("at width %d, some of the footer is left:\n%s", width, got)
		}
	}
}

func TestAnOldLogThatGrowsShowsOnlyItsNewSteps(t *testing.T) {
	t.Parallel()
	log := t.TempDir() + "/night.jsonl"
	appendTo(t, log, delta(`Old words.\n`))
	makeOld(log)
	screen, _ := watching(t, 80, 24, "watch", "--follow", filepath.Dir(log))
	shows(t, screen, "left out 1 log", "waiting for an agent")
	appendTo(t, log, delta(`New words.\n`))
	if got := shows(t, screen, "1 night    │   New words."); strings.Contains(got, "Old words") {
		t.Errorf("the old part is shown:\n%s", got)
	}
}

func TestGateOnAFollowedFolderReadsOldLogsAndNamesEachFault(t *testing.T) {
	t.Parallel()
	logs := t.TempDir()
	appendTo(t, logs+"/old.jsonl", "a banner\n"+string(readFixture(t, "codex/coding.jsonl")))
	makeOld(logs + "/old.jsonl")
	screen, _ := watching(t, 300, 24, "gate", "--follow", logs)
	shows(t, screen, "old.jsonl:1")
	head, _ := upTo(t, "gemini/coding.jsonl", `"type":"init"`)
	appendTo(t, logs+"/new.jsonl", head+`{"type":"assis`)
	must(screen.Signal(syscall.SIGINT))
	if code := screen.Wait(); code != 1 {
		t.Errorf("exit status %d, want 1", code)
	}
	shows(t, screen, "✗ damaged", "new.jsonl:2", "✗ no-result", "2 runs")
}

func TestRunsThatOverlapInAPipeGetLabelsAndRows(t *testing.T) {
	t.Parallel()
	screen, stdin := watching(t, 80, 40)
	head, rest := upTo(t, "reports/three-at-once.jsonl", `"type":"result"`)
	send(t, stdin, head)
	shows(t, screen, "2 p        │   hi", "2 p        │ ✓ PASS  run 2", " 1 p  Bash make test")
	send(t, stdin, rest)
	shows(t, screen, "1 p        │ ✓ PASS  run 1", "│ ✓ PASS  run 3", "─ 3 done · $3.00")
}
