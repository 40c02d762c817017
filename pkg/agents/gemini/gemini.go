// Package gemini holds all that is known of Gemini CLI: its stream, its saved
// sessions, its tools, and how to start it.
package gemini

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialects of the stream, which reads the one object of -o json
// too, and of saved sessions.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "gemini",
		Title:          "Gemini CLI",
		Tools:          toolTable(),
		ToolNameLength: len("run_shell_command"),
		Launch:         launch(),
		Store:          store(),
	}
	return []*events.Dialect{
		{
			Agent:      agent,
			Shows:      events.ShowsSubagentUsage,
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

// The marks that decoding leaves for a session.
const (
	markWarning   = iota + 1 // a failure that the CLI calls a warning, though it ends the run
	markHookStop             // the result of the call at which a hook ended the run
	markUnwanted             // a fragment that is needed only to make up its reply
	markDirectory            // names the working directory of a saved session
	markRewrite              // a saved session's history was rewritten, which ends a compaction
)

func toolTable() map[string]events.Tool {
	keys := tools.EditKeys{Old: "old_string", New: "new_string", All: "allow_multiple"}
	return map[string]events.Tool{
		"run_shell_command":   tools.Shell("is_background"),
		"read_file":           tools.Of(events.ReadTool, "file_path", "absolute_path"),
		"read_many_files":     tools.Of(events.ReadTool),
		"write_file":          tools.Write("content", "file_path"),
		"replace":             tools.Edit(keys, "file_path"),
		"grep_search":         tools.Of(events.GrepTool, "pattern"),
		"search_file_content": tools.Of(events.GrepTool, "pattern"),
		"glob":                tools.Of(events.GlobTool, "pattern"),
		"list_directory":      tools.Of(events.ListTool, "dir_path", "path"),
		"web_fetch":           tools.Of(events.FetchTool, "url", "prompt"),
		"google_web_search":   tools.Of(events.WebSearchTool, "query"),
		"invoke_agent":        tools.Agent("agent_name", "prompt"),
		"write_todos":         tools.Plan(),
	}
}
