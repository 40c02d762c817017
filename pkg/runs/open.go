package runs

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// openRuns are the runs that have not ended. There may be any number of them.
type openRuns struct {
	// bySession holds them by the reader's number for their events, and latest is the one used last.
	bySession map[int]*Run
	latest    *Run
	// closed are those that had a result since the last run began.
	closed []*Run
	// cut are those whose source ended before their result. A later source may have the rest.
	cut     map[*Run]struct{}
	started int
}

// openRun returns the open run of a session, or nil.
func (o *openRuns) openRun(session int) *Run {
	if o.latest == nil || o.latest.state.session != session {
		o.latest = o.bySession[session]
	}
	return o.latest
}

// runOf returns the run that an event belongs to, starting it if need be. It is
// nil for an event outside any run.
func (f *fold) runOf(e *events.Event) *Run {
	if e.SessionNumber == 0 {
		return nil
	}
	r := f.openRun(e.SessionNumber)
	if r == nil && !f.beginsRun(e) {
		return nil
	}
	if r == nil {
		r = f.startRun(e)
	}
	f.turnTo(r, e)
	r.Dialect = e.Dialect
	if r.Session != e.Session {
		r.Session = e.Session
		r.state.remember(f.history.session(e))
		if e.Dialect.Shows.Has(events.ShowsSessionLast) {
			r.state.past.claim(r)
		}
		r.state.past.number = r.Number
		if r.Process != nil {
			r.state.past.process = r.Process.ID
		}
	}
	return r
}

// beginsRun is false for the stragglers of a session whose run has ended.
func (f *fold) beginsRun(e *events.Event) bool {
	switch e.Kind {
	case events.Other, events.Noise, events.Damage:
		return false
	case events.Init, events.Prompt, events.ReplyStart, events.Text, events.TextDelta, events.ToolCall, events.Result:
		return true
	default:
		return e.Dialect.Saved || !f.history.knows(e)
	}
}

func (f *fold) startRun(e *events.Event) *Run {
	f.endSettledRuns(e, nil)
	r := &Run{Session: e.Session, Source: e.Source, Line: e.Line, Dialect: e.Dialect}
	r.Main = &Agent{Label: "main", Status: events.TaskRunning}
	if f.options.Want.Has(events.WantStory) {
		r.Story = new(Story)
	}
	r.state.ledger = ledger{prices: f.options.Prices, entries: f.spareEntries}
	f.spareEntries = nil
	r.state.fallbackDir = f.options.Dir
	r.state.remember(f.history.firstSession(e))
	if !r.state.past.claim(r) && !f.resumePromptEnd(r, e) {
		f.started++
		r.Number = f.started
		r.state.past.number = r.Number
	}
	f.joinProcess(r, e)
	f.bind(r, e.SessionNumber)
	r.state.group = e.Group
	f.noteStart(r)
	f.now = e.Time
	f.emit(RunStarted, r, r.Main)
	return r
}

// bind makes r the run of a session's events.
func (f *fold) bind(r *Run, session int) {
	delete(f.cut, r)
	if r.state.past.cut == r {
		r.state.past.cut = nil
	}
	r.state.session = session
	put(&f.bySession, session, r)
	f.latest = r
}

func (f *fold) unbind(r *Run) {
	if f.bySession[r.state.session] == r {
		delete(f.bySession, r.state.session)
	}
	f.latest = nil
}

// endSettledRuns ends the runs that expect nothing more, but for one that is spared.
// It is called when a new one begins in their group, as a run may get another turn until then.
func (f *fold) endSettledRuns(e *events.Event, spared *Run) {
	f.closed = slices.DeleteFunc(f.closed, func(r *Run) bool {
		s := &r.state
		if !s.ended && (r == spared || s.group != e.Group && !f.options.EndPromptly) {
			return false
		}
		if !s.ended && r.Settled() && !s.awaitsTurn && !f.awaitsExit(r, e) {
			s.past.settled = settling{s.session, f.begun[s.group]}
			if f.options.EndPromptly {
				s.past.achieved = &achievement{r.Replied, r.Payload}
			}
			f.endRun(r)
			f.copies.forget(s.session)
		}
		return true
	})
}

// endSession ends the run of a session that the reader has finished with.
func (f *fold) endSession(session int) {
	if r := f.openRun(session); r != nil {
		f.endRun(r)
	}
}

func (f *fold) endInput() {
	f.releaseWhere(func(*turnTrace) bool { return true })
	f.endSilentProcesses()
	f.event = nil
	left := slices.AppendSeq(slices.Collect(maps.Keys(f.cut)), maps.Values(f.bySession))
	for _, r := range inOrder(slices.Values(left)) {
		f.endRun(r)
	}
}

func inOrder(runs iter.Seq[*Run]) []*Run {
	return slices.SortedFunc(runs, func(a, b *Run) int {
		return cmp.Or(cmp.Compare(a.Number, b.Number), cmp.Compare(a.state.session, b.state.session))
	})
}

func (f *fold) endRun(r *Run) {
	s := &r.state
	s.ended = true
	if s.clocked && !s.isMeasurable(r.Ended.Sub(r.Started)) {
		r.Started, r.Ended = time.Time{}, time.Time{}
	}
	f.now = r.Ended
	f.endBlock(r, r.Main)
	for _, agent := range r.Subagents {
		f.endBlock(r, agent)
	}
	f.closeCalls(r)
	f.closeCommands(r)
	f.closeAgents(r)
	f.closeLedger(r)
	if r.Dialect.Attended {
		r.Answer = s.answer.text()
	} else if r.Unclosed() {
		r.Answer = ""
	}
	f.closeFigures(r)
	f.unbind(r)
	delete(f.cut, r)
	if s.past.cut == r {
		s.past.cut = nil
	}
	s.past.open--
	f.emit(RunEnded, r, r.Main)
}
