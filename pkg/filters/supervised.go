package filters

import "time"

// These methods are for whoever reads or supervises a run, and so knows what its
// events cannot show. Like Observe, they must be called on one goroutine.

// Hopeless returns the first finding of a load check or a limit that has failed for
// good, so that the agent may as well be stopped. It is nil if there is none.
func (j *Judge) Hopeless() *Finding { return j.hopeless }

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
	trial{Judge: j, check: c, state: j.latest}.find(f)
	if c.traits.has(ends) {
		j.Stopped()
	}
}

// Fails reports whether a finding of a check would be a failure.
func (j *Judge) Fails(name Check) bool {
	c := j.inForce(name)
	return c != nil && trial{Judge: j, check: c}.level(false) == LevelFail
}

// SetElapsed tells how long the agent really ran, for the limit on duration.
func (j *Judge) SetElapsed(elapsed time.Duration) { j.elapsed = elapsed }
