// Package amp holds all that is known of Amp: its stream, its tools, and how to
// start it. It is written from documents, as the CLI needs an account.
package amp

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Dialects returns the dialect of amp --execute --stream-json.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "amp",
		Title:          "Amp",
		Tools:          toolTable(),
		ToolNameLength: len("shell_command"),
		Launch:         launch(),
	}
	return []*events.Dialect{{
		Agent:      agent,
		Shows:      events.ShowsServers | events.ShowsSession | events.ShowsReplyUsage | events.ShowsAllUsage,
		Recognize:  recognizeStream,
		Decode:     decodeStream,
		NewSession: func() events.Session { return new(streamSession) },
	}}
})

// The marks that decoding leaves for a session.
const (
	markStop        = iota + 1 // gives the reason why a reply ended
	markSystemError            // an error that ends the run, with or without a result after it
)

// toolTable has the tools of every mode, and those of older releases.
func toolTable() map[string]events.Tool {
	shell := tools.Of(events.ShellTool, "command", "cmd")
	return map[string]events.Tool{
		"shell_command": shell,
		"Bash":          shell,
		"Read":          tools.Of(events.ReadTool, "path"),
		"read_file":     tools.Of(events.ReadTool, "path"),
		"look_at":       tools.Of(events.ReadTool, "path"),
		"create_file":   tools.Write("content", "path"),
		"edit_file":     tools.Edit(tools.EditKeys{Old: "old_str", New: "new_str", All: "replace_all"}, "path"),
		"apply_patch":   tools.Patch("patchText"),
		"undo_edit":     tools.Edit(tools.EditKeys{}, "path"),
		"format_file":   tools.Edit(tools.EditKeys{}, "path"),
		"Grep":          tools.Of(events.GrepTool, "pattern"),
		"glob":          tools.Of(events.GlobTool, "filePattern", "pattern"),
		"read_web_page": tools.Of(events.FetchTool, "url"),
		"web_search":    tools.Of(events.WebSearchTool, "objective", "query"),
		"todo_write":    tools.Plan(),
		"skill":         tools.Of(events.OtherTool, "name"),
		"Task":          tools.Agent("subagent_type", "description", "prompt"),
		"finder":        specialist("query"),
		"librarian":     specialist("query"),
		"oracle":        specialist("task"),
	}
}

// specialist returns a tool that is a subagent, with a model and tools of its own.
func specialist(subject string) events.Tool {
	describe := func(call *events.Call, _ ndjson.Value, _ events.Want) { call.AgentType = call.Tool }
	return events.Tool{Kind: events.AgentTool, Subject: []string{subject}, Describe: describe}
}
