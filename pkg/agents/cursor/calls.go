package cursor

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// decodeCall decodes the start or the end of a call. The end gives the call again,
// for a log that lacks its start.
func decodeCall(r *events.Record, out *events.Sink) {
	name, body := findTool(r.Get("tool_call"))
	isCompleted := r.Get("subtype").Is("completed")
	if name == "" || !isCompleted && !r.Get("subtype").Is("started") {
		out.Unknown(r.Value)
		return
	}
	input := body.Get("args")
	switch name {
	case "function":
		name = body.Get("name").Text()
		input = field.Either(out.Embedded(body.Get("arguments")), body.Get("arguments"))
	case "mcp":
		server := field.First(input, "providerIdentifier", "serverIdentifier")
		name = "mcp__" + server.Text() + "__" + field.First(input, "toolName", "name").Text()
		input = input.Get("args")
	}
	id := r.Get("call_id")
	call := out.Call(id, name, input)
	call.Reply = out.Word(r.Get("model_call_id"))
	if isCompleted {
		out.Last().Mark = markCompleted
		decodeOutcome(id, call.Kind, body.Get("result"), out)
	}
}

// findTool returns the one member that is named for a tool.
func findTool(call ndjson.Value) (name string, body ndjson.Value) {
	for key, member := range call.Members() {
		if tool, ok := bytes.CutSuffix(key, []byte("ToolCall")); ok || string(key) == "function" {
			return string(tool), member
		}
	}
	return "", body
}

// findResult returns the member that is named for how a call ended.
func findResult(result ndjson.Value) (name string, body ndjson.Value) {
	if success := result.Get("success"); success.Exists() {
		return "success", success
	}
	for key, member := range result.Members() {
		if member.Kind() == ndjson.Object || string(key) == "error" {
			name, body = string(key), member
			break
		}
	}
	return name, body
}

func decodeOutcome(id ndjson.Value, kind events.ToolKind, result ndjson.Value, out *events.Sink) {
	name, body := findResult(result)
	if result.Kind() == ndjson.String {
		name, body = "success", result
	}
	code := int(body.Get("exitCode").Int())
	failed := name != "success" || code != 0 || body.Get("isError").True()
	o := out.Outcome(id, outputOf(body), failed)
	o.ExitCode = code
	switch {
	case name == "":
		o.Status = events.CallUnfinished
	case name == "rejected", strings.HasSuffix(strings.ToLower(name), "denied"):
		o.Status = events.CallDenied
	case failed:
	case result.Get("isBackground").True(), body.Get("isBackground").True():
		o.Task = &events.Task{Status: events.TaskRunning, Background: true}
	case !out.Want.Has(events.WantOutcomes):
	case kind == events.EditTool:
		o.Changes = reportedChanges(body, out.Want)
	case body.Get("totalLines").Exists():
		o.Lines = field.Int(body.Get("totalLines"))
	}
}

// outputOf returns the text that tells most of how a call went.
func outputOf(body ndjson.Value) ndjson.Value {
	keys := []string{"interleavedOutput", "stderr", "stdout", "content", "reason", "error", "errorMessage", "message"}
	for _, key := range keys {
		if text := body.Get(key); len(text.Quoted()) > 0 || text.Kind() == ndjson.Array {
			return text
		}
	}
	return body
}

// changing returns a tool whose arguments tell only which file it changes.
func changing(action events.ChangeAction) events.Tool {
	describe := func(call *events.Call, _ ndjson.Value, want events.Want) {
		if want.Has(events.WantOutcomes) {
			call.Changes = []events.Change{{Path: call.Subject, Action: action}}
		}
	}
	return events.Tool{Kind: events.EditTool, Subject: []string{"path"}, Describe: describe}
}

func reportedChanges(success ndjson.Value, want events.Want) []events.Change {
	if deleted := success.Get("prevContent"); deleted.Exists() {
		return []events.Change{tools.Deleted("", deleted, want)}
	}
	diff := success.Get("diffString")
	change := tools.Diff(diff.Text(), want)
	change.Before = tools.Whole(success.Get("beforeFullFileContent"), want)
	change.After = tools.Whole(success.Get("afterFullFileContent"), want)
	if field.HasPrefix(diff, "--- /dev/null") {
		change.Action = events.FileAdded
	}
	if added, removed := success.Get("linesAdded"), success.Get("linesRemoved"); added.Exists() || removed.Exists() {
		change.Added = field.Int(added)
		change.Removed = field.Int(removed)
		change.Counted = true
	}
	return []events.Change{change}
}

// describeTodos reads a list whose statuses are spelt as in TODO_STATUS_IN_PROGRESS.
func describeTodos(call *events.Call, input ndjson.Value, want events.Want) {
	if !want.Has(events.WantOutcomes) {
		return
	}
	call.Plan = &events.Plan{Merge: input.Get("merge").True()}
	for item := range input.Get("todos").Elements() {
		status := strings.ToLower(strings.TrimPrefix(item.Get("status").Text(), "TODO_STATUS_"))
		todo := events.Todo{ID: item.Get("id").Text(), Text: item.Get("content").Text(), Status: status}
		call.Plan.Items = append(call.Plan.Items, todo)
	}
	call.Subject = tools.CurrentItem(call.Plan)
}
