// Package explain finds where a run's money and time went. Its results are plain
// data, and hold only what the input shows.
package explain

import (
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/runs"
)

// Want is what must be decoded and kept for [Of].
const Want = events.WantStory | events.WantInputs | events.WantSizes

// maxListed is how many outputs, repeats and slow calls an explanation has.
const maxListed = 10

// An Explanation is the account of one run. Its texts are the agent's, and untrusted.
type Explanation struct {
	Run                 int
	Session, CLI, Model string
	Totals              stats.Totals

	// Context has a point for each reply of the main agent. It is empty if the
	// agent gives no usage by reply.
	Context []Point
	// Partial is true if some replies give no usage, and so have no point.
	Partial bool
	// Outputs, Repeats, Slowest and Subagents each have the largest first.
	Outputs   []Output
	Repeats   []Repeat
	Slowest   []Call
	Subagents []Subagent
	// Repeated counts all the calls that were made before, also those that Repeats leaves out.
	Repeated int
	Time     Time
	// Calls are the main agent's, in order.
	Calls []Call
}

// A Call says which call is meant.
type Call struct {
	Tool, Subject string
	Kind          events.ToolKind
	// Agent is the label of the subagent that made it, or empty for the main agent.
	Agent    string
	Line     int
	Status   events.CallStatus
	ExitCode int
	// Duration is 0 if it is not known.
	Duration time.Duration
}

func callOf(r *runs.Run, c *runs.Call) Call {
	call := Call{Tool: c.Tool, Subject: c.Target, Kind: c.Kind, Line: c.Line}
	call.Status = c.Outcome.Status
	call.ExitCode = c.Outcome.ExitCode
	if c.Agent != mainOf(r) {
		call.Agent = c.Agent.Label
	}
	if c.Timed {
		call.Duration = c.Duration
	}
	return call
}

// mainOf returns the agent that a run is about. In a subagent's saved session, read
// alone, that is the subagent.
func mainOf(r *runs.Run) *runs.Agent {
	if len(r.Main.Children) == 1 && r.Main.ShownCalls == 0 && r.Context == 0 && r.Dialect.Saved {
		return r.Main.Children[0]
	}
	return r.Main
}

// Of explains a run that has ended, from its story.
func Of(r *runs.Run) Explanation {
	e := Explanation{Run: r.Number, Session: r.Session, CLI: r.Dialect.Name, Model: r.Model, Totals: stats.Of(r)}
	if r.Story == nil {
		return e
	}
	h := newHistory(r)
	e.Context = h.points
	e.Partial = h.partial
	e.Outputs = largestOutputs(r, h)
	e.Repeats, e.Repeated = repeats(r, h)
	e.Slowest = slowest(r)
	e.Subagents = subagents(r)
	e.Time = timeOf(r)
	for _, c := range r.Story.Calls {
		if c.Agent == h.main {
			e.Calls = append(e.Calls, callOf(r, c))
		}
	}
	return e
}

// PeakContext returns the largest prompt of the main agent in tokens, or 0 if unknown.
func (e *Explanation) PeakContext() (peak int64) {
	for _, p := range e.Context {
		peak = max(peak, p.Tokens.Context())
	}
	return peak
}
