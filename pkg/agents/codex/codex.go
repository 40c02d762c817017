// Package codex holds all that is known of Codex: its stream, its tools, and how
// to start it.
package codex

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialect of codex exec --json.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "codex",
		Title:          "Codex",
		Tools:          toolTable(),
		ToolNameLength: len("command_execution"),
		Launch:         launch(),
	}
	return []*events.Dialect{{
		Agent:      agent,
		Shows:      events.ShowsLifetimeUsage,
		Recognize:  recognizeStream,
		Decode:     decodeStream,
		NewSession: func() events.Session { return new(streamSession) },
	}}
})

func toolTable() map[string]events.Tool {
	return map[string]events.Tool{
		"command_execution": {Kind: events.ShellTool, Subject: []string{"command"}, Describe: describeCommand},
		"file_change":       {Kind: events.EditTool, Describe: describeFileChange},
		"web_search":        tools.Of(events.WebSearchTool, "query"),
		"spawn_agent":       tools.Agent("agent_type", "prompt"),
	}
}
