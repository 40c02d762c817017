package runs

import (
	"cmp"

	"github.com/streamq/streamq/pkg/events"
)

// A subagent's life is told by up to three kinds of event, in any order: the
// call that starts it, task events, and its own messages.

func (f *fold) spawn(r *Run, c *Call) {
	a := r.state.byCall[c.ID]
	if a == nil || a.called || a == c.Agent {
		a = f.newAgent(r, c.Agent, c.AgentType, c.Subject, events.TaskRunning)
		r.state.name(a, "", c.ID)
	}
	a.moveTo(c.Agent)
	if a.Status == events.TaskUnknown {
		r.state.setStatus(a, events.TaskRunning)
	}
	a.Type = cmp.Or(a.Type, c.AgentType)
	a.Description = cmp.Or(a.Description, c.Subject)
	a.called = true
	c.Subagent = a
}

// returnFromSpawn ends a call's subagent, unless that goes on in the background.
func (f *fold) returnFromSpawn(r *Run, c *Call) {
	a, task := c.Subagent, c.Outcome.Task
	if a == nil || c.Outcome.Status == events.CallUnfinished {
		return
	}
	failed := c.Outcome.Status != events.CallOK
	if failed && task == nil && !a.heard && a.taskID == "" {
		// It never started: the call was denied, or named no known agent.
		r.state.setStatus(a, events.TaskFailed)
		a.Parent.Children = without(a.Parent.Children, a)
		r.Subagents = without(r.Subagents, a)
		c.Subagent = nil
		return
	}
	if task != nil {
		r.state.name(a, task.ID, "")
		a.learn(task)
	}
	switch {
	case failed:
		f.endAgent(r, a, events.TaskFailed, cmp.Or(r.state.strayError, c.Outcome.Output))
		r.state.strayError = ""
	case task != nil && task.Status != events.TaskRunning:
		f.endAgent(r, a, task.Status, task.Text)
	case !a.Background:
		f.endAgent(r, a, events.TaskCompleted, c.Outcome.Output)
	}
}

func (a *Agent) learn(task *events.Task) {
	a.Type = cmp.Or(a.Type, task.Type)
	a.Description = cmp.Or(a.Description, task.Description)
	a.Background = a.Background || task.Background
	if task.CallsKnown {
		a.reportedCalls = task.Calls
		a.callsReported = true
	}
	// While it runs, its time so far says nothing of its end.
	if task.Duration > 0 && task.Status != events.TaskRunning {
		a.Duration = task.Duration
		a.Timed = true
	}
}

// applyTask returns the agent that a task event is about, or the main one if
// the task is a command.
func (f *fold) applyTask(r *Run, e *events.Event) *Agent {
	s, task := &r.state, e.Task
	a := s.find(task.ID, task.CallID)
	if a == nil && !task.IsAgent {
		f.applyCommand(r, e)
		return r.Main
	}
	if a == nil {
		parent := cmp.Or(s.byTask[task.ParentID], r.Main)
		a = f.newAgent(r, parent, task.Type, task.Description, events.TaskRunning)
		// Only a workflow starts agents without a call.
		parent.leadsShownAgents = parent.leadsShownAgents || task.CallID == "" && r.Dialect.Saved
	}
	s.name(a, task.ID, task.CallID)
	a.learn(task)
	switch {
	case task.Status != events.TaskRunning:
		s.awaitsTurn = s.awaitsTurn || a.Status == events.TaskRunning && !r.Unclosed()
		f.endAgent(r, a, task.Status, task.Text)
	case e.Kind == events.TaskProgress:
		a.Action = task.Text
	case !r.Dialect.Saved:
		// An agent that has ended can be given more work.
		s.setStatus(a, events.TaskRunning)
	}
	return a
}

func (f *fold) endAgent(r *Run, a *Agent, status events.TaskStatus, summary string) {
	a.Summary = cmp.Or(a.Summary, summary)
	if a.Status != events.TaskRunning && (a.Status != events.TaskUnknown || status == events.TaskUnknown) {
		return
	}
	f.endBlock(r, a)
	r.state.setStatus(a, status)
	if status != Unfinished {
		a.EndLine = f.event.Line
	}
	if !a.Timed && a.startTimed && status != events.TaskUnknown {
		a.Duration = f.now.Sub(a.Started)
		a.Timed = r.state.isMeasurable(a.Duration)
	}
	f.emit(AgentEnded, r, a)
}

// settleAgents ends the subagents whose end only a report's tally tells.
func (f *fold) settleAgents(r *Run, tally events.Tally) {
	allEnded := tally.Started >= len(r.Subagents) && tally.Completed+tally.Failed >= tally.Started
	if r.state.runningAgents == 0 || !allEnded {
		return
	}
	failed := tally.Failed
	for _, a := range r.Subagents {
		if a.Status == events.TaskFailed {
			failed--
		}
	}
	for _, a := range r.Subagents {
		switch {
		case a.Status != events.TaskRunning:
		case failed > 0:
			failed--
			f.endAgent(r, a, events.TaskFailed, "")
		default:
			f.endAgent(r, a, events.TaskCompleted, "")
		}
	}
}

func (f *fold) closeAgents(r *Run) {
	for _, a := range r.Subagents {
		if a.Status == events.TaskRunning {
			f.endAgent(r, a, Unfinished, "")
		}
	}
	switch main := r.Main; {
	case r.Dialect.Attended:
		main.Status = events.TaskUnknown
	case r.state.failed, !r.Replied && !r.Unclosed():
		main.Status = events.TaskFailed
	case r.Unclosed():
		main.Status = Unfinished
	default:
		main.Status = events.TaskCompleted
	}
	r.Main.Started = r.Started
	r.Main.Duration, r.Main.Timed = r.Duration()
}
