//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/internal/terminal"
)

// watching runs streamq on an emulated terminal, and returns that with its stdin.
func watching(t *testing.T, width, height int, args ...string) (*terminal.Terminal, io.WriteCloser) {
	t.Helper()
	cmd := exec.Command("streamq", args...)
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "F=" + absoluteFixtures(), "AGENT_PLAYS=faults/missing-result.jsonl", "AGENT_SAYS=a warning", "AGENT_HANGS=1"}
	stdin, err := cmd.StdinPipe()
	must(err)
	screen, err := terminal.Start(cmd, width, height)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(screen.Close)
	return screen, stdin
}

// shows waits until the screen has all of the texts, and returns it.
func shows(t *testing.T, screen *terminal.Terminal, texts ...string) string {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
		got := screen.Text()
		if !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(got, text) }) {
			return got
		}
		if time.Now().After(deadline) {
			t.Fatalf("want %q on the screen:\n%s", texts, got)
		}
	}
}

// upTo splits a fixture after the first line that holds marker.
func upTo(t *testing.T, name, marker string) (head, rest string) {
	t.Helper()
	text := string(readFixture(t, name))
	at := strings.Index(text, marker)
	at += strings.IndexByte(text[at:], '\n') + 1
	return text[:at], text[at:]
}

func TestFooterFollowsAgentsAndLeavesNothingBehind(t *testing.T) {
	t.Parallel()
	for _, width := range []int{60, 80, 200} {
		screen, stdin := watching(t, width, 30)
		head, rest := upTo(t, "claude/subagent-nested-forward.jsonl", `"file_path":"/home/dev/project/src/cart.py"`)
		send(t, stdin, head)
		shows(t, screen, "waiting on 1 agent", "\n  └ audit", "\n    └ review  Read src/cart.py")

		send(t, stdin, rest)
		must(stdin.Close())
		if code := screen.Wait(); code != 0 {
			t.Errorf("exit status %d, want 0", code)
		}
		got := shows(t, screen, "✓ review  Read", "Audit complete.", "✓ PASS")
		if strings.Contains(got, "└") || strings.Count(got, "\n──") != 1 {
			t.Errorf("at width %d, some of the footer is left:\n%s", width, got)
		}
	}
}

func TestFooterShowsUnfinishedTextAndRetries(t *testing.T) {
	t.Parallel()
	screen, stdin := watching(t, 80, 24)
	send(t, stdin, delta(`A **bold** start\n- and 日本語 so f`))
	shows(t, screen, "A bold start\n  • and 日本語 so f\n──", "writing")
	send(t, stdin, `{"type":"system","subtype":"api_retry","attempt":2,"max_retries":10,"retry_delay_ms":3500000,"error_status":529,"error":"overloaded"}`+"\n")
	shows(t, screen, "main    retry 2/10 in 58m1")
}

func TestFooterFitsMoreAgentsThanRowsAndFollowsAResize(t *testing.T) {
	t.Parallel()
	screen, stdin := watching(t, 100, 12, "-q")
	for i := range 40 {
		send(t, stdin, fmt.Sprintf(`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"a%d","name":"Agent","input":{"description":"Work"}}]}}`+"\n", i))
	}
	send(t, stdin, `{"type":"assistant","parent_tool_use_id":"a0","message":{"content":[{"type":"tool_use","id":"t","name":"Bash","input":{"command":"echo `+strings.Repeat("日本語", 30)+`"}}]}}`+"\n")
	shows(t, screen, "waiting on 40 agents", "… and 37 more agents", "日本語")

	must(screen.Resize(60, 20))
	for line := range strings.Lines(shows(t, screen, "… and 33 more agents", "1 call\n")) {
		if ansi.StringWidth(strings.TrimSpace(line)) >= 60 {
			t.Errorf("this line fills the terminal: %s", line)
		}
	}
}

func TestInterruptLeavesTheReceiptSoFar(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{nil, {"run", "claude"}} {
		screen, stdin := watching(t, 80, 30, args...)
		if args == nil {
			send(t, stdin, string(readFixture(t, "faults/missing-result.jsonl")))
		} else {
			must(stdin.Close())
			shows(t, screen, "│ stderr  a warning\n")
		}
		shows(t, screen, "main    Bash")
		must(screen.Signal(syscall.SIGINT))
		// A run ends by the signal, and so has no status.
		if code := screen.Wait(); code != 1 && args == nil || code != -1 && args != nil {
			t.Errorf("%q: exit status %d", args, code)
		}
		if got := shows(t, screen, "✗ interrupted", "✗ FAIL"); strings.Count(got, "\n──") != 1 {
			t.Errorf("%q: some of the footer is left:\n%s", args, got)
		}
	}
}

// inShell runs a script with job control on an emulated terminal.
func inShell(t *testing.T, script string) *terminal.Terminal {
	t.Helper()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("it needs bash")
	}
	cmd := exec.Command("bash", "--norc", "-i")
	cmd.Dir = t.TempDir()
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "TERM=xterm-256color", "F=" + absoluteFixtures(), "PS1=$ ", "HISTFILE="}
	screen, err := terminal.Start(cmd, 100, 40)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(screen.Close)
	must(screen.Type(script + "\n"))
	return screen
}

func TestKeysActAsInAShell(t *testing.T) {
	t.Parallel()
	// The wrapper prompts, and then counts the interrupts that reach it.
	screen := inShell(t, `streamq run -- bash -c 'read -p "Go "on"? " a </dev/tty; trap "echo got \$((++n)) \$a >&2" INT; `+
		`cat $F/faults/missing-result.jsonl; until ((n)); do sleep 0.1; done; sleep 0.5'`)
	shows(t, screen, "Go on?")
	must(screen.Type("yes\n"))
	shows(t, screen, "main    Bash")
	must(screen.Type("\x1a"))
	shows(t, screen, "Stopped")
	must(screen.Type("clear; fg\n"))
	for strings.Contains(shows(t, screen, "main    Bash"), "Stopped") {
		time.Sleep(10 * time.Millisecond)
	}
	must(screen.Type("\x03"))
	shows(t, screen, "got 1 yes", "FAIL (1 failure)")
	must(screen.Type("echo status $?\n"))
	if got := shows(t, screen, "status 130"); strings.Contains(got, "got 2") {
		t.Errorf("the agent was interrupted twice:\n%s", got)
	}
}

func TestFooterShowsSpendAndTheWaitForARetry(t *testing.T) {
	t.Parallel()
	screen := inShell(t, "AGENT_PLAYS=qwen/max-turns.jsonl AGENT_HANGS=1 streamq run qwen")
	shows(t, screen, "─ ~$0.0017 · 2.5k tokens · context 1.3k")
	must(screen.Type("\x1c"))
	if got := shows(t, screen, "a signal (quit)", "FAIL"); strings.Contains(got, "goroutine") {
		t.Errorf("Ctrl-\\ gave a dump:\n%s", got)
	}

	screen = inShell(t, "AGENT_PLAYS=claude/api-429-exhausted.jsonl streamq run --retry 1 --retry-delay 1h claude")
	shows(t, screen, "attempt 2 of 2 starts afresh in 59m5")
	must(screen.Type("\x03"))
}
