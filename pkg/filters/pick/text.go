// Package pick chooses, among the updates of runs, the runs, the text and the calls
// that were asked for.
package pick

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// Text picks what agents say. The zero value picks the main agent's text.
type Text struct{ Thinking, Subagents bool }

// Want returns the parts of events that it needs.
func (t Text) Want() events.Want {
	if t.Thinking {
		return events.WantDeltas | events.WantThinking
	}
	return events.WantDeltas
}

// Picks reports whether an update is about text that was asked for.
func (t Text) Picks(u *runs.Update) bool {
	return (u.Kind == runs.Spoke || u.Kind == runs.BlockEnded || u.Kind == runs.Abandoned) &&
		(t.Thinking || !u.Thinking) && (t.Subagents || u.Agent == u.Run.Main)
}
