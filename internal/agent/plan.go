// Package agent starts a coding agent so that it streams, and sees it to its end.
package agent

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/pkg/events"
)

// goOn is the prompt of a session that is resumed.
const goOn = "The last attempt was cut off by a temporary error. Continue the task from where it stopped."

// A Command is a user's command line, in which agents may be found.
type Command struct {
	Words []string
	// Agents are those to look for. With Given there is one, and it is taken to be
	// behind a program of any name.
	Agents []*events.Agent
	Given  bool
	// Dir and Environ are those that the command starts with.
	Dir     string
	Environ []string
}

// A Plan is what to run for one attempt, and what that tells of the run.
type Plan struct {
	Words []string
	// Agent is nil if none was found, or if the command starts several different ones.
	Agent *events.Agent
	// Start holds what the flags say, if the command starts one agent once. Its Dir
	// and SchemaFile are whole paths, or empty if they cannot be known here.
	events.Start
	// Wrapped is true unless the agent is the very program that is started.
	Wrapped bool
}

// Plan adds the flags that the command's agents need. maxCost is as for [events.Launch].
func (c Command) Plan(maxCost float64) Plan {
	plan := Plan{Wrapped: true, Start: events.Start{Dir: c.Dir}}
	calls := 0
	plan.Words = c.finder().Rewrite(c.Words, func(call *Call) {
		agent := c.agentOf(call)
		start := events.Start{Args: call.Args}
		if agent.Launch.Start != nil {
			start = agent.Launch.Start(call.Args, maxCost)
		}
		call.Args = start.Args
		call.Env = slices.DeleteFunc(slices.Clone(start.Env), c.hasVariable)
		start = located(start, call)
		calls++
		if calls == 1 {
			plan = Plan{Agent: agent, Start: start, Wrapped: call.Wrapped}
			return
		}
		if agent != plan.Agent {
			plan.Agent = nil
		}
		plan.Start = events.Start{Dir: same(plan.Dir, start.Dir), Model: same(plan.Model, start.Model)}
	})
	return plan
}

func same(a, b string) string {
	if a != b {
		return ""
	}
	return a
}

// located makes the paths in an agent's flags whole.
func located(start events.Start, call *Call) events.Start {
	start.SchemaFile = changeDir(call.Dir, start.SchemaFile)
	if call.Remote {
		start.SchemaFile = ""
	}
	switch {
	case start.Elsewhere:
		start.Dir = ""
	case start.Dir == "":
		start.Dir = call.Dir
	default:
		start.Dir = changeDir(call.Dir, start.Dir)
	}
	// An agent gives its paths with the links resolved.
	if target, err := filepath.EvalSymlinks(start.Dir); err == nil && start.Dir != "" && !call.Remote {
		start.Dir = target
	}
	return start
}

// Resuming returns the command that goes on with a session, if there can be one.
func (c Command) Resuming(session string) (Command, bool) {
	calls := 0
	canResume := session != "" && !strings.HasPrefix(session, "-")
	c.Words = c.finder().Rewrite(c.Words, func(call *Call) {
		calls++
		var args []string
		// A new container does not have the last one's sessions.
		if resume := c.agentOf(call).Launch.Resume; resume != nil && !call.Disposable {
			args = resume(call.Args, session, goOn)
		}
		canResume = canResume && args != nil
		call.Args = args
	})
	return c, canResume && calls == 1
}

func (c Command) finder() Finder {
	f := Finder{Assume: c.Given, Dir: c.Dir}
	for _, agent := range c.Agents {
		f.Programs = append(f.Programs, agent.Launch.Programs...)
	}
	return f
}

func (c Command) agentOf(call *Call) *events.Agent {
	isCalled := func(agent *events.Agent) bool { return slices.Contains(agent.Launch.Programs, call.Program) }
	return c.Agents[max(slices.IndexFunc(c.Agents, isCalled), 0)]
}

// hasVariable reports whether the user has given a value to the variable in an assignment.
func (c Command) hasVariable(assignment string) bool {
	name, _, _ := strings.Cut(assignment, "=")
	mentions := func(word string) bool { return strings.Contains(word, name+"=") }
	return host.Getenv(c.Environ, name) != "" || slices.ContainsFunc(c.Words, mentions)
}
