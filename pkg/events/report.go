package events

import "time"

// A Report is the agent's own account of a turn.
type Report struct {
	// ID is something that no other report has, if the agent gives that.
	ID     string
	Ending Ending
	// Answer is the final text as far as the agent repeats it here. It is never
	// error text, which is in Error, as is the reason for any other early end.
	Answer, Error string
	// AllText is true if Answer is all of the turn's text, run together. It then
	// counts only where the input shows none of the turn's steps.
	AllText bool
	// Remedy says what would help against the error, and Reset when, if that is time.
	Remedy Remedy
	Reset  ResetTime

	Payload  JSON
	Denials  []Call
	Duration time.Duration
	// Local is true if no model took part in the turn, as with a slash command.
	Local bool
	// Unprompted is true if background work caused the turn.
	Unprompted bool
	// Anonymous is true if a failed subagent's report would look the same.
	Anonymous bool
	// EarlierTurns is how many reports the same process gave before, if the agent says.
	EarlierTurns int
	Subagents    Tally
	// Calls is how many tools were called, shown or not; 0 if not given.
	Calls int
	// Tools splits them by tool, for a source that shows none of them.
	Tools []ToolCount

	// Totals run on from earlier reports of the session, as does Cost.
	Totals Spends
	Cost   Cost
	// Fresh, unless nil, is what Totals grew by.
	Fresh Spends
	// Own is the main agent's usage in this turn alone.
	Own Tokens
}

// Ending is how a turn ended.
type Ending uint8

// The endings of a turn. The fold turns Claimed into Succeeded or StoppedEarly.
const (
	Claimed   Ending = iota // the agent reports success, which the turn's steps have to bear out
	Succeeded               // the model is known to have ended its turn by itself
	StoppedEarly
	StoppedByHook
	Errored
)

// Fail makes the report that of a turn that ended in an error.
func (r *Report) Fail(message string) { r.Stop(Errored, message) }

// Stop makes the report that of a turn that did not end by itself. Only a turn
// that stopped early keeps its answer, as that of any other is the reason.
func (r *Report) Stop(ending Ending, reason string) {
	r.Ending = ending
	r.Error = reason
	if ending != StoppedEarly {
		r.Answer = ""
	}
}

// A Remedy is what would help against an error.
type Remedy uint8

// The remedies. Only Wait needs no person.
const (
	UnknownRemedy Remedy = iota
	Wait                 // for a throttle, a plan's reset, a server or a connection
	LogIn                // or give a valid key
	Pay                  // for credit, or lift a cap on spending
	RaiseLimit           // on the agent's turns, budget or output
	Resume               // the session, which was interrupted
)

// A ResetTime is when a limit is lifted, in whichever way the agent says it.
type ResetTime struct {
	// At is a moment, or in the year 0 a time of day.
	At    time.Time
	After time.Duration
}

// From returns the moment, given that of the error. Either may be zero for unknown.
func (r ResetTime) From(now time.Time) time.Time {
	switch {
	case r.At.Year() > 1:
		return r.At
	case now.IsZero() || r.At.IsZero() && r.After == 0:
		return time.Time{}
	case r.At.IsZero():
		return now.Add(r.After)
	}
	year, month, day := now.In(r.At.Location()).Date()
	next := time.Date(year, month, day, r.At.Hour(), r.At.Minute(), 0, 0, r.At.Location())
	if next.Before(now.Truncate(time.Minute)) {
		return next.AddDate(0, 0, 1)
	}
	return next
}

// A Tally counts a run's subagents by how they ended.
type Tally struct{ Started, Completed, Failed int }

// A ToolCount counts the calls of one tool.
type ToolCount struct {
	Tool            string
	Calls, Failures int
}
