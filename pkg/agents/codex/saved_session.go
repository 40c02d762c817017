package codex

import (
	"cmp"
	"strconv"
	"time"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A savedSession reads a thread and those of its subagents, each in a file of its
// own, and in turns if they are followed. It passes each thing on once, however
// many rows tell of it.
type savedSession struct {
	begun bool
	// thread is that of the file in hand, and others holds the rest by their files.
	thread
	others map[string]thread
	spawns spawns
}

// A thread is the state of one file.
type thread struct {
	// task is the thread's id if it is a subagent's.
	task          string
	model, source string

	// A fork may start with a copy of its origin's rows. Its own start at an ordinal,
	// or in releases that give none, after the burst in which the copy was written.
	mayCopy      bool
	firstOrdinal int64
	burstEnd     time.Time

	// hasRecords is true once a request has had a record of its own.
	hasRecords bool
	// total is that of the latest token_count, as it was written.
	total string

	lastBlock blockRow
	calls     map[string]savedCall
	// processes holds the call that started each command which is still running.
	processes map[string]string
}

type blockRow struct {
	kind events.Kind
	mark uint8
	text string
}

type savedCall struct {
	open bool
	// needsCode is true for a tool whose output has an exit code if it ran.
	needsCode bool
	// process is the one that the call types into, or polls.
	process string
}

// burstGap is more than lies between two rows that are copied, and less than a request takes.
const burstGap = 100 * time.Millisecond

func (s *savedSession) Next(e *events.Event, emit func(*events.Event)) {
	s.take(e, func(e *events.Event) { s.spawns.pass(e, emit) })
}

func (s *savedSession) take(e *events.Event, emit func(*events.Event)) {
	if e.Source != s.source {
		s.turnTo(e.Source)
	}
	if e.Kind == events.Init {
		s.beginThread(e, emit)
		return
	}
	s.mayCopy = false
	if e.Mark == markModel {
		s.model = e.Block.Text
		return
	}
	if s.isCopy(e) {
		return
	}
	e.TaskID = s.task
	isNew := true
	switch e.Kind {
	case events.Prompt, events.Text, events.Thinking:
		isNew = s.takeBlock(e)
	case events.ReplyUsage:
		isNew = s.takeUsage(e)
	case events.ToolCall:
		isNew = s.takeCall(e)
	case events.ToolResult:
		isNew = s.takeOutcome(e, emit)
	case events.TaskEnd:
		if e.Mark == markThreadEnd {
			e.Task.ID = s.task
			isNew = s.task != ""
		}
	case events.Other:
		// A row of a new type hides nothing if it is about a call that was shown.
		e.Unknown.MayBeCall = e.Unknown.MayBeCall && !s.knowsCall(payloadOf(e))
	}
	if isNew {
		emit(e)
	}
}

func (s *savedSession) End(emit func(*events.Event)) { s.spawns.release(emit) }

func (s *savedSession) turnTo(source string) {
	if s.others == nil {
		s.others = map[string]thread{}
	}
	s.others[s.source] = s.thread
	s.thread = s.others[source]
	s.source = source
}

func payloadOf(e *events.Event) ndjson.Value { return ndjson.Parse(e.Raw).Get("payload") }

func (s *savedSession) beginThread(e *events.Event, emit func(*events.Event)) {
	if s.mayCopy {
		// This is the first row of the origin's copy.
		if s.firstOrdinal == 0 {
			s.burstEnd = e.Time.Add(burstGap)
		}
		return
	}
	meta := payloadOf(e)
	s.thread = thread{
		source:       e.Source,
		mayCopy:      meta.Get("forked_from_id").Exists(),
		firstOrdinal: meta.Get("subagent_history_start_ordinal").Int(),
	}
	if !s.begun {
		s.begun = true
		emit(e)
	}
	if parent := parentThread(meta); parent.Exists() {
		s.task = meta.Get("id").Text()
		start := e.Sibling(events.TaskStart)
		start.Task = &events.Task{
			ID:       s.task,
			ParentID: parent.Text(),
			IsAgent:  true,
			Type:     spawning(meta).Get("agent_role").Text(),
			Status:   events.TaskRunning,
		}
		emit(start)
	}
}

func (s *savedSession) isCopy(e *events.Event) bool {
	if s.firstOrdinal > 0 {
		if ordinal := ndjson.Parse(e.Raw).Get("ordinal"); ordinal.Exists() && ordinal.Int() < s.firstOrdinal {
			return true
		}
		s.firstOrdinal = 0
	}
	if s.burstEnd.IsZero() || e.Kind == events.Other {
		return false
	}
	if e.Time.IsZero() || !e.Time.Before(s.burstEnd) {
		s.burstEnd = time.Time{}
		return false
	}
	s.burstEnd = e.Time.Add(burstGap)
	if e.Mark == markTokenCount {
		s.noteTotal(e)
	}
	return true
}

// takeBlock is false for text that the row before told in the other form.
func (s *savedSession) takeBlock(e *events.Event) bool {
	last := s.lastBlock
	s.lastBlock = blockRow{e.Kind, e.Mark, e.Block.Text}
	if last.kind == e.Kind && last.mark != e.Mark && last.text == e.Block.Text {
		s.lastBlock = blockRow{}
		return false
	}
	return true
}

func (s *savedSession) takeUsage(e *events.Event) bool {
	if e.Mark != markTokenCount {
		s.hasRecords = true
	} else if s.hasRecords || !s.noteTotal(e) {
		return false
	}
	e.Usage.Model = cmp.Or(e.Usage.Model, s.model)
	return true
}

// noteTotal reports whether a token_count has another total than the one before.
func (s *savedSession) noteTotal(e *events.Event) bool {
	before := s.total
	s.total = e.Usage.Reply
	e.Usage.Reply = ""
	return s.total != before
}

func (s *savedSession) knowsCall(payload ndjson.Value) bool {
	_, known := s.calls[field.Either(payload.Get("call_id"), payload.Get("item").Get("id")).Text()]
	return known
}

func (s *savedSession) takeCall(e *events.Event) bool {
	if _, known := s.calls[e.Call.ID]; known && e.Mark == markItem {
		return false
	}
	call := savedCall{open: true, needsCode: e.Call.Kind == events.ShellTool || e.Call.Kind == events.EditTool}
	if e.Call.Tool == "write_stdin" {
		arguments := ndjson.Parse([]byte(payloadOf(e).Get("arguments").Text()))
		call.process = strconv.FormatInt(field.Count(arguments.Get("session_id")), 10)
	}
	if s.calls == nil {
		s.calls = map[string]savedCall{}
		s.processes = map[string]string{}
	}
	s.calls[e.Call.ID] = call
	return true
}

// takeOutcome is true for the first row that ends a call.
func (s *savedSession) takeOutcome(e *events.Event, emit func(*events.Event)) bool {
	o := e.Outcome
	call, known := s.calls[o.CallID]
	switch {
	case !known:
		return true
	case !call.open:
		return false
	case call.process != "" && e.Mark != markPlainOutput:
		s.endPolled(e, call.process, emit)
	case o.Status == events.CallUnfinished && o.Task != nil:
		s.processes[o.Task.ID] = o.CallID
		o.Task = nil
		e.Kind = events.ToolProgress
		return true
	case call.needsCode && e.Mark == markPlainOutput:
		failPlainOutput(e)
	}
	s.calls[o.CallID] = savedCall{}
	return true
}

// endPolled gives the exit that a poll has found to the call which started the
// command. The poll itself has then succeeded.
func (s *savedSession) endPolled(e *events.Event, process string, emit func(*events.Event)) {
	o := e.Outcome
	if o.Status == events.CallDenied || o.Status == events.CallSkipped {
		return
	}
	if id, ok := s.processes[process]; ok && o.Status != events.CallUnfinished {
		delete(s.processes, process)
		if s.calls[id].open {
			s.calls[id] = savedCall{}
			end := e.Sibling(events.ToolResult)
			end.Outcome = new(*o)
			end.Outcome.CallID = id
			emit(end)
		}
	}
	o.Status = events.CallOK
	o.ExitCode = 0
	o.Task = nil
}
