package gemini

import (
	"cmp"
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// A savedSession reads a session and then its subagents, each in a file of its own.
// A reply is saved again whenever it changes, and each of its parts is passed on once.
type savedSession struct {
	begun bool
	// init waits for the next row, which may name the working directory.
	init *events.Event
	// task is the subagent whose file is being read, if any.
	task string
	// agents are the subagents that a call's result has named, and unnamed the calls that have not.
	agents, unnamed []string

	seen map[part]bool
	// reply is that of the latest call, whose outcome may follow.
	reply string
	// compacting is true while a compaction saves copies of the recent prompts.
	compacting bool
}

// A part is one thing that a message holds.
type part struct {
	kind          events.Kind
	message, call string
}

func (s *savedSession) Next(e *events.Event, emit func(*events.Event)) {
	if e.Mark == markDirectory && s.init != nil {
		s.init.Setup.Dir = cmp.Or(e.Block.Text, s.init.Setup.Dir)
	}
	s.End(emit)
	switch {
	case e.Kind == events.Init:
		s.beginFile(e, emit)
	case e.Mark == markRewrite:
		s.compacting = false
	case e.Mark != markDirectory && s.take(e):
		s.noteAgent(e)
		e.TaskID = s.task
		emit(e)
	}
}

// End emits the init, if that is still waiting.
func (s *savedSession) End(emit func(*events.Event)) {
	if s.init != nil {
		emit(s.init)
		s.init = nil
	}
}

func (s *savedSession) beginFile(e *events.Event, emit func(*events.Event)) {
	s.task = e.TaskID
	s.compacting = false
	e.TaskID = ""
	if !s.begun {
		s.begun = true
		s.init = e.Clone()
	}
	if s.task == "" {
		return
	}
	s.End(emit)
	start := e.Sibling(events.TaskStart)
	start.Task = &events.Task{ID: s.task, IsAgent: true, Status: events.TaskRunning}
	// A call names its subagent only when it returns, which it may never have.
	if len(s.unnamed) > 0 && !slices.Contains(s.agents, s.task) {
		start.Task.CallID = s.unnamed[0]
		s.unnamed = s.unnamed[1:]
		s.agents = append(s.agents, s.task)
	}
	emit(start)
}

// take reports whether an event tells something new.
func (s *savedSession) take(e *events.Event) bool {
	switch e.Kind {
	case events.Prompt:
		return s.isNew(part{kind: e.Kind, message: e.Block.ID}) && !s.compacting
	case events.Text, events.Thinking:
		return s.isNew(part{kind: e.Kind, message: e.Block.Reply})
	case events.ReplyUsage:
		s.compacting = e.Usage.Side
		return s.isNew(part{kind: e.Kind, message: e.Usage.Reply})
	case events.ToolCall:
		s.reply = e.Call.Reply
		return s.isNew(part{e.Kind, s.reply, e.Call.ID})
	case events.ToolResult:
		return s.isNew(part{e.Kind, s.reply, e.Outcome.CallID})
	case events.TaskEnd:
		// The main agent's summary is only a title.
		e.Task.ID = s.task
		return s.task != ""
	default:
		return true
	}
}

func (s *savedSession) isNew(p part) bool {
	if s.seen[p] {
		return false
	}
	if s.seen == nil {
		s.seen = map[part]bool{}
	}
	s.seen[p] = true
	return true
}

func (s *savedSession) noteAgent(e *events.Event) {
	if e.Kind == events.ToolCall && e.Call.Kind == events.AgentTool {
		s.unnamed = append(s.unnamed, e.Call.ID)
	}
	if e.Kind != events.ToolResult {
		return
	}
	o := e.Outcome
	if o.Task != nil {
		s.agents = append(s.agents, o.Task.ID)
	}
	if o.Task != nil || o.Status == events.CallError || o.Status == events.CallDenied {
		s.unnamed = slices.DeleteFunc(s.unnamed, func(id string) bool { return id == o.CallID })
	}
}
