package runs

import (
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// UpdateKind says how a run has changed.
type UpdateKind uint8

// The kinds of update. Each comment names the fields that belong to it.
const (
	// Observed comes once for each event, after the updates that it caused. Run
	// and Agent are nil for an event outside any run; Call is set where it has one.
	Observed        UpdateKind = iota
	RunStarted                 // before any other update of the run
	Spoke                      // Agent, Text, Thinking: text that no earlier update held
	BlockEnded                 // Agent, Thinking
	Abandoned                  // Agent: its latest text no longer counts
	CallEnded                  // Call
	CallDenied                 // Call, once; it may have ended as an error, or never been shown
	BackgroundEnded            // Call: the work that went on after its result has ended, or never will
	AgentEnded                 // Agent
	Spent                      // Spend: more usage is on the run's account
	TurnEnded                  // Event holds the main agent's report
	RunEnded                   // all that was open has been closed as unfinished

	// Repeated wraps, in Inner, each update of a run that was read before in
	// another form: a log after its saved session, or the reverse. It has no other
	// field, so that only what judges or adds up runs needs to know of it.
	Repeated
)

// An Update is one change to a run. Its run, agent and call may be kept, and go
// on changing until the run ends.
//
// Runs end in no fixed order. One whose result is missing ends only with the
// input, as its next event or a fuller copy may still come.
type Update struct {
	Kind UpdateKind
	// Event caused the update. It is nil when the input has merely stopped.
	Event    *events.Event
	Run      *Run
	Agent    *Agent
	Call     *Call
	Text     string
	Thinking bool
	Spend    events.Spend
	// Time is the event's, or else the run's latest. It is zero if there is none.
	Time  time.Time
	Inner *Update
}

// Clone returns a copy that stays valid after a lent update is reused.
func (u *Update) Clone() *Update {
	c := *u
	if u.Event != nil {
		c.Event = u.Event.Clone()
	}
	if u.Inner != nil {
		c.Inner = u.Inner.Clone()
	}
	return &c
}
