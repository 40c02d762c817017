// Package opencode holds all that is known of OpenCode, versions 1 and 2: its
// stream, its tools, and how to start it.
package opencode

import (
	"sync"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the dialect of opencode run --format json.
var Dialects = sync.OnceValue(func() []*events.Dialect {
	agent := &events.Agent{
		Name:           "opencode",
		Title:          "OpenCode",
		Tools:          toolTable(),
		ToolNameLength: len("todowrite"),
		Launch:         launch(),
	}
	return []*events.Dialect{{
		Agent:      agent,
		LateCalls:  true,
		Shows:      events.ShowsSession | events.ShowsMainDenials | events.ShowsReplyUsage | events.ShowsAllUsage,
		Recognize:  recognizeStream,
		Decode:     decodeStream,
		NewSession: func() events.Session { return new(streamSession) },
	}}
})

// The marks that a session goes by.
const (
	markGoesOn    = iota + 1 // a result after which the CLI is likely to take another step
	markOverflow             // the same, for a full context, so that the next step is a summary
	markNoReason             // the end of a step whose reply broke off
	markRejection            // the result of a call that needed approval, at which version 1 exits
)

// invalidTool takes the place of one that does not exist, or got bad arguments.
const invalidTool = "invalid"

func toolTable() map[string]events.Tool {
	keys := tools.EditKeys{Old: "oldString", New: "newString", All: "replaceAll", List: "edits"}
	edit := tools.Edit(keys, "filePath", "path")
	patch := tools.Patch("patchText")
	return map[string]events.Tool{
		"bash":        tools.Shell("background"),
		"shell":       tools.Shell("background"),
		"read":        tools.Of(events.ReadTool, "filePath", "path"),
		"write":       tools.Write("content", "filePath", "path"),
		"edit":        edit,
		"multiedit":   edit,
		"apply_patch": patch,
		"patch":       patch,
		"grep":        tools.Of(events.GrepTool, "pattern"),
		"glob":        tools.Of(events.GlobTool, "pattern"),
		"list":        tools.Of(events.ListTool, "path"),
		"webfetch":    tools.Of(events.FetchTool, "url"),
		"websearch":   tools.Of(events.WebSearchTool, "query"),
		"task":        tools.Agent("subagent_type", "description", "prompt"),
		"subagent":    tools.Agent("agent", "description", "prompt"),
		"todowrite":   tools.Plan(),
		"execute":     tools.Of(events.OtherTool, "code"),
		invalidTool:   tools.Of(events.OtherTool, "tool"),
	}
}
