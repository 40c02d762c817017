// Package runs folds events into runs: their turns, calls, subagents and usage.
// Every command reads this one fold, so no two of them can disagree.
//
// [ReadAll] gives whole runs. [Follow] gives each change as it happens, and
// [Observe] does so faster, for observers that keep nothing.
package runs

import (
	"cmp"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// A Run is one session's events in a log: one process, or several that resumed it.
type Run struct {
	// Number counts from 1, in the order in which runs begin. A further record of
	// a run that was read before has that run's number.
	Number  int
	Session string
	Source  string
	Line    int
	Dialect *events.Dialect
	// Process is nil unless a supervisor tells of the one that wrote the run.
	Process *events.Process
	// Setup is that of the latest turn, or nil if the input has no init.
	Setup *events.Setup
	// Model is the main agent's, after any fallback.
	Model string

	Main      *Agent
	Subagents []*Agent // at every depth, in the order they started
	Counts    Counts
	Plan      []events.Todo
	// Story is nil unless [events.WantStory] asked for it.
	Story *Story

	// Prompt is the first one, if the input has it and [events.WantPrompts] asked for it.
	Prompt string
	// Turns counts the results of the main agent.
	Turns int
	// Replied is true once a model is known to have replied.
	Replied bool
	// Answer is the whole final answer. It is empty if the last turn failed or
	// was never closed.
	Answer string
	// Payload is the latest structured output of any turn.
	Payload events.JSON
	// Usage is complete when the run ends. Until then, see [Run.Spending].
	Usage Usage
	// UsageOwed is true if a later run of its session would report whatever its Usage lacks.
	UsageOwed bool
	// Context is the size of the main agent's latest prompt in tokens, or 0 if unknown.
	Context int64
	// Figures are what the run adds to the totals. They are set when it ends.
	Figures Figures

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
	s := &r.state
	return r.Turns > 0 && !r.Unclosed() && s.runningAgents == 0 && s.runningCommands == 0 && !s.nextTurnHeld
}

// ShowsSteps reports whether the input has more of the run than its results.
func (r *Run) ShowsSteps() bool { return r.state.showsSteps }

// Duration returns the time that the agent reported for its turns. Where that
// is missing, or omits a wait for background work, it is the time from the
// first event to the last.
func (r *Run) Duration() (time.Duration, bool) {
	if r.state.measured > 0 {
		return r.state.measured, true
	}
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
	switch {
	case r.Setup != nil && r.Setup.Dir != "":
		return r.Setup.Dir
	case r.Process != nil:
		return r.Process.Dir
	}
	return ""
}

// BaseDir returns the working directory, or else [Options.Dir].
func (r *Run) BaseDir() string { return cmp.Or(r.Dir(), r.state.fallbackDir) }

// Relative shortens paths, one to a line, that are inside [Run.BaseDir].
func (r *Run) Relative(paths string) string {
	dir := r.BaseDir()
	if dir == "" {
		return paths
	}
	if !strings.Contains(paths, "\n") {
		return relativeTo(dir, paths)
	}
	lines := strings.Split(paths, "\n")
	for i, path := range lines {
		lines[i] = relativeTo(dir, path)
	}
	return strings.Join(lines, "\n")
}

func relativeTo(dir, path string) string {
	rest, isInside := strings.CutPrefix(path, dir)
	if isInside && len(rest) > 1 && (rest[0] == '/' || rest[0] == '\\') {
		return rest[1:]
	}
	return path
}

// runState is the fold's memory of a run.
type runState struct {
	// session is the reader's number for the run's events.
	session int
	group   int32 // of their sources
	ended   bool
	// fallbackDir is that of the options.
	fallbackDir string

	inits, prompts int
	midTurn        bool // the main agent has acted since its last result
	turn           turnEvidence
	// awaitsTurn is true if background work has ended since the last result, which often causes a turn.
	awaitsTurn bool
	showsSteps bool
	showsText  bool
	failed     bool // in any turn
	// gap says why steps may be missing from the input, if any may be.
	gap      Gap
	reported time.Duration
	// measured is the time that its process took, where that stands for the run's.
	measured time.Duration
	// stopped is true once its process is being ended, and exited once that has: no step is then missing at its end.
	stopped, exited bool
	waited          bool // for background work, between turns
	clocked         bool // its times are those of arrival

	calls
	commands
	subagents
	copyState
	answer answer
	ledger ledger
}

// isMeasurable reports whether a span between two events says anything. Times
// of arrival that are close together only say that the input was waiting.
func (s *runState) isMeasurable(span time.Duration) bool {
	return span > 0 && (!s.clocked || span >= 100*time.Millisecond)
}
