package filters

import (
	"cmp"
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A trial holds what a check needs to be made at one update.
type trial struct {
	*Judge
	*check
	// Update is nil at the end of the input, and state outside any run.
	*runs.Update
	state *runState
	// process is nil unless a supervisor tells of the one in hand.
	process *processState
}

// atEnd reports whether the run has just ended.
func (t trial) atEnd() bool { return t.Kind == runs.RunEnded }

// saw reports whether the update is that of an event of a kind.
func (t trial) saw(kind events.Kind) bool {
	return t.Update != nil && t.Kind == runs.Observed && t.Event.Kind == kind
}

// find records a finding of the check.
func (t trial) find(f Finding) { t.record(f, t.level(false)) }

// findHere records a finding about the event in hand.
func (t trial) findHere(f Finding) {
	f.Source = t.Event.Source
	f.Line = t.Event.Line
	t.find(f)
}

// findOnce is findHere for what every turn repeats.
func (t trial) findOnce(f Finding) {
	if t.state.isNew(t.check.check, f) {
		t.findHere(f)
	}
}

func (s *runState) isNew(name Check, f Finding) bool {
	key := string(name) + f.Message + f.Detail
	if s.said[key] {
		return false
	}
	if s.said == nil {
		s.said = map[string]bool{}
	}
	s.said[key] = true
	return true
}

func (s *runState) hasFinding(name Check) bool {
	return s.verdict != nil && slices.ContainsFunc(s.verdict.Findings, func(f Finding) bool { return f.Check == name })
}

// level weighs a finding. A mild one is a warning even if its check fails by default.
func (t trial) level(mild bool) Level {
	isExcused := t.traits.has(excused) && !t.named && t.state != nil && t.state.run.Dialect.Attended
	isWarning := mild || isExcused || t.traits.has(warns)
	if t.isAllowed() || isWarning && !t.policy.Strict {
		return LevelWarn
	}
	return LevelFail
}

// followsFromEnd reports whether a failure has been recorded that ended the run,
// or for a check on the whole input any run, too soon. As that failure stands,
// leaving out what follows from it can never turn a verdict into a pass.
func (t trial) followsFromEnd() bool {
	if p := t.process; t.state == nil && p != nil && p.latest != nil {
		// The process's run ended with an earlier file of the log.
		return t.isStopped() || p.latest.ended
	}
	if t.state == nil {
		return t.isStopped() || t.anyEnded && t.process == nil
	}
	return t.isStopped() || t.state.ended
}

// isStopped reports whether the input, or the process in hand, is being ended for a failure.
func (t trial) isStopped() bool { return t.stopped || t.process != nil && t.process.stopped }

func (t trial) record(f Finding, level Level) {
	t.made = true
	// Each turn that fails has a cause of its own, unless we brought it about.
	isTurn := t.Update != nil && t.Kind == runs.TurnEnded
	if t.traits.has(follows) && t.followsFromEnd() && (!isTurn || t.isStopped()) {
		return
	}
	f.Check = t.check.check
	f.Level = level
	if t.process != nil {
		f.process = t.process.ID
		if t.process.couldNotResume() && slices.Contains([]Check{AgentExit, NoEvents, RunError}, f.Check) {
			f.Transient = true
			f.Advice = "The session could not be resumed, so the task has to start afresh."
		}
	}
	if s := t.state; s != nil {
		f.Run = s.run.Number
		f.Session = s.run.Session
		if t.Update != nil {
			f.Source = cmp.Or(f.Source, s.run.Source)
		}
		if s.verdict == nil {
			s.verdict = new(Verdict)
		}
		s.verdict.add(f)
	}
	if t.process != nil {
		t.process.verdict.add(f)
	}
	t.verdict.add(f)
	if level == LevelFail && !f.NotChecked {
		t.noteFailure(f)
	}
	if t.OnFinding != nil {
		t.OnFinding(f)
	}
}

func (t trial) noteFailure(f Finding) {
	if t.traits.has(final) && t.hopeless == nil {
		t.hopeless = new(f)
	}
	if !t.traits.has(ends) {
		return
	}
	t.anyEnded = t.anyEnded || t.state != nil || t.process != nil
	if t.state != nil {
		t.state.ended = true
	}
}

// isListedAsNotChecked reports whether another reason why the check cannot be made would change nothing.
func (t trial) isListedAsNotChecked() bool { return t.notChecked != "" && !t.named }

// cannotCheck notes that the input cannot support the check. If the user asked
// for it by name, it then fails, with advice on what would let it be checked.
func (t trial) cannotCheck(reason, advice string) {
	t.notChecked = reason
	if !t.named {
		return
	}
	f := Finding{Message: "cannot be checked: " + reason, Advice: advice, NotChecked: true}
	if t.state != nil {
		f.Line = t.state.run.Line
	}
	if !t.followsFromEnd() {
		t.find(f)
	} else if t.process != nil && t.check.check == ForbidTool {
		f.Check = ForbidTool
		t.process.unsaid = append(t.process.unsaid, f)
	}
}
