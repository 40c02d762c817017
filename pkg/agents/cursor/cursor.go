// Package cursor holds all that is known of Cursor's CLI: its stream, its tools,
// and how to start it. It is written from documents, as the CLI needs an account.
package cursor

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialect of the stream, which reads the one result of --output-format json too.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "cursor",
		Title:          "Cursor",
		Tools:          toolTable(),
		ToolNameLength: len("updateTodos"),
		Launch:         launch(),
	}
	return []*events.Dialect{{
		Agent:      agent,
		Shows:      events.ShowsDenials | events.ShowsSession,
		Recognize:  recognizeStream,
		Decode:     decodeStream,
		NewSession: func() events.Session { return new(streamSession) },
	}}
})

// The marks that decoding leaves for a session.
const (
	markUnwanted  = iota + 1 // a delta that is needed only to make up its block
	markCompleted            // a call as its result repeats it
)

// toolTable names each tool by its key, without "ToolCall".
func toolTable() map[string]events.Tool {
	return map[string]events.Tool{
		"shell":           tools.Shell("isBackground"),
		"writeShellStdin": tools.Of(events.ShellTool, "chars"),
		"read":            tools.Of(events.ReadTool, "path"),
		"write":           tools.Write("fileText", "path"),
		"edit":            changing(events.FileModified),
		"delete":          changing(events.FileDeleted),
		"grep":            tools.Of(events.GrepTool, "pattern"),
		"semSearch":       tools.Of(events.GrepTool, "query"),
		"glob":            tools.Of(events.GlobTool, "globPattern", "pattern"),
		"ls":              tools.Of(events.ListTool, "path"),
		"webFetch":        tools.Of(events.FetchTool, "url"),
		"fetch":           tools.Of(events.FetchTool, "url"),
		"webSearch":       tools.Of(events.WebSearchTool, "searchTerm", "query"),
		"task":            tools.Agent("subagentType", "description", "prompt"),
		"updateTodos":     {Kind: events.PlanTool, Describe: describeTodos},
	}
}
