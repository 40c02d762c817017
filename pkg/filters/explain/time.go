package explain

import (
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// Time is what the main agent's time went on. What ran in parallel counts once.
type Time struct {
	// Total is 0 if it is not known.
	Total time.Duration
	// Retries is the time between attempts at a request.
	Retries time.Duration
	// Split is true if the input times the calls, so that the rest is known too.
	Split bool
	// Tools, Subagents and User are the waits for those. Model is what is left, which
	// includes the agent's own work.
	Model, Tools, Subagents, User time.Duration
}

type interval struct{ from, to time.Time }

func timeOf(r *runs.Run) (t Time) {
	if total, known := r.Duration(); known {
		t.Total = total
	}
	main := mainOf(r)
	var last time.Time
	for _, step := range r.Story.Steps {
		if step.Agent != main {
			continue
		}
		if step.Kind == events.Retry {
			t.Retries += step.Attempt.Delay
		}
		if step.Kind == events.Prompt && r.Dialect.Attended && !last.IsZero() && step.Time.After(last) {
			t.User += step.Time.Sub(last)
		}
		if !step.Time.IsZero() {
			last = step.Time
		}
	}
	if r.Dialect.Attended {
		t.Total = r.Ended.Sub(r.Started)
	}

	var tools, all []interval
	t.Split = t.Total > 0 && r.ShowsSteps()
	for _, c := range r.Story.Calls {
		switch {
		case c.Agent != main, c.Subagent != nil && c.Subagent.Timed:
		case c.Timed:
			tools = append(tools, interval{c.Started, c.Started.Add(c.Duration)})
		case c.Outcome.Status == events.CallOK, c.Outcome.Status == events.CallError:
			t.Split = false
		}
	}
	for _, a := range main.Children {
		if a.Timed && !a.Started.IsZero() {
			all = append(all, interval{a.Started, a.Started.Add(a.Duration)})
		} else if a.Timed {
			t.Split = false
		}
	}
	if !t.Split {
		return Time{Total: t.Total, Retries: t.Retries}
	}
	t.Tools = covered(tools)
	t.Subagents = covered(append(all, tools...)) - t.Tools
	waits := t.Tools + t.Subagents + t.Retries + t.User
	t.Total = max(t.Total, waits)
	t.Model = t.Total - waits
	return t
}

// covered returns the time that lies in any of the intervals.
func covered(intervals []interval) (total time.Duration) {
	slices.SortFunc(intervals, func(a, b interval) int { return a.from.Compare(b.from) })
	var end time.Time
	for _, i := range intervals {
		if i.from.After(end) {
			end = i.from
		}
		if i.to.After(end) {
			total += i.to.Sub(end)
			end = i.to
		}
	}
	return total
}

func slowest(r *runs.Run) (calls []Call) {
	took := func(c *runs.Call) int64 {
		if !c.Timed || c.Subagent != nil {
			return 0
		}
		return int64(c.Duration)
	}
	for _, c := range largest(r.Story.Calls, took) {
		calls = append(calls, callOf(r, c))
	}
	return calls
}
