package main

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/streamq/streamq/internal/host"
)

// started runs a command whose input stays open until the test ends or closes it.
func started(t *testing.T, args ...string) (stdin *io.PipeWriter, stdout *bufio.Reader, code <-chan int) {
	t.Helper()
	inR, inW := io.Pipe()
	outR, outW := io.Pipe()
	done := make(chan int, 1)
	go func() {
		done <- execute(t.Context(), append([]string{"streamq"}, args...), &host.World{Stdin: inR, Stdout: outW, Stderr: io.Discard})
		outW.Close()
	}()
	t.Cleanup(func() { inW.Close(); outR.Close() })
	return inW, bufio.NewReader(outR), done
}

// await reads until want has come. If it never does, the test times out.
func await(t *testing.T, r *bufio.Reader, want string) {
	t.Helper()
	var got []byte
	for !bytes.HasSuffix(got, []byte(want)) {
		b, err := r.ReadByte()
		if err != nil {
			t.Fatalf("the output ended without %q, after %q", want, got)
		}
		got = append(got, b)
	}
}

func send(t *testing.T, w io.Writer, text string) {
	t.Helper()
	if _, err := io.WriteString(w, text); err != nil {
		t.Fatal(err)
	}
}

func delta(text string) string {
	return `{"type":"stream_event","session_id":"s1","event":{"type":"content_block_delta","delta":{"type":"text_delta","text":"` + text + `"}}}` + "\n"
}

func TestADeltaComesOutBeforeTheNextGoesIn(t *testing.T) {
	t.Parallel()
	for _, args := range [][]string{{"text"}, {"watch"}, {"events", "--deltas"}, {"-j", "deltas"}} {
		stdin, stdout, _ := started(t, args...)
		for _, word := range []string{"Ping", "pong"} {
			send(t, stdin, delta(word))
			await(t, stdout, word)
		}
	}
}

func TestWaitingEndsAlthoughThePipeStaysOpen(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		fixture, flags, says string
		code                 int
	}{
		{"faults/stall-after-tool-result.jsonl", "--idle-timeout 200ms", "its last step was the return of Bash", 75},
		{"faults/hang-after-result.jsonl", "--idle-timeout 200ms", "idle-timeout", 1},
		{"faults/hang-after-result.jsonl", "--grace 10ms --idle-timeout 1h", "PASS", 0},
		{"faults/stall-after-tool-result.jsonl", "--grace 1ms --idle-timeout 200ms", "waited for the model", 75},
		{"faults/missing-result.jsonl", "--idle-timeout 200ms", "Bash was still running", 1},
		{"faults/missing-result.jsonl", "--run last --idle-timeout 200ms", "still running: ls  run 1", 1},
		{"faults/hang-after-result.jsonl", "--run last --grace 10ms", "PASS", 0},
		{"claude/mcp-failed.jsonl", "--init", "mcp-error", 1},
	} {
		stdin, stdout, code := started(t, strings.Fields("gate "+test.flags)...)
		send(t, stdin, string(readFixture(t, test.fixture)))
		if out, _ := io.ReadAll(stdout); <-code != test.code || !strings.Contains(string(out), test.says) {
			t.Errorf("%s %s: want exit status %d and %q in:\n%s", test.fixture, test.flags, test.code, test.says, out)
		}
	}
}

func TestGraceLeavesNothingUnread(t *testing.T) {
	t.Parallel()
	good := string(readFixture(t, "faults/baseline.jsonl"))
	for _, test := range []struct{ name, input, next, says string }{
		{"a line that is cut", good + `{"type":"result","is_err`, "faults/baseline.jsonl", "damaged"},
		{"a further file", good, "claude/api-401.jsonl", "run-error"},
	} {
		stdin, stdout, code := started(t, "gate", "--grace", "10ms", "-", filepath.Join(fixtures, test.next))
		send(t, stdin, test.input)
		if out, _ := io.ReadAll(stdout); <-code != 1 || !strings.Contains(string(out), test.says) {
			t.Errorf("%s: want a failure and %q in:\n%s", test.name, test.says, out)
		}
	}
}

func TestHeartbeatNamesWhatIsWaitedFor(t *testing.T) {
	t.Parallel()
	stdin, stdout, _ := started(t, "watch", "--heartbeat", "20ms")
	send(t, stdin, string(readFixture(t, "faults/missing-result.jsonl")))
	await(t, stdout, "main: Bash")
}

func TestFollowGoesOnAfterTruncationAndReplacement(t *testing.T) {
	t.Parallel()
	path := filepath.Join(t.TempDir(), "run.jsonl")
	must(os.WriteFile(path, []byte(delta("first")), 0o600))
	_, stdout, code := started(t, "text", "--follow", "--grace", "10ms", path)
	await(t, stdout, "first")

	must(os.WriteFile(path, []byte(delta("rewritten, and longer")), 0o600))
	await(t, stdout, "rewritten, and longer")

	must(os.WriteFile(path+".new", readFixture(t, "faults/baseline.jsonl"), 0o600))
	must(os.Rename(path+".new", path))
	await(t, stdout, "Done.\n")
	if got := <-code; got != 0 {
		t.Errorf("exit status %d, want 0", got)
	}
}

type failingWriter struct{ err error }

func (w failingWriter) Write([]byte) (int, error) { return 0, w.err }

func TestFailedWrites(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		command string
		err     error
		code    int
		says    string
	}{
		{"text", syscall.EPIPE, 2, ""}, // the verdict was never reached
		{"gate", syscall.EPIPE, 0, ""},
		{"events", syscall.EPIPE, 0, ""},
		{"gate", syscall.ENOSPC, 2, "streamq: cannot write the output: no space left on device\n"},
		{"events", syscall.ENOSPC, 2, "streamq: cannot write the output: no space left on device\n"},
	} {
		var stderr strings.Builder
		tee, input := filepath.Join(t.TempDir(), "tee"), readFixture(t, "faults/baseline.jsonl")
		w := &host.World{Stdin: bytes.NewReader(input), Stdout: failingWriter{test.err}, Stderr: &stderr}
		if code := execute(t.Context(), []string{"streamq", test.command, "--tee", tee}, w); code != test.code || stderr.String() != test.says {
			t.Errorf("%s, %v: exit status %d and %q, want %d and %q", test.command, test.err, code, &stderr, test.code, test.says)
		}
		if saved, _ := os.ReadFile(tee); !bytes.Equal(saved, input) {
			t.Errorf("%s, %v: the tee has %d of %d bytes", test.command, test.err, len(saved), len(input))
		}
	}
}
