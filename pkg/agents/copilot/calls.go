package copilot

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func toolTable() map[string]events.Tool {
	shell := tools.Of(events.ShellTool, "command")
	// What is typed into a running shell may be a command as well.
	typing := tools.Of(events.ShellTool, "input")
	edit := tools.Edit(tools.EditKeys{Old: "old_str", New: "new_str"}, "path")
	return map[string]events.Tool{
		"bash":             shell,
		"powershell":       shell,
		"write_bash":       typing,
		"write_powershell": typing,
		"view":             tools.Of(events.ReadTool, "path"),
		"create":           tools.Write("file_text", "path"),
		"edit":             edit,
		"str_replace":      edit,
		"insert":           edit,
		"apply_patch":      tools.Patch("input", "patch"),
		"grep":             tools.Of(events.GrepTool, "pattern"),
		"rg":               tools.Of(events.GrepTool, "pattern"),
		"glob":             tools.Of(events.GlobTool, "pattern"),
		"web_fetch":        tools.Of(events.FetchTool, "url"),
		"web_search":       tools.Of(events.WebSearchTool, "query"),
		"task":             tools.Agent("agent_type", "description", "name", "prompt"),
		"read_agent":       tools.Of(events.OtherTool, "agent_id"),
		"report_intent":    tools.Of(events.OtherTool, "intent"),
		"task_complete":    tools.Of(events.OtherTool, "summary"),
	}
}

func decodeCall(data ndjson.Value, out *events.Sink) {
	name, input := out.Word(data.Get("toolName")), data.Get("arguments")
	// Older versions have one tool for files, with the name of a newer one as its command.
	if name == "str_replace_editor" {
		name = out.Word(input.Get("command"))
	}
	call := out.Call(data.Get("toolCallId"), name, input)
	if data.Get("mcpServerName").Exists() && call.Kind != events.WebSearchTool {
		call.Kind = events.MCPTool
	}
}

func decodeOutcome(data ndjson.Value, out *events.Sink) {
	failure, result := data.Get("error"), data.Get("result")
	code := int(data.Get("shellExecution").Get("exitCode").Int())
	if !data.Get("shellExecution").Exists() {
		code = exitCodeIn(result.Get("content").Quoted())
	}
	output := field.Either(failure.Get("message"), result.Get("content"))
	o := out.Outcome(data.Get("toolCallId"), output, !data.Get("success").True() || code != 0)
	o.ExitCode = code
	if start := strings.LastIndexByte(o.Output, '<'); start >= 0 && isExitNote(o.Output[start:]) {
		o.SetOutput(o.Output[:start])
	} else if o.Output == "" && data.Get("shellExecution").Exists() {
		o.Lines = max(o.Lines-1, 0)
	}
	if kind := failure.Get("code"); kind.Is("denied") || kind.Is("rejected") {
		o.Status = events.CallDenied
	}
	if out.Want.Has(events.WantOutcomes) {
		o.Changes = reportedChanges(data.Get("fileEdits"), result.Get("detailedContent"), out.Want)
	}
}

// isExitNote reports whether text is the line that the CLI puts after a command's output.
func isExitNote(text string) bool {
	starts := strings.HasPrefix(text, "<shellId: ") || strings.HasPrefix(text, "<exited ")
	return starts && strings.Contains(text, " with exit code ") && strings.HasSuffix(text, ">")
}

// exitCodeIn returns the code that a command's output ends in, as older versions give it only there.
func exitCodeIn(output []byte) int {
	rest, isNote := bytes.CutSuffix(output, []byte(">"))
	before := bytes.TrimRight(rest, "0123456789")
	if !isNote || !bytes.HasSuffix(before, []byte("<exited with exit code ")) {
		return 0
	}
	return field.LeadingNumber(string(rest[len(before):]))
}

// reportedChanges returns what a result adds to its call's change, if that is to one file.
func reportedChanges(edits, diff ndjson.Value, want events.Want) []events.Change {
	var kinds []ndjson.Value
	for edit := range edits.Elements() {
		kinds = append(kinds, edit.Get("kind"))
	}
	switch {
	case len(kinds) != 1:
		return nil
	case kinds[0].Is("create"):
		return []events.Change{{Action: events.FileAdded}}
	case !kinds[0].Is("edit"):
		return nil
	}
	change := tools.Diff(diff.Text(), want)
	// The CLI shows what follows a file's last newline as an empty line, which the file does not have.
	if n := len(change.Hunks); n > 0 {
		last := &change.Hunks[n-1]
		if end := len(last.Lines) - 1; end >= 0 && last.Lines[end] == " " {
			last.Lines = last.Lines[:end]
		}
	}
	return []events.Change{change}
}
