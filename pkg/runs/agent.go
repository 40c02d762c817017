package runs

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/streamq/streamq/pkg/events"
)

// Unfinished is the status of an agent that was running when its run ended.
const Unfinished events.TaskStatus = "unfinished"

// An Agent is a run's main agent or one of its subagents.
type Agent struct {
	// Label is a short name, which no other agent of the run has.
	Label             string
	Type, Description string
	Status            events.TaskStatus
	// Summary is its final text, or why it failed.
	Summary    string
	Background bool
	Parent     *Agent
	Children   []*Agent
	// Number is 0 for the main agent, and counts the subagents from 1.
	Number int
	// Line and EndLine are where it starts and, unless 0, ends.
	Line, EndLine int

	// ShownCalls counts the calls of its own that the input has.
	ShownCalls int
	// Current is its latest call, while that is open.
	Current *Call
	// Action is what it is doing, if the input says so in place of its calls.
	Action string

	// Started is zero if the agent gives no times.
	Started time.Time
	// Duration holds if Timed.
	Duration time.Duration
	Timed    bool

	taskID string
	called bool // the call that started it is known
	heard  bool // an event has come from it
	// leadsShownAgents is true for a workflow, which calls no tools itself, whose agents are in the input.
	leadsShownAgents bool
	reportedCalls    int
	callsReported    bool
	draft            draft
	startTimed       bool // Started is its first event's own time
	recentReplies    recentReplies
}

// Calls returns how many calls the agent made, shown or only counted.
func (a *Agent) Calls() int { return max(a.ShownCalls, a.reportedCalls) }

// HidesCalls reports whether the agent made calls, or may have, that the input lacks.
func (a *Agent) HidesCalls() bool {
	if a.callsReported {
		return a.reportedCalls > a.ShownCalls
	}
	return a.Parent != nil && a.ShownCalls == 0 && !a.leadsShownAgents && (a.Background || !a.heard)
}

// Walk yields the agent and all below it, each before its children, with its
// depth below a.
func (a *Agent) Walk() iter.Seq2[*Agent, int] {
	return func(yield func(*Agent, int) bool) { a.walk(0, yield) }
}

func (a *Agent) walk(depth int, yield func(*Agent, int) bool) bool {
	if !yield(a, depth) {
		return false
	}
	for _, child := range a.Children {
		if !child.walk(depth+1, yield) {
			return false
		}
	}
	return true
}

type subagents struct {
	byCall, byTask map[string]*Agent
	labels         map[string]int
	numbered       int
	runningAgents  int
	// strayError is a subagent's, which its own end does not repeat.
	strayError string
}

// agentOf returns the agent that an event is from. One that nothing has
// announced is put below the main agent.
func (f *fold) agentOf(r *Run, e *events.Event) *Agent {
	if e.IsMain() {
		return r.Main
	}
	a := r.state.find(e.TaskID, e.ParentCall)
	if a == nil {
		a = f.newAgent(r, r.Main, "", "", events.TaskUnknown)
		// Other tools than the agent tool can start one, a skill for instance.
		if c := r.state.open[e.ParentCall]; c != nil && c.Subagent == nil {
			a.Description = c.Tool
			a.called = true
			c.Subagent = a
			a.moveTo(c.Agent)
			r.state.setStatus(a, events.TaskRunning)
		}
	}
	r.state.name(a, e.TaskID, e.ParentCall)
	a.heard = true
	return a
}

func (s *subagents) find(taskID, callID string) *Agent {
	if a := s.byTask[taskID]; a != nil {
		return a
	}
	if a := s.byCall[callID]; a != nil && (taskID == "" || a.taskID == "") {
		return a
	}
	return nil
}

// name lets an agent be found by its ids. A running one keeps its call's id,
// which a call of its own may repeat.
func (s *subagents) name(a *Agent, taskID, callID string) {
	if taskID != "" && a.taskID != taskID {
		a.taskID = taskID
		put(&s.byTask, taskID, a)
	}
	holder := s.byCall[callID]
	if callID != "" && holder != a && (holder == nil || holder.Status != events.TaskRunning) {
		put(&s.byCall, callID, a)
	}
}

func (s *subagents) setStatus(a *Agent, status events.TaskStatus) {
	if a.Status == events.TaskRunning {
		s.runningAgents--
	}
	a.Status = status
	if status == events.TaskRunning {
		s.runningAgents++
	}
}

func (f *fold) newAgent(r *Run, parent *Agent, agentType, description string, status events.TaskStatus) *Agent {
	s := &r.state
	s.numbered++
	a := &Agent{Type: agentType, Description: description, Number: s.numbered, Line: f.event.Line, Started: f.now}
	a.startTimed = f.timed
	a.Label = cmp.Or(firstWord(description), firstWord(agentType), "agent")
	put(&s.labels, a.Label, s.labels[a.Label]+1)
	if n := s.labels[a.Label]; n > 1 || a.Label == r.Main.Label {
		a.Label += strconv.Itoa(n)
	}
	a.moveTo(parent)
	s.setStatus(a, status)
	r.Subagents = append(r.Subagents, a)
	return a
}

// firstWord returns the word that text starts with in lower case, if it is a
// short one of plain letters.
func firstWord(text string) string {
	word := strings.TrimSpace(text)
	if end := strings.IndexFunc(word, unicode.IsSpace); end >= 0 {
		word = strings.TrimRight(word[:end], ":,")
	}
	const longest = 12
	if len(word) > longest {
		word, _, _ = strings.Cut(word, "-")
	}
	isNoLetter := func(c rune) bool { return !unicode.In(c, unicode.L, unicode.M) }
	if len(word) > longest || strings.ContainsFunc(word, isNoLetter) {
		return ""
	}
	return strings.ToLower(word)
}

// moveTo makes parent the agent's parent, unless that would close a circle.
func (a *Agent) moveTo(parent *Agent) {
	if a.Parent == parent || a == parent {
		return
	}
	for above := parent; above != nil && len(a.Children) > 0; above = above.Parent {
		if above == a {
			return
		}
	}
	if a.Parent != nil {
		a.Parent.Children = without(a.Parent.Children, a)
	}
	a.Parent = parent
	parent.Children = append(parent.Children, a)
}

// without looks from the end, where a recent agent is.
func without(list []*Agent, a *Agent) []*Agent {
	for i, other := range slices.Backward(list) {
		if other == a {
			return slices.Delete(list, i, i+1)
		}
	}
	return list
}
