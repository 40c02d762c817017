// Package pi holds all that is known of Pi: its stream, its tools, and how to start it.
package pi

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialect of pi --mode json.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "pi",
		Title:          "Pi",
		Tools:          toolTable(),
		ToolNameLength: len("codemode"),
		Launch:         launch(),
	}
	return []*events.Dialect{{
		Agent:      agent,
		Shows:      events.ShowsReplyUsage | events.ShowsAllUsage | events.ShowsSubagentUsage,
		Recognize:  recognizeStream,
		Decode:     decodeStream,
		NewSession: func() events.Session { return new(streamSession) },
	}}
})

// The marks that decoding leaves for a session.
const (
	markAttempt    = iota + 1 // the start of an attempt, which begins a turn unless one is open
	markTimed                 // the end of a reply, in a version that times every call that it runs
	markIfLast                // the result of a reply, which is the turn's if no other follows
	markAttemptEnd            // the end of an attempt, in a version that does not mark that of a turn
	markRetrying              // a compaction after which the request is repeated
)

const subagentTool = "subagent"

func toolTable() map[string]events.Tool {
	return map[string]events.Tool{
		"bash":       tools.Of(events.ShellTool, "command"),
		"powershell": tools.Of(events.ShellTool, "command"),
		"read":       tools.Of(events.ReadTool, "path", "file_path"),
		"write":      tools.Write("content", "path", "file_path"),
		"edit":       tools.Edit(tools.EditKeys{Old: "oldText", New: "newText", List: "edits"}, "path", "file_path"),
		"grep":       tools.Of(events.GrepTool, "pattern"),
		"find":       tools.Of(events.GlobTool, "pattern"),
		"ls":         tools.Of(events.ListTool, "path"),
		"codemode":   tools.Of(events.OtherTool, "code"),
		subagentTool: {Kind: events.AgentTool, Describe: describeSubagentCall},
	}
}
