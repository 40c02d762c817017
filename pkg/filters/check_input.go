package filters

import (
	"fmt"
	"strings"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// This file holds the checks on the input as text.

// How many bad lines of one source get a finding each; one more counts the rest.
const (
	namedNoise  = 5
	namedDamage = 100
)

// sourceState is what the judge remembers of the source in hand.
type sourceState struct {
	noise, damage int
	// hasText and hasJSON say what kinds of noise it has.
	hasText, hasJSON bool
	// wrapper is the key under which its records hold an agent's lines, if they do.
	wrapper string
	// isSupervised is true if it tells of processes, each of which then has to have events.
	isSupervised bool
}

func testNoise(t trial) {
	e := t.Event
	if e.Kind == events.SourceEnd {
		if more := t.source.noise - namedNoise; more > 0 {
			t.findHere(Finding{Message: fmt.Sprintf("skipped %d more that are not events", more)})
		}
		return
	}
	t.source.noise += 1 + e.Fault.More
	if t.source.noise > namedNoise {
		return
	}
	f := Finding{Message: "skipped " + e.Fault.Cause}
	const worthShowing = 4096
	if len(e.Raw) <= worthShowing {
		f.Detail = string(e.Raw)
	}
	t.findHere(f)
}

func testDamaged(t trial) {
	e := t.Event
	if e.Kind == events.SourceEnd {
		if more := t.source.damage - namedDamage; more > 0 {
			t.findHere(Finding{Message: fmt.Sprintf("%d more records are damaged", more)})
		}
		return
	}
	t.source.damage += 1 + e.Fault.More
	// An agent that we stop may be cut off in mid-line.
	if t.source.damage <= namedDamage && !t.isStopped() {
		t.findHere(Finding{
			Message: e.Fault.Cause,
			Advice:  "See whether the agent was killed, or something else writes to the same pipe or file.",
		})
	}
}

func testUnreadable(t trial) {
	if fault := t.Event.Fault; fault != nil {
		t.findHere(Finding{Message: fault.Cause})
	}
}

func testNoEvents(t trial) {
	switch {
	case t.Update == nil:
		if t.latest == nil && !t.made && !t.inForce(Unreadable).made && !t.stopped && !t.noneSelected {
			t.find(t.source.explain())
		}
	case t.saw(events.Noise):
		t.source.noteNoise(t.Event)
	case t.saw(events.ProcessEnd):
		t.noteSilentProcess()
	case t.Event.Dialect == nil && t.Event.Fault == nil && !t.stopped && !t.source.isSupervised:
		t.findHere(t.source.explain())
	}
}

func (s *sourceState) noteNoise(e *events.Event) {
	if e.Fault.Foreign == nil {
		s.hasText = true
		return
	}
	if s.hasJSON && (s.wrapper != "" || s.noise > namedDamage) {
		return
	}
	s.hasJSON = true
	for key, member := range ndjson.Parse(e.Raw).Members() {
		if text := member.Text(); strings.HasPrefix(text, "{") && strings.Contains(text, `"type"`) && isName(key) {
			s.wrapper = string(key)
		}
	}
}

// isName reports whether a key can stand in a filter, and in a shell command, as it is.
func isName(key []byte) bool {
	const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_"
	return len(key) > 0 && strings.Trim(string(key), letters) == ""
}

// explain returns the finding on a source in which no agent was recognised.
func (s *sourceState) explain() Finding {
	switch {
	case s.wrapper != "":
		// Docker keeps each line's own end, and splits a long line over several records.
		flag := "-r"
		if s.wrapper == "log" {
			flag = "-j"
		}
		return Finding{
			Message: "the agent's lines are wrapped in the records of a container's or a service's log",
			Advice:  fmt.Sprintf("Unwrap them first: streamq %s .%s FILE | streamq gate", flag, s.wrapper),
		}
	case s.hasJSON:
		return Finding{
			Message: "the input is JSON that no known agent writes",
			Advice:  "streamq --help lists the agents.",
		}
	case s.hasText:
		return Finding{
			Message: "the input is not an agent's JSON",
			Advice:  "The agent may be printing text. " + streamAdvice(),
		}
	default:
		return Finding{
			Message: "no agent events came",
			Advice:  "The agent may have failed at start-up: see its stderr.",
		}
	}
}

// streamAdvice gives the flags that make the first few agents stream.
func streamAdvice() string {
	const named = 4
	var commands []string
	for _, agent := range agents.All()[:named] {
		commands = append(commands, agent.Launch.Programs[0]+" "+agent.Launch.StreamFlags)
	}
	return "Start it with streamq run, or give it the flags for JSON: " + strings.Join(commands, "; ") + "."
}
