package filters

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// This file holds what the judge makes of a supervisor's word on a process, whether
// that comes live or from its log.

// processState is what the judge remembers of a process.
type processState struct {
	*events.Process
	// allowed holds its Allow list.
	allowed compiledPolicy
	// latest is the state of its last run, and earlier that of the attempt before it. Either may be nil.
	latest, earlier *runState
	exit            *events.Exit
	// verdict holds its own findings.
	verdict Verdict
	// stop is why it is being ended, until that is recorded.
	stop []events.Failed
	// stopped is true once it is being ended for a failure.
	stopped bool
	// unsaid holds the findings that were left out only because it had failed already.
	unsaid []Finding
}

// processOf returns the state of the process that an update is about, or nil.
func (j *Judge) processOf(u *runs.Update) *processState {
	if state := j.open[u.Run]; state != nil {
		return state.process
	}
	if u.Event == nil || u.Event.Process == nil {
		return nil
	}
	p := j.processes[u.Event.Process.ID]
	if p == nil {
		p = &processState{Process: u.Event.Process}
		p.allowed.Allow = p.Allow
		_ = p.allowed.parseAllow() // What cannot be parsed allows nothing.
		j.processes[p.ID] = p
	}
	return p
}

// observeProcess is called for an update about a process, before the checks.
func (t trial) observeProcess() {
	p := t.process
	t.source.isSupervised = true
	if earlier := t.processes[p.Retries]; earlier != nil && earlier != p {
		t.forgive(earlier)
	}
	switch {
	case t.Kind == runs.RunStarted:
		p.latest = t.state
	case t.saw(events.ProcessStart):
		t.attempt = p
		t.source.hasText = false
		t.source.hasJSON = false
	case t.saw(events.ProcessStop):
		p.stop = t.Event.Exit.Failures
	case t.saw(events.ProcessEnd):
		p.exit = t.Event.Exit
	case t.Supervising && (t.Kind == runs.TurnEnded || t.saw(events.ReplyUsage)):
		t.checkBudgets()
	}
	// A stop that comes before the first event waits for the run that may yet begin.
	if p.stop != nil && (p.exit != nil || p.latest != nil && t.Kind != runs.RunStarted) {
		t.takeStop()
	}
}

func (t trial) takeStop() {
	p := t.process
	t.takeFailures(p.stop)
	p.stop = nil
	p.stopped = p.verdict.hasFailed()
	t.anyEnded = t.anyEnded || p.stopped
}

// closeProcess is called for the same update after the checks. Once the process and
// its last run have ended, it adds the failures that needed the supervisor's flags.
func (t trial) closeProcess() {
	p := t.process
	isLast := t.saw(events.ProcessEnd) && t.state == nil || t.atEnd() && t.state == p.latest
	if !isLast || p.exit == nil {
		return
	}
	t.takeFailures(p.exit.Failures)
	if !p.isRetryable() {
		delete(t.processes, p.ID)
	}
}

func (p *processState) isRetryable() bool {
	return p.verdict.hasFailed() && p.verdict.lasting == 0
}

// couldNotResume reports whether the process was to go on with a session, and has not begun to.
func (p *processState) couldNotResume() bool {
	return p.Resumes && (p.latest == nil || !p.latest.run.ShowsSteps())
}

// takeFailures records those that the process does not have already.
func (t trial) takeFailures(failures []events.Failed) {
	for _, failed := range failures {
		t.check = t.recorded(Check(failed.Check))
		if t.check == nil || t.process.verdict.kept[keptKey{t.check.check, LevelFail}] > 0 {
			continue
		}
		f := Finding{Message: failed.Message, Detail: failed.Detail, Advice: failed.Advice, Transient: failed.Transient}
		if t.Event.Line > 0 {
			f.Source = t.Event.Source
			f.Line = t.Event.Line
		}
		level := LevelFail
		if t.isAllowed() {
			level = LevelWarn
		}
		t.record(f, level)
	}
}

// recorded returns the check for a failure that a supervisor found, or nil if the
// user wants only others. A policy of the supervisor's comes into force by it.
func (j *Judge) recorded(name Check) *check {
	if c := j.inForce(name); c != nil || len(j.policy.Only) > 0 || j.policy.Init {
		return c
	}
	c := &check{rule: rule{check: name}, allowed: slices.Contains(j.policy.allowed, name)}
	j.checks = append(j.checks, c)
	return c
}

// isAllowed reports whether the user made the check a warning, now or when the process ran.
func (t trial) isAllowed() bool {
	return t.allowed || slices.Contains(t.allowedThen().allowed, t.check.check)
}

// allowedThen returns what the user allowed when the process ran, unless they now ask for more.
func (t trial) allowedThen() *compiledPolicy {
	if t.process == nil || t.named || t.policy.Strict {
		return new(compiledPolicy)
	}
	return &t.process.allowed
}

// forgive takes back the failures of an attempt that time could cure, as another
// has taken its place. What it spent and what it did still count.
func (t trial) forgive(earlier *processState) {
	delete(t.processes, earlier.ID)
	t.verdict.withdraw(earlier.ID, earlier.verdict)
	t.anyEnded = slices.ContainsFunc(t.verdict.Findings, func(f Finding) bool {
		return f.Level == LevelFail && t.inForce(f.Check).traits.has(ends)
	})
	for _, c := range t.checks {
		c.notChecked = ""
	}
	t.process.earlier = earlier.latest
	for _, f := range earlier.unsaid {
		trial{Judge: t.Judge, check: t.inForce(f.Check), Update: t.Update, process: t.process}.find(f)
	}
}

// inherit counts the required calls of the attempt that a run resumes.
func (s *runState) inherit() {
	if p := s.process; p != nil && p.earlier != nil && p.earlier.run.Session == s.run.Session {
		for i, ran := range p.earlier.required {
			s.required[i] = s.required[i] || ran
		}
	}
}
