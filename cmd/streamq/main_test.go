package main

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/streamq/streamq/internal/host"
)

var update = flag.Bool("update", false, "rewrite the golden files")

const fixtures = "../../fixtures"

// The fake agents come first on the PATH of every test, so no real one can start.
func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){
		"streamq": main, "jq": main,
		"claude": fakeAgent, "qwen": fakeAgent, "gemini": fakeAgent, "codex": fakeAgent,
	})
}

// fakeAgent replays a fixture, as these variables say:
//
//	AGENT_PLAYS   the fixtures, one for each start; the last is repeated
//	AGENT_SAYS    a line for stderr
//	AGENT_CHILD   a file that a child process makes after a while, if it lives that long
//	AGENT_HANGS   do not exit
//	AGENT_EXITS   the exit status
//
// It appends its arguments and its stdin to agent.log.
func fakeAgent() {
	if path := os.Getenv("AGENT_TOUCHES"); path != "" {
		time.Sleep(time.Second)
		must(os.WriteFile(path, nil, 0o600))
		return
	}
	log, _ := os.ReadFile("agent.log")
	stdin, err := io.ReadAll(os.Stdin)
	must(err)
	must(os.WriteFile("agent.log", fmt.Appendf(log, "started: %s\n%s", strings.Join(os.Args[1:], " "), stdin), 0o600))
	if path := os.Getenv("AGENT_CHILD"); path != "" {
		child := exec.Command(os.Args[0])
		child.Env, child.Stdout = append(os.Environ(), "AGENT_TOUCHES="+path), os.Stdout
		must(child.Start())
	}
	// Go's own answer to Ctrl-\ is a dump, which a test could take for streamq's.
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGQUIT)
	if line := os.Getenv("AGENT_SAYS"); line != "" {
		fmt.Fprintln(os.Stderr, line)
	}
	if plays := strings.Fields(os.Getenv("AGENT_PLAYS")); len(plays) > 0 {
		recording, err := os.ReadFile(filepath.Join(os.Getenv("F"), plays[min(bytes.Count(log, []byte("started: ")), len(plays)-1)]))
		must(err)
		_, err = os.Stdout.Write(recording)
		must(err)
	}
	if os.Getenv("AGENT_HANGS") != "" {
		select {
		case <-quit:
			os.Exit(128 + int(syscall.SIGQUIT))
		case <-time.After(time.Hour):
		}
	}
	code, _ := strconv.Atoi(os.Getenv("AGENT_EXITS"))
	os.Exit(code)
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}

func absoluteFixtures() string {
	path, err := filepath.Abs(fixtures)
	must(err)
	return path
}

func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata/script", UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Setenv("F", absoluteFixtures())
			env.Setenv("TZ", "UTC")
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// exits N ARGS... runs streamq, and wants that exit status.
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				got := 0
				if failed, ok := errors.AsType[*exec.ExitError](ts.Exec("streamq", args[1:]...)); ok {
					got = failed.ExitCode()
				}
				if strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit status %d, want %s", got, args[0])
				}
			},
			"pause": func(ts *testscript.TestScript, _ bool, args []string) {
				length, err := time.ParseDuration(args[0])
				ts.Check(err)
				time.Sleep(length)
			},
		},
	})
}

// An outcome is all that a command gave back.
type outcome struct {
	stdout, stderr string
	code           int
}

func streamq(t *testing.T, stdin io.Reader, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	code := execute(t.Context(), append([]string{"streamq"}, args...), &host.World{Stdin: stdin, Stdout: &stdout, Stderr: &stderr})
	return outcome{stdout.String(), stderr.String(), code}
}
