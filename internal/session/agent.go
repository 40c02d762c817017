package session

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"
	"time"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/internal/supervise"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
)

// startAgent makes the agent's output the session's input. Stopping then means
// ending the agent, and what it says until then is still read.
func (s *session) startAgent(taps []input.Tap) error {
	// In a process group of its own, an agent that read the terminal would be stopped.
	stdin := s.Stdin
	if host.IsTerminal(stdin) {
		stdin = nil
	}
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, agent.Signals()...)
	s.atInputEnd = append(s.atInputEnd, func() error { signal.Stop(signals); close(signals); return nil })
	started := time.Now()
	process, err := agent.Start(agent.Streaming(s.Agent), stdin, s.Environ)
	if err != nil {
		return fmt.Errorf("cannot start %s: %w", s.Agent[0], input.Cause(err))
	}
	s.supervisor.SetEnd(process.Stop)
	s.sources = []ndjson.Source{input.Stdin(process.Stdout, taps...)}
	s.sources[0].Name = cmp.Or(s.Tee, "<"+agent.Name(s.Agent)+">")

	go s.forward(signals, process)
	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		s.relayLines(process.Stderr)
	}()
	if limit := s.Policy.MaxDuration; limit != nil && s.judge.Fails(filters.MaxDuration) {
		overtime := &filters.Finding{Check: filters.MaxDuration, Message: "the agent was stopped at the limit of " + limit.String()}
		timer := time.AfterFunc(*limit, func() { s.supervisor.Stop(overtime) })
		s.atInputEnd = append(s.atInputEnd, func() error { timer.Stop(); return nil })
	}
	s.atInputEnd = append(s.atInputEnd, func() error {
		if s.unreadable {
			s.supervisor.Stop(nil)
		}
		// An agent can close its output and hang on.
		s.supervisor.Wake()
		s.supervisor.Wait(s.judge, s.lastRun)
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
	s.supervisor.Note(supervise.Interruption(received))
	process.Signal(received)
	select {
	case <-signals:
	case <-time.After(insistAfter):
	}
	process.Stop()
}

// A stderrView can show the agent's stderr among its own lines.
type stderrView interface {
	ShowStderr(line string) (shown bool)
}

// relayLines passes the agent's stderr on, made safe. A line too long to hold
// is dropped from there on, since half a secret could not be masked.
func (s *session) relayLines(stderr io.Reader) {
	w := s.defused(s.errSink, s.Stderr, false)
	view, canShow := s.view.(stderrView)
	relay := func(line string) {
		if !canShow || s.errStyle.Width == 0 || !view.ShowStderr(line) {
			_, _ = io.WriteString(w, s.errStyle.Text(line)+"\n")
		}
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
	if state.Success() || s.supervisor.HasStopped() {
		s.judge.Passed(filters.AgentExit)
		return
	}
	name := agent.Name(s.Agent)
	if s.lastRun != nil {
		name = s.lastRun.Dialect.Agent
	}
	s.judge.Report(filters.Finding{Check: filters.AgentExit, Message: agent.Explain(name, state)})
}
