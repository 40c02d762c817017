// Package claude holds all that is known of Claude Code: its stream, its saved
// sessions, its tools, and how to start it.
package claude

import (
	"sync"

	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialects of the stream and of saved sessions.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "claude",
		Title:          "Claude Code",
		Tools:          toolTable(),
		ToolNameLength: len("TaskCreate"),
		GrantFlag:      "--allowedTools",
		Launch:         launch(),
		Store:          store(),
	}
	const shows = events.ShowsDenials | events.ShowsReplyUsage | events.ShowsSubagentUsage
	return []*events.Dialect{
		{
			Agent:      agent,
			Shows:      shows | events.ShowsLoad | events.ShowsSession,
			Recognize:  recognizeStream,
			Decode:     decodeStream,
			NewSession: func() events.Session { return new(streamSession) },
		},
		{
			Agent:      agent,
			Attended:   true,
			Saved:      true,
			Shows:      shows,
			Recognize:  recognizeSaved,
			Decode:     decodeSaved,
			NewSession: func() events.Session { return new(savedSession) },
		},
	}
})

// The marks that decoding leaves for a session.
const (
	markSynthetic    = iota + 1 // text that the CLI wrote itself
	markLocalError              // why a slash command failed
	markPassingError            // a failure of a kind that passes with time
	markBlockingHook            // a hook that has ended the turn
	markFinalUsage              // from message_delta, which names neither reply nor model
	markSidechainRow            // says where a row hangs that names neither its task nor its call
)
