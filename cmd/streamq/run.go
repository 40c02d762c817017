package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"time"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
)

type agentCommand struct {
	Show string `enum:"watch,text,result,trace,gate" default:"watch" placeholder:"VIEW" help:"What to show: watch, text, result, trace or gate."`
	watchFlags
	commonFlags
	verdictFlags
	Agent []string `arg:"" passthrough:"partial" help:"The agent's command line. The flags that make a known agent stream are added."`
}

func (*agentCommand) Help() string {
	return examples(`streamq run -- claude -p "fix the tests"`,
		`streamq run --idle-timeout 5m --max-duration 30m --tee run.jsonl -- qwen "fix the tests"`,
		`git diff | streamq run --show result -- claude -p "review this"`)
}

func (c *agentCommand) Run(ctx context.Context, w *world) error {
	j := job{commonFlags: c.commonFlags, verdictFlags: c.verdictFlags, agent: c.Agent}
	if j.agent[0] == "--" {
		j.agent = j.agent[1:]
	}
	if len(j.agent) == 0 {
		return errors.New("name the agent to run, as in: streamq run -- claude -p PROMPT")
	}
	// Checked before --tee can overwrite anything.
	if _, err := exec.LookPath(j.agent[0]); err != nil {
		return fmt.Errorf("cannot start %s: %w", j.agent[0], input.Cause(errors.Unwrap(err)))
	}
	switch c.Show {
	case "text":
		j.view = new(textCommand).view
	case "result":
		j.view = new(resultCommand).view
	case "trace":
		j.view = new(traceCommand).view
	case "gate":
		j.view, j.exits = new(gateCommand).view, byGate
	default:
		j.view = c.view
	}
	return w.follow(ctx, j)
}

// startAgent makes the agent's output the session's input. Stopping then means
// ending the agent, and what it says until then is still read.
func (s *session) startAgent(taps []input.Tap) error {
	// In a process group of its own, an agent that read the terminal would be stopped.
	stdin := s.stdin
	if host.IsTerminal(stdin) {
		stdin = nil
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, agent.Signals()...)
	s.atInputEnd = append(s.atInputEnd, func() error { signal.Stop(signals); close(signals); return nil })
	started := time.Now()
	process, err := agent.Start(agent.Streaming(s.agent), stdin, s.environ)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", s.agent[0], input.Cause(err))
	}
	s.supervisor.end, s.options.Clock = process.Stop, time.Now
	s.sources = []ndjson.Source{input.Stdin(process.Stdout, taps...)}
	s.sources[0].Name = cmp.Or(s.Tee, "<"+agent.Name(s.agent)+">")

	go s.forward(signals, process)
	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		s.relayLines(process.Stderr)
	}()
	if limit := s.MaxDuration; limit != nil && s.judge.Fails(filters.MaxDuration) {
		overtime := &filters.Finding{Check: filters.MaxDuration, Message: "the agent was stopped at the limit of " + limit.String()}
		timer := time.AfterFunc(*limit, func() { s.supervisor.stop(overtime) })
		s.atInputEnd = append(s.atInputEnd, func() error { timer.Stop(); return nil })
	}
	s.atInputEnd = append(s.atInputEnd, func() error {
		if s.unreadable {
			s.supervisor.stop(nil)
		}
		// An agent can close its output and hang on.
		s.supervisor.wake()
		s.supervisor.wait(s.judge, s.lastRun)
		state := process.Wait()
		<-relayed
		s.judge.SetElapsed(time.Since(started))
		s.judgeExit(state)
		return nil
	})
	return nil
}

// insistAfter is how long an agent may take to heed a signal before it is ended.
const insistAfter = 5 * time.Second

func (s *session) forward(signals <-chan os.Signal, process *agent.Process) {
	received, ok := <-signals
	if !ok {
		return
	}
	// Claude Code exits with 0 when it is interrupted.
	s.supervisor.note(interruption(received))
	process.Signal(received)
	select {
	case <-signals:
	case <-time.After(insistAfter):
	}
	process.Stop()
}

// relayLines passes the agent's stderr on, made safe. A line too long to hold
// is dropped from there on, since half a secret could not be masked.
func (s *session) relayLines(stderr io.Reader) {
	relay := s.relay
	if relay == nil {
		w := s.defused(s.errSink, s.stderr, false)
		relay = func(line string) { _, _ = io.WriteString(w, s.errStyle.Relayed(line)+"\n") }
	}
	for r, skipping := bufio.NewReaderSize(stderr, outputBuffer), false; ; {
		piece, more, err := r.ReadLine()
		if err != nil {
			return
		}
		if line := string(piece); more && !skipping {
			relay(line[:strings.LastIndexByte(line, ' ')+1] + "…")
		} else if !skipping {
			relay(line)
		}
		skipping = more
	}
}

// judgeExit reports the agent's exit status, unless we brought it about.
func (s *session) judgeExit(state *os.ProcessState) {
	if state.Success() || s.supervisor.hasStopped() {
		s.judge.Passed(filters.AgentExit)
		return
	}
	name := agent.Name(s.agent)
	if s.lastRun != nil {
		name = s.lastRun.Dialect.Agent
	}
	s.judge.Report(filters.Finding{Check: filters.AgentExit, Message: agent.Explain(name, state)})
}
