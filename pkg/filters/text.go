package filters

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// Text picks what agents say. The zero value picks the main agent's text.
type Text struct{ Thinking, Subagents bool }

// Want returns the parts of events that it needs.
func (t Text) Want() events.Want {
	if t.Thinking {
		return events.WantText | events.WantDeltas | events.WantThinking
	}
	return events.WantText | events.WantDeltas
}

// Picks reports whether an update is about text that was asked for.
func (t Text) Picks(u *runs.Update) bool {
	return (u.Kind == runs.Spoke || u.Kind == runs.BlockEnded || u.Kind == runs.Abandoned) &&
		(t.Thinking || !u.Thinking) && (t.Subagents || u.Agent == u.Run.Main)
}
