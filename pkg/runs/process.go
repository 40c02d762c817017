package runs

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// A process is a supervised start of an agent that has not ended.
type process struct {
	// start is the first event that named it.
	start *events.Event
	// now is the supervisor's clock.
	now time.Time
	// runs are those that it has written, in order.
	runs []*Run
	// isCopy is true if its end was read before.
	isCopy bool
	// heard is true once it has written a turn that may be a copy.
	heard bool
}

func (f *fold) processOf(e *events.Event) *process {
	p := f.processes[e.Process.ID]
	if p == nil {
		p = &process{start: e.Clone(), isCopy: f.copies.seen.has(hashText(e.Process.ID))}
		put(&f.processes, e.Process.ID, p)
	}
	return p
}

// takeProcessEvent takes what a supervisor says of a process.
func (f *fold) takeProcessEvent(e *events.Event) {
	p := f.processOf(e)
	p.now = cmp.Or(e.Time, p.now)
	if e.Kind == events.ProcessStart {
		f.beginAgain(p, e)
	}
	if e.Kind == events.ProcessClock {
		return
	}
	if e.Kind == events.ProcessEnd {
		f.finishTracesOf(e.Process)
		f.copies.seen.add(hashText(e.Process.ID))
		delete(f.processes, e.Process.ID)
	}
	f.event = e
	f.now = e.Time
	open := slices.DeleteFunc(slices.Clone(p.runs), func(r *Run) bool { return r.state.ended })
	// Lines that were all read before, in another file, leave nothing to say of a good end.
	isSaid := e.Kind == events.ProcessEnd && p.heard && len(p.runs) == 0 && len(e.Exit.Failures) == 0
	if !p.isCopy && !isSaid {
		for _, r := range open {
			r.state.stopped = r.state.stopped || e.Kind == events.ProcessStop
		}
		var latest *Run
		if len(open) > 0 {
			latest = open[len(open)-1]
		}
		f.emit(Observed, latest, nil)
	}
	if e.Kind != events.ProcessEnd {
		return
	}
	for _, r := range open {
		r.state.exited = !r.Dialect.LateCalls
		if len(p.runs) == 1 {
			r.takeProcessTime(e)
		}
		r.carryOver()
		f.endRun(r)
	}
}

// beginAgain breaks off what was read of a process before its start, which was a later part of its log.
func (f *fold) beginAgain(p *process, start *events.Event) {
	f.finishTracesOf(start.Process)
	f.event = start
	for _, r := range p.runs {
		if f.bySession[r.state.session] == r {
			f.breakOff(r)
		}
	}
}

func (f *fold) finishTracesOf(of *events.Process) {
	for _, session := range f.copies.sessionsWhere(func(t *turnTrace) bool { return t.process == of.ID }) {
		f.finishTrace(session)
	}
}

// takeProcessTime gives a run the supervisor's times, where the agent's own are missing or cut short.
func (r *Run) takeProcessTime(end *events.Event) {
	s := &r.state
	if s.clocked || r.Started.IsZero() {
		r.Started = r.Process.Started
		r.Ended = end.Time
		s.clocked = false
	}
	wasStopped := end.Exit.StoppedBy != "" && !s.succeeded()
	if s.reported == 0 || r.Unclosed() || wasStopped {
		s.measured = max(time.Duration(end.Exit.DurationMS), 1) * time.Millisecond
	}
}

// carryOver is for a process that ended without its totals, where a session's totals
// never start again. A run that resumes it will report those tokens too.
func (r *Run) carryOver() {
	s := &r.state
	if !r.Dialect.Shows.Has(events.ShowsLifetimeUsage) || !r.Unclosed() && !s.failed {
		return
	}
	running := &s.past.running
	running.models = slices.Clone(running.models)
	for _, spend := range s.ledger.pending() {
		running.models.Add(spend)
	}
	r.UsageOwed = len(r.Subagents) == 0 || r.Dialect.Shows.Has(events.ShowsSubagentUsage)
}

// isCutOff reports whether an event is how an agent that is being stopped gives up a
// call, which it says the user refused, or is a line that it did not finish.
func (r *Run) isCutOff(e *events.Event) bool {
	failed := e.Kind == events.ToolResult && e.Outcome.Status != events.CallOK && e.Outcome.ExitCode == 0
	return r.state.stopped && (failed || e.Kind == events.Denial || e.Kind == events.Damage)
}

func (s *runState) succeeded() bool { return !s.failed && !s.midTurn }

// joinProcess gives a new run what is known of the process that writes it.
func (f *fold) joinProcess(r *Run, e *events.Event) {
	r.state.past.process = ""
	if e.Process == nil {
		return
	}
	r.Process = e.Process
	r.Model = e.Process.Model
	r.state.past.process = e.Process.ID
	p := f.processOf(e)
	p.runs = append(p.runs, r)
}

// isNewAttempt reports whether an event is from another process than the last run of
// its session. It is then no copy, however alike the two are.
func (f *fold) isNewAttempt(e *events.Event) bool {
	if e.Process == nil || !f.history.knows(e) || f.processOf(e).isCopy {
		return false
	}
	last := f.history.session(e).process
	return last != "" && last != e.Process.ID
}

// awaitsExit reports whether a run's process may still be judged by how it ends,
// now that another run begins with e.
func (f *fold) awaitsExit(r *Run, e *events.Event) bool {
	return r.Process != nil && f.processes[r.Process.ID] != nil && (e.Process == nil || e.Process.ID != r.Process.ID)
}

// arrival returns when the event in hand came, or zero if that is not known.
func (f *fold) arrival(e *events.Event) time.Time {
	var logged time.Time
	if e.Process != nil {
		logged = f.processOf(e).now
	}
	// A log that is being followed has its own times, but a live process has no clock events.
	if f.options.Clock != nil && (e.Process == nil || f.processOf(e).start.Raw == nil) {
		return f.options.Clock()
	}
	return logged
}

// endSilentProcesses tells of those that began, and left neither a run nor an end.
func (f *fold) endSilentProcesses() {
	for _, id := range slices.Sorted(maps.Keys(f.processes)) {
		if p := f.processes[id]; len(p.runs) == 0 && p.start.Kind == events.ProcessStart {
			end := p.start.Sibling(events.ProcessEnd)
			end.Exit = new(events.Exit)
			f.takeProcessEvent(end)
		}
	}
}
