// Package runs folds events into runs: their turns, calls, subagents and usage.
// Every command reads this one fold, so no two of them can disagree.
package runs

import (
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// A Run is one session's events in a log: one process, or several that resumed it.
type Run struct {
	Number  int // from 1, in the order of the input
	Session string
	Source  string
	Line    int
	Dialect *events.Dialect
	// Setup is that of the latest turn, or nil if the input has no init.
	Setup *events.Setup
	// Model is the main agent's, after any fallback.
	Model string

	Main      *Agent
	Subagents []*Agent // at every depth, in the order they started
	// Calls holds every call in the order it started, if [Options.KeepCalls].
	Calls  []*Call
	Counts Counts
	Plan   []events.Todo

	// Turns counts the results of the main agent.
	Turns int
	// Answer is the whole final answer, if [events.WantText]. It is empty if the
	// last turn failed or was never closed.
	Answer string
	// Payload is the latest structured output of any turn.
	Payload events.JSON
	Usage   Usage

	// Started and Ended are the first and the latest time in the run; zero if unknown.
	Started, Ended time.Time
	Last           Activity

	state runState
}

// Counts are how often things happened in a run.
type Counts struct {
	// Calls includes those that the agent counts but does not show.
	Calls, Failed, Denied, Skipped int
	// SchemaRetries are the payloads that were sent back as invalid.
	SchemaRetries, Retries, Compactions int
	// AllCalls is false if Calls is only a lower bound. It is set when the run ends.
	AllCalls bool
}

// Activity is the last thing of note that a run did.
type Activity struct {
	Kind  events.Kind
	Agent *Agent
	Call  *Call // for a call or its result
	Line  int
}

// Unclosed reports whether a turn has begun that no result has closed.
func (r *Run) Unclosed() bool {
	return !r.Dialect.Attended && (r.Turns == 0 || r.Turns < r.state.inits || r.state.midTurn)
}

// Settled reports whether every turn is closed and nothing is still running.
func (r *Run) Settled() bool {
	return r.Turns > 0 && !r.Unclosed() && r.state.runningAgents == 0 && len(r.state.commands) == 0
}

// ShowsSteps reports whether the input has more of the run than its results.
func (r *Run) ShowsSteps() bool { return r.state.showsSteps }

// Duration returns the time that the agent reported for its turns. Where that
// is missing, or omits a wait for background work, it is the time from the
// first event to the last.
func (r *Run) Duration() (time.Duration, bool) {
	span := r.Ended.Sub(r.Started)
	if reported := r.state.reported; reported > 0 && (span < reported || !r.Unclosed() && !r.state.waited) {
		return reported, true
	}
	return span, r.state.isMeasurable(span)
}

// Clocked reports whether the run's duration is only how long its events took to arrive.
func (r *Run) Clocked() bool { return r.state.clocked && r.state.reported == 0 }

// Dir returns the run's working directory, if it is known.
func (r *Run) Dir() string {
	if r.Setup == nil {
		return ""
	}
	return r.Setup.Dir
}

// relative shortens paths, one to a line, that are inside the working directory.
func (r *Run) relative(paths string) string {
	dir := r.Dir()
	if first, others, several := strings.Cut(paths, "\n"); several && dir != "" {
		return r.relative(first) + "\n" + r.relative(others)
	}
	if rest, ok := strings.CutPrefix(paths, dir); ok && dir != "" && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return rest[1:]
	}
	return paths
}

// runState is the fold's memory of a run.
type runState struct {
	inits      int
	midTurn    bool // the main agent has acted since its last result
	showsSteps bool
	showsText  bool
	failed     bool // in any turn
	resetting  bool // the next session id is still this run's
	lastEvent  int  // the number of the newest run at this run's last event
	reported   time.Duration
	waited     bool // for background work, between turns
	clocked    bool // its times are those of arrival

	calls
	agents
	answer answer
	ledger ledger
}

// isMeasurable reports whether a span between two events says anything. Times
// of arrival that are close together only say that the input was waiting.
func (s *runState) isMeasurable(span time.Duration) bool {
	return span > 0 && (!s.clocked || span >= 100*time.Millisecond)
}
