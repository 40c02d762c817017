package filters

import (
	"fmt"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// These methods are for whoever reads or supervises a run, and so knows what its
// events cannot show. Like Observe, they must be called on one goroutine.

// Hopeless returns the first finding of a load check or a limit that has failed for
// good, so that the agent may as well be stopped. It is nil if there is none.
func (j *Judge) Hopeless() *Finding { return j.hopeless }

// Stopped tells the judge that the input is being ended because of a failure. What
// follows from that, such as a missing result, is then not reported beside it.
func (j *Judge) Stopped() {
	j.stopped = j.verdict.hasFailed()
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

// Attempt returns the verdict on the process that began last, by its own findings so far.
func (j *Judge) Attempt() Verdict {
	var v Verdict
	if j.attempt != nil {
		v = j.attempt.verdict
	}
	v.decide()
	return v
}

// Allowed returns what a log has to keep of the policy, so that a run that it let
// pass does so again when it is read without flags. See [events.Process.Allow].
func (j *Judge) Allowed() []string {
	allowed := slices.Clone(j.policy.Allow)
	for _, r := range rules() {
		if r.asked == nil && !r.traits.has(warns) && j.inForce(r.check) == nil {
			allowed = append(allowed, string(r.check))
		}
	}
	return allowed
}

// Spent returns what all runs have spent so far, with the replies that no report has covered yet.
func (j *Judge) Spent() events.Spend {
	spent := j.spent
	for r := range j.open {
		usage := r.Spending()
		spent.Tokens = spent.Tokens.Plus(usage.Tokens)
		spent.Cost = spent.Cost.Plus(usage.Cost)
	}
	return spent
}

// Silence returns the finding for an input that has been silent for too long.
func (j *Judge) Silence(limit time.Duration) Finding {
	f := Finding{Check: IdleTimeout, Message: fmt.Sprintf("nothing came for %s", limit)}
	if j.latest == nil || j.open[j.latest.run] == nil {
		f.Message += "; no event had come"
		f.Advice = "The agent may be waiting for its stdin or for a login: see its stderr."
		return f
	}
	r := j.latest.run
	switch call := runningCall(r); {
	case call != nil:
		f.Message += "; " + describeCall(call) + " was still running"
		f.Detail = call.Target
		f.Advice = "Raise --idle-timeout if it may be quiet for that long."
	case r.Settled():
		f.Message += "; the run had its result"
		f.Advice = "The agent lingers after its work: add --grace to finish then."
	case !r.Unclosed():
		f.Message += "; no turn was under way"
		f.Advice = "Raise --idle-timeout if work in the background may be quiet for that long."
	case r.Dialect.LateCalls:
		f.Message += "; " + r.Dialect.Title + " does not show whether a call is running"
		f.Advice = "Raise --idle-timeout if one may be quiet for that long."
	default:
		last, detail := lastActivity(r)
		f.Message += " while the agent waited for the model; " + last
		f.Detail = detail
		f.Advice = "The connection has stalled: try again, or raise --idle-timeout."
		f.Transient = true
	}
	return f
}

// runningCall returns a call that a run is waiting for, or nil. One that started a
// subagent counts only if what that does cannot be seen.
func runningCall(r *runs.Run) *runs.Call {
	for _, c := range r.OpenCalls() {
		if c.Subagent == nil || c.Subagent.HidesCalls() {
			return c
		}
	}
	return nil
}
