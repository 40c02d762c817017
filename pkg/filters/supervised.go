package filters

import "time"

// These methods are for whoever reads or supervises a run, and so knows what its
// events cannot show. Like Observe, they must be called on one goroutine.

// Hopeless reports whether a load check or a limit has failed for good, so that
// the agent may as well be stopped.
func (j *Judge) Hopeless() bool { return j.hopeless }

// Stopped tells the judge that the input is being ended because of a failure. What
// follows from that, such as a missing result, is then not reported beside it.
func (j *Judge) Stopped() {
	j.stopped = j.verdict.Failures > j.verdict.undecided
	j.stats.MarkIncomplete()
}

// Report adds a finding about the latest run, of a check that the input cannot show.
func (j *Judge) Report(f Finding) {
	c := j.inForce(f.Check)
	if c == nil {
		return
	}
	t := trial{Judge: j, check: c, state: j.latest}
	// An exit status explains a missing result, but only repeats one that failed.
	if f.Check == AgentExit && t.state != nil && t.state.ended && !t.state.run.Unclosed() {
		c.made = true
		return
	}
	t.find(f)
	if c.traits.has(ends) {
		j.Stopped()
	}
}

// Passed notes that one of the checks of [Judge.Report] was made, and found nothing.
func (j *Judge) Passed(name Check) {
	if c := j.inForce(name); c != nil {
		c.made = true
	}
}

// Fails reports whether a finding of a check would be a failure.
func (j *Judge) Fails(name Check) bool {
	c := j.inForce(name)
	return c != nil && trial{Judge: j, check: c}.level(false) == LevelFail
}

// LastActivity says what the latest run did last, as in a [Finding].
func (j *Judge) LastActivity() (message, detail string) {
	if j.latest == nil {
		return "no event had come", ""
	}
	return lastActivity(j.latest.run)
}

// SetElapsed tells how long the agent really ran, for the limit on duration.
func (j *Judge) SetElapsed(elapsed time.Duration) { j.elapsed = elapsed }
