//go:build unix

package agent

import (
	"bufio"
	"io"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
)

// start runs a script, and returns once that has printed its first line.
func start(t *testing.T, script string) (p *Process, first string, rest io.Reader) {
	t.Helper()
	p, err := Start([]string{"GREETING=hello", "sh", "-c", script}, nil, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Kill)
	output := bufio.NewReader(p.Stdout)
	if first, err = output.ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	return p, strings.TrimSpace(first), output
}

func TestStopInterruptsFirst(t *testing.T) {
	// The outer shell is a launcher, which dies at once.
	p, first, rest := start(t, `sh -c 'trap "sleep 0.2; echo totals; exit" INT; echo $GREETING; while :; do sleep 0.1; done'; :`)
	p.Stop()
	last, _ := io.ReadAll(rest)
	p.Wait()
	if first != "hello" || string(last) != "totals\n" {
		t.Errorf("got %q and %q", first, last)
	}
}

func TestNothingSurvives(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("it needs setsid, and orphans that are adopted")
	}
	stranger := exec.Command("sleep", "600")
	if err := stranger.Start(); err != nil {
		t.Fatal(err)
	}
	defer stranger.Wait()         //nolint:errcheck // It is killed.
	defer stranger.Process.Kill() //nolint:errcheck // It is running.

	// An orphan in a session of its own, with no environment, that ignores SIGTERM.
	p, first, _ := start(t, `(env -i setsid sh -c 'trap "" TERM; echo $$; exec sleep 600' &) | head -n 1`)
	p.Wait()
	if pid, _ := strconv.Atoi(first); syscall.Kill(pid, 0) == nil {
		_ = syscall.Kill(pid, syscall.SIGKILL)
		t.Error("the orphan is still there")
	}
	if err := syscall.Kill(stranger.Process.Pid, 0); err != nil {
		t.Errorf("a child from before the run: %v", err)
	}
}
