package session

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/supervise"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/sources"
)

// startAgent makes the agent's output the session's input. Stopping then means
// ending the agent, and what it says until then is still read.
func (s *session) startAgent(taps []sources.Tap) error {
	// An agent that finds a terminal there may wait for a person.
	stdin := s.Stdin
	if host.IsTerminal(stdin) {
		stdin = nil
	}
	footer, ok := s.view.(footerView)
	if !ok {
		footer = noFooter{}
	}
	control, release := catchSignals(s.supervisor, footer)
	s.control = control
	s.atClose = append(s.atClose, func() error { release(); return nil })
	started := control.now()
	process, err := agent.Start(agent.Streaming(s.Agent), stdin, s.Environ)
	if err != nil {
		return err
	}
	s.supervisor.Begin(supervise.Input{Stop: process.Stop, Finish: func() {
		s.finished.Store(true)
		process.Terminate()
	}})
	control.attach(process)
	s.sources = []ndjson.Source{sources.Reader(cmp.Or(s.Tee, "<"+agent.Name(s.Agent)+">"), process.Stdout, taps...)}

	relayed := make(chan struct{})
	go func() {
		defer close(relayed)
		s.relayLines(process.Stderr)
	}()
	if limit := s.Policy.MaxDuration; limit != nil && s.judge.Fails(filters.MaxDuration) {
		overtime := &filters.Finding{Check: filters.MaxDuration, Message: "the agent was stopped at the limit of " + limit.String()}
		go control.after(started.Add(*limit), relayed, func() { s.supervisor.Stop(overtime) })
	}
	s.atInputEnd = append(s.atInputEnd, func() error {
		if s.unreadable {
			s.supervisor.Stop(nil)
		}
		// An agent can close its output and hang on.
		s.beforeWait()
		state := process.Wait()
		<-relayed
		s.judge.SetElapsed(control.now().Sub(started))
		s.judgeExit(state)
		return nil
	})
	return nil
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
	secrets := safe.Stream{Masker: s.errStyle.Masker}
	relay := func(line string) {
		line = secrets.Next(safe.Clean(line)) + secrets.EndLine()
		if !canShow || s.errStyle.Width == 0 || !view.ShowStderr(line) {
			_, _ = io.WriteString(w, line+"\n")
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
	if _, stopped := s.supervisor.Stopped(); state.Success() || stopped || s.finished.Load() {
		s.judge.Passed(filters.AgentExit)
		return
	}
	name := agent.Name(s.Agent)
	if s.lastRun != nil {
		name = s.lastRun.Dialect.Name
	}
	s.judge.Report(filters.Finding{Check: filters.AgentExit, Message: agent.Explain(name, state)})
}
