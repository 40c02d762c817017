// Package copilot holds all that is known of GitHub Copilot CLI: its stream, its
// saved sessions, its tools, and how to start it.
package copilot

import (
	"sync"

	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialects of the stream and of saved sessions.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "copilot",
		Title:          "Copilot CLI",
		Tools:          toolTable(),
		ToolNameLength: len("task_complete"),
		Launch:         launch(),
		Store:          store(),
	}
	const shows = events.ShowsDenials | events.ShowsSubagentUsage | events.ShowsSessionLast
	return []*events.Dialect{
		{
			Agent:      agent,
			Shows:      shows | events.ShowsServers | events.ShowsLifetimeUsage,
			Recognize:  recognizeStream,
			Decode:     decodeStream,
			NewSession: func() events.Session { return new(streamSession) },
		},
		{
			Agent:      agent,
			Attended:   true,
			Saved:      true,
			Shows:      shows | events.ShowsReplyUsage,
			Recognize:  recognizeSaved,
			Decode:     decodeSaved,
			NewSession: func() events.Session { return new(savedSession) },
		},
	}
})

// The marks that decoding leaves for a session.
const (
	markAutopilot = iota + 1 // a prompt whose turn has to end in a summary
	markSummary              // that summary
	markAsksTools            // the end of a reply that asks for calls
	markIfLast               // a result that holds unless the model goes on
	markAborted              // a result that holds whatever follows
	markTotals               // a result that has only the session's usage so far
)
