// Package qwen holds all that is known of Qwen Code: its stream, its Dual Output,
// its saved sessions, its tools, and how to start it.
package qwen

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialects of the stream, of Dual Output and of saved sessions.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "qwen",
		Title:          "Qwen Code",
		Tools:          toolTable(),
		ToolNameLength: len("run_shell_command"),
		GrantFlag:      "--allowed-tools",
		Launch:         launch(),
		Store:          store(),
	}
	const shows = events.ShowsDenials | events.ShowsReplyUsage | events.ShowsSubagentUsage
	return []*events.Dialect{
		{
			Agent:      agent,
			Shows:      shows | events.ShowsLoad | events.ShowsSession | events.ShowsLifetimeUsage,
			Recognize:  recognizeStream,
			Decode:     decodeStream,
			NewSession: func() events.Session { return new(streamSession) },
		},
		{
			Agent:      agent,
			Attended:   true,
			Shows:      shows&^events.ShowsSubagentUsage | events.ShowsSession,
			Recognize:  recognizeDual,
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
	markAPIError  = iota + 1 // text that may end in an API error
	markTelemetry            // usage from the telemetry
	markMetadata             // usage that the telemetry repeats
)

func toolTable() map[string]events.Tool {
	keys := tools.EditKeys{Old: "old_string", New: "new_string", All: "replace_all"}
	edit := tools.Edit(keys, "file_path", "notebook_path")
	agent := tools.Agent("subagent_type", "description", "prompt")
	return map[string]events.Tool{
		"run_shell_command":   tools.Shell("is_background"),
		"monitor":             tools.Of(events.ShellTool, "command"),
		"read_file":           tools.Of(events.ReadTool, "file_path", "absolute_path"),
		"read_many_files":     tools.Of(events.ReadTool),
		"write_file":          tools.Write("content", "file_path"),
		"edit":                edit,
		"replace":             edit,
		"notebook_edit":       edit,
		"grep_search":         tools.Of(events.GrepTool, "pattern"),
		"search_file_content": tools.Of(events.GrepTool, "pattern"),
		"glob":                tools.Of(events.GlobTool, "pattern"),
		"list_directory":      tools.Of(events.ListTool, "path", "dir_path"),
		"web_fetch":           tools.Of(events.FetchTool, "url", "prompt"),
		"web_search":          tools.Of(events.WebSearchTool, "query"),
		"agent":               agent,
		"task":                agent,
		"todo_write":          tools.Plan(),
		"structured_output":   tools.Of(events.PayloadTool),
		"tool_search":         tools.Of(events.OtherTool, "query"),
		"skill":               tools.Of(events.OtherTool, "skill"),
	}
}
