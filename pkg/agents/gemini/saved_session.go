package gemini

import (
	"cmp"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// A savedSession reads a session and its subagents, each in a file of its own.
// A reply is saved again whenever it changes, and each of its parts is passed on once.
type savedSession struct {
	begun bool
	// init waits for the next row, which may name the working directory.
	init *events.Event
	// tasks holds the subagent of each file that is one's, and task that of the file in hand.
	tasks map[string]string
	task  string
	// agents are the subagents that a call's result has named, and unnamed the calls that have not.
	agents  []string
	unnamed []agentCall
	// starts holds the start of each subagent until its next row, whose prompt tells its call.
	starts []*events.Event

	seen map[part]bool
	// reply is that of the latest call, whose outcome may follow.
	reply string
	// compacting is true while a compaction saves copies of the recent prompts.
	compacting bool
}

type agentCall struct{ id, prompt string }

// A part is one thing that a message holds.
type part struct {
	kind          events.Kind
	message, call string
}

func (s *savedSession) Next(e *events.Event, emit func(*events.Event)) {
	if e.Mark == markDirectory && s.init != nil {
		s.init.Setup.Dir = cmp.Or(e.Block.Text, s.init.Setup.Dir)
	}
	s.emitInit(emit)
	s.task = s.tasks[e.Source]
	switch {
	case e.Kind == events.Init:
		s.beginFile(e, emit)
	case e.Mark == markRewrite:
		s.compacting = false
	case e.Mark != markDirectory && s.take(e):
		s.startAgent(e, emit)
		s.noteAgent(e)
		e.TaskID = s.task
		emit(e)
	}
}

// End emits what is still waiting.
func (s *savedSession) End(emit func(*events.Event)) {
	s.emitInit(emit)
	for len(s.starts) > 0 {
		s.startAgent(s.starts[0], emit)
	}
}

func (s *savedSession) emitInit(emit func(*events.Event)) {
	if s.init != nil {
		emit(s.init)
		s.init = nil
	}
}

func (s *savedSession) beginFile(e *events.Event, emit func(*events.Event)) {
	if s.tasks == nil {
		s.tasks = map[string]string{}
	}
	s.task = e.TaskID
	s.tasks[e.Source] = s.task
	s.compacting = false
	e.TaskID = ""
	if !s.begun {
		s.begun = true
		s.init = e.Clone()
	}
	if s.task == "" {
		return
	}
	s.emitInit(emit)
	start := e.Sibling(events.TaskStart).Clone()
	start.Task = &events.Task{ID: s.task, IsAgent: true, Status: events.TaskRunning}
	s.starts = append(s.starts, start)
}

// startAgent emits the start of the subagent whose file e is from, if that is waiting.
func (s *savedSession) startAgent(e *events.Event, emit func(*events.Event)) {
	at := slices.IndexFunc(s.starts, func(start *events.Event) bool { return start.Source == e.Source })
	if at < 0 {
		return
	}
	start := s.starts[at]
	s.starts = slices.Delete(s.starts, at, at+1)
	// A call names its subagent only when it returns, which it may not have yet, or ever.
	if len(s.unnamed) > 0 && !slices.Contains(s.agents, start.Task.ID) {
		isOwn := func(c agentCall) bool {
			return e.Kind == events.Prompt && c.prompt != "" && strings.Contains(e.Block.Text, c.prompt)
		}
		own := max(slices.IndexFunc(s.unnamed, isOwn), 0)
		start.Task.CallID = s.unnamed[own].id
		s.unnamed = slices.Delete(s.unnamed, own, own+1)
		s.agents = append(s.agents, start.Task.ID)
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
		s.unnamed = append(s.unnamed, agentCall{e.Call.ID, e.Call.Prompt})
	}
	if e.Kind != events.ToolResult {
		return
	}
	o := e.Outcome
	if o.Task != nil {
		s.agents = append(s.agents, o.Task.ID)
	}
	if o.Task != nil || o.Status == events.CallError || o.Status == events.CallDenied {
		s.unnamed = slices.DeleteFunc(s.unnamed, func(c agentCall) bool { return c.id == o.CallID })
	}
}
