package runs

import (
	"cmp"
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// commands follows the work, other than subagents, that goes on after the result
// of its call.
type commands struct {
	// A command is in either of these, or both.
	commandByTask, commandByCall map[string]*command
	// runningCommands counts those that the agent has announced, and so may wait for.
	runningCommands int
}

type command struct {
	taskID, callID string
	announced      bool
	// call is nil until it has returned.
	call *Call
	// status is set if the command ended before that.
	status events.TaskStatus
}

func (s *commands) findCommand(task *events.Task) *command {
	return cmp.Or(s.commandByTask[task.ID], s.commandByCall[task.CallID])
}

// nameCommand returns the command with either id, which may be new.
func (s *commands) nameCommand(task *events.Task) *command {
	c := cmp.Or(s.findCommand(task), new(command))
	if task.ID != "" {
		c.taskID = task.ID
		put(&s.commandByTask, task.ID, c)
	}
	if task.CallID != "" {
		c.callID = task.CallID
		put(&s.commandByCall, task.CallID, c)
	}
	return c
}

func (f *fold) applyCommand(r *Run, e *events.Event) {
	s, task := &r.state, e.Task
	if e.Kind == events.TaskStart {
		if c := s.nameCommand(task); !c.announced {
			c.announced = true
			s.runningCommands++
		}
		return
	}
	c := s.findCommand(task)
	if c == nil || e.Kind != events.TaskEnd {
		return
	}
	status := task.Status
	// A command that is stopped after the last result was killed by the agent's exit.
	if status == events.TaskStopped && !r.Dialect.Attended && !r.Unclosed() {
		status = Unfinished
	}
	f.endCommand(r, c, status)
}

func (f *fold) endCommand(r *Run, c *command, status events.TaskStatus) {
	s := &r.state
	if c.announced {
		c.announced = false
		s.runningCommands--
	}
	c.status = status
	if c.call == nil && s.open[c.callID] != nil {
		return
	}
	s.forgetCommand(c)
	if c.call != nil {
		c.call.BackgroundStatus = status
		s.awaitsTurn = status != Unfinished && !r.Unclosed()
		f.emitCall(BackgroundEnded, r, c.call)
	}
}

func (s *commands) forgetCommand(c *command) {
	delete(s.commandByTask, c.taskID)
	delete(s.commandByCall, c.callID)
}

// goOnInBackground notes a call that has returned, if its work has not ended.
func (s *commands) goOnInBackground(call *Call) {
	started := call.Outcome.Task
	if started == nil && !call.Background && len(s.commandByCall) == 0 {
		return
	}
	task := events.Task{CallID: call.ID}
	if started != nil {
		task.ID = started.ID
	}
	c := s.findCommand(&task)
	goesOn := call.Background || started != nil && started.Background || c != nil && c.announced
	switch {
	case c != nil && c.status != "":
		s.forgetCommand(c)
	case goesOn && call.Subagent == nil && call.Outcome.Status == events.CallOK:
		s.nameCommand(&task).call = call
		call.BackgroundStatus = events.TaskRunning
	}
}

func (f *fold) closeCommands(r *Run) {
	var left []*Call
	for _, c := range r.state.commandByCall {
		if c.call != nil {
			left = append(left, c.call)
		}
	}
	sortByStart(left)
	for _, call := range slices.Compact(left) {
		call.BackgroundStatus = Unfinished
		f.emitCall(BackgroundEnded, r, call)
	}
}
