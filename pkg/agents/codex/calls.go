package codex

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// decodeCall decodes the call in a snapshot of an item. Some items come only
// once, completed, so every snapshot gives one and the session keeps the first.
func decodeCall(kind string, item ndjson.Value, out *events.Sink) {
	id := item.Get("id")
	if kind == "mcp_tool_call" {
		addServerCall(id, item, out)
		return
	}
	if kind == "collab_tool_call" {
		kind = item.Get("tool").Text()
	}
	addItemCall(id, kind, item, out)
}

func addServerCall(id, request ndjson.Value, out *events.Sink) {
	out.Call(id, "mcp__"+request.Get("server").Text()+"__"+request.Get("tool").Text(), request.Get("arguments"))
}

// addItemCall adds the call in an item, which holds its output too. That is no part of the input.
func addItemCall(id ndjson.Value, tool string, item ndjson.Value, out *events.Sink) *events.Call {
	want := out.Want
	out.Want &^= events.WantInputs
	call := out.Call(id, tool, item)
	out.Want = want
	if want.Has(events.WantInputs) {
		call.Input = arguments(item)
	}
	return call
}

func arguments(item ndjson.Value) events.JSON {
	for _, key := range []string{"command", "changes", "query", "prompt"} {
		if value := item.Get(key); value.Exists() {
			return events.JSON(`{"` + key + `":` + string(value.Raw()) + `}`)
		}
	}
	return events.JSON("{}")
}

func describeCommand(call *events.Call, _ ndjson.Value, _ events.Want) {
	call.Subject = unwrapShell(call.Subject)
}

// unwrapShell returns the script in `bash -c SCRIPT` or `powershell -Command
// SCRIPT`, and any other command as it is.
func unwrapShell(command string) string {
	for _, flag := range []string{" -lc ", " -c ", " -Command "} {
		shell, quoted, found := strings.Cut(command, flag)
		if !found || !isShell(shell) {
			continue
		}
		if script, ok := unquote(quoted); ok {
			return script
		}
	}
	return command
}

func isShell(program string) bool {
	program = strings.TrimSuffix(program, " -NoProfile")
	path := strings.Trim(program, `"'`)
	if path == program && strings.Contains(path, " ") || strings.ContainsAny(path, `"'`) {
		return false
	}
	switch strings.TrimSuffix(path[strings.LastIndexAny(path, `/\`)+1:], ".exe") {
	case "sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell":
		return true
	default:
		return false
	}
}

// unquote returns the text of one shell word, made of quoted and plain parts.
func unquote(word string) (string, bool) {
	var text strings.Builder
	text.Grow(len(word))
	var quote byte
	for i := 0; i < len(word); i++ {
		switch c := word[i]; {
		case c == quote:
			quote = 0
		case quote == 0 && (c == '\'' || c == '"'):
			quote = c
		case quote == 0 && strings.IndexByte(" \t\n;&|<>()", c) >= 0:
			return "", false
		case c == '\\' && i+1 < len(word) && canEscape(word[i+1], quote):
			i++
			text.WriteByte(word[i])
		default:
			text.WriteByte(c)
		}
	}
	return text.String(), quote == 0
}

// canEscape reports whether a backslash escapes c within a quote, which is 0 for none.
func canEscape(c, quote byte) bool {
	return quote == 0 || quote == '"' && strings.IndexByte("\"\\$`", c) >= 0
}

func describeFileChange(call *events.Call, item ndjson.Value, want events.Want) {
	var paths []string
	for entry := range item.Get("changes").Elements() {
		change := events.Change{Path: entry.Get("path").Text(), Action: events.FileModified}
		switch kind := entry.Get("kind"); field.Either(kind.Get("type"), kind).Text() {
		case "add":
			change.Action = events.FileAdded
			call.Creates = true
		case "delete":
			change.Action = events.FileDeleted
		}
		paths = append(paths, change.Path)
		if want.Has(events.WantOutcomes) {
			call.Changes = append(call.Changes, change)
		}
	}
	call.Subject = strings.Join(paths, "\n")
}

func decodeOutcome(kind string, item ndjson.Value, out *events.Sink) {
	status, failure := item.Get("status"), item.Get("error").Get("message")
	output := field.Either(item.Get("aggregated_output"), field.Either(failure, item.Get("result").Get("content")))
	o := out.Outcome(item.Get("id"), output, status.Is("failed") || status.Is("declined"))
	o.ExitCode = int(item.Get("exit_code").Int())
	switch {
	case status.Is("declined"), field.HasPrefix(failure, "user cancelled"), field.HasPrefix(failure, "user rejected"):
		o.Status = events.CallDenied
	case kind == "command_execution" && o.Status == events.CallOK && item.Get("exit_code").Kind() == ndjson.Null:
		// The command was still running when the turn ended.
		o.Status = events.CallUnfinished
	}
	for thread, state := range item.Get("agents_states").Members() {
		task := &events.Task{
			ID:     string(thread),
			Status: field.TaskStatus(state.Get("status").Text()),
			Text:   state.Get("message").Text(),
		}
		if item.Get("tool").Is("spawn_agent") {
			// The stream need not mention the agent ever again.
			task.Status = events.TaskUnknown
			task.Background = true
			o.Task = task
		} else if task.Status != events.TaskRunning {
			out.Add(events.TaskEnd).Task = task
		}
	}
}
