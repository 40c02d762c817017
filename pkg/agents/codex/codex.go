// Package codex holds all that is known of Codex: its stream, its saved sessions,
// its tools, and how to start it.
package codex

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialects of codex exec --json and of saved sessions.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "codex",
		Title:          "Codex",
		Tools:          toolTable(),
		ToolNameLength: len("command_execution"),
		Launch:         launch(),
		Store:          store(),
	}
	return []*events.Dialect{
		{
			Agent:      agent,
			Shows:      events.ShowsLifetimeUsage,
			Recognize:  recognizeStream,
			Decode:     decodeStream,
			NewSession: func() events.Session { return new(streamSession) },
		},
		{
			Agent:      agent,
			Attended:   true,
			Saved:      true,
			Distinct:   true,
			Shows:      events.ShowsReplyUsage | events.ShowsSubagentUsage,
			Recognize:  recognizeSaved,
			Decode:     decodeSaved,
			NewSession: func() events.Session { return new(savedSession) },
		},
	}
})

// The marks that decoding leaves for a saved session.
const (
	markModel       = iota + 1 // names the model of the requests that follow
	markItem                   // from an item, which may repeat a row of another kind
	markTokenCount             // usage that may repeat the one before, or a record of the request
	markPlainOutput            // an output that gives no exit code
	markThreadEnd              // the end of a turn, which is that of a subagent too
)

func toolTable() map[string]events.Tool {
	return map[string]events.Tool{
		"command_execution": {Kind: events.ShellTool, Subject: []string{"command"}, Describe: describeCommand},
		"file_change":       {Kind: events.EditTool, Describe: describeFileChange},
		"web_search":        tools.Of(events.WebSearchTool, "query"),
		"spawn_agent":       tools.Agent("agent_type", "prompt", "message"),

		// Saved sessions have the names that the model uses.
		"exec_command":  {Kind: events.ShellTool, Subject: []string{"cmd"}, Describe: describeWords},
		"shell_command": {Kind: events.ShellTool, Subject: []string{"command"}, Describe: describeWords},
		"shell":         {Kind: events.ShellTool, Subject: []string{"command"}, Describe: describeWords},
		"write_stdin":   {Kind: events.OtherTool, Describe: describeTyping},
		"apply_patch":   tools.Patch("input", "patch"),
		"update_plan":   tools.Plan(),
		"view_image":    tools.Of(events.ReadTool, "path"),
		"read_file":     tools.Of(events.ReadTool, "file_path"),
		"list_dir":      tools.Of(events.ListTool, "dir_path"),
		"grep_files":    tools.Of(events.GrepTool, "pattern"),
	}
}
