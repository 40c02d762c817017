package opencode

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// decodeCall decodes a call and its result, which come as one record when it has ended.
func decodeCall(part ndjson.Value, out *events.Sink) {
	id, state := field.First(part, "callID", "id"), part.Get("state")
	metadata := state.Get("metadata")
	// Version 2 has the tool's own metadata one level down.
	metadata = field.Either(metadata.Get("metadata"), metadata)
	printed, times := out.Time, state.Get("time")

	out.Time = field.UnixMillis(times.Get("start"))
	call := out.Call(id, out.Word(part.Get("tool")), state.Get("input"))
	if call.Kind == events.OtherTool {
		decodeScriptCalls(call.ID, metadata.Get("toolCalls"), out)
	}

	out.Time = cmp.Or(field.UnixMillis(times.Get("end")), printed)
	exit := metadata.Get("exit")
	// A command that was killed has an exit code of null.
	failed := !state.Get("status").Is("completed") || call.Tool == invalidTool || metadata.Get("error").True() ||
		exit.Int() != 0 || exit.Kind() == ndjson.Null || metadata.Get("timeout").True()
	refusal := state.Get("error")
	o := out.Outcome(id, field.Either(refusal, state.Get("output")), failed)
	o.ExitCode = int(exit.Int())
	if call.Kind == events.AgentTool {
		describeSubagent(o, state, metadata)
	}
	switch {
	case refusal.Exists():
		classifyError(out.Last())
	case call.Kind == events.ReadTool && o.Lines > 0:
		unwrapFile(o, state.Get("output"), metadata.Get("display"))
	case len(call.Changes) == 1:
		o.Changes = []events.Change{reportedChange(call.Changes[0], state, metadata, out.Want)}
	}
}

// decodeScriptCalls decodes the calls that a script made, which have no ids, times or outputs.
func decodeScriptCalls(script string, calls ndjson.Value, out *events.Sink) {
	out.Time = time.Time{}
	number := 0
	for entry := range calls.Elements() {
		number++
		// Version 1 joins the names of server and tool by an underscore.
		name := entry.Get("tool").Text()
		call := out.Call(ndjson.Value{}, strings.ReplaceAll(name, ".", "_"), entry.Get("input"))
		call.ID = script + "/" + strconv.Itoa(number)
		if strings.Contains(name, ".") {
			call.Kind = events.MCPTool
		}
		out.Outcome(ndjson.Value{}, entry.Get("error"), !entry.Get("status").Is("completed")).CallID = call.ID
	}
}

// classifyError tells denials from failures, by wordings that open the text.
func classifyError(e *events.Event) {
	o := e.Outcome
	starts := func(prefix string) bool { return strings.HasPrefix(o.Output, prefix) }
	tool, deniedByRule := strings.CutPrefix(o.Output, "Permission denied: ")
	switch {
	case starts("The user rejected permission"):
		o.Status = events.CallDenied
		if o.Task == nil {
			e.Mark = markRejection
		}
	case starts("The user has specified a rule which prevents"),
		starts("This non-interactive run cannot ask the user"),
		// The file system says the same of a path.
		deniedByRule && !strings.ContainsAny(tool, `/\`):
		o.Status = events.CallDenied
	}
}

// describeSubagent gives an outcome the subagent of its call, if that was started.
func describeSubagent(o *events.Outcome, state, metadata ndjson.Value) {
	task := &events.Task{ID: field.First(metadata, "sessionId", "sessionID").Text(), Status: events.TaskFailed}
	if o.Status != events.CallOK {
		rest, started := strings.CutPrefix(o.Output, "Subagent failed (")
		if _, cause, found := strings.Cut(rest, "): "); started && found {
			o.Output = cause
		}
		if started || task.ID != "" {
			o.Task = task
		}
		return
	}
	output := state.Get("output").Text()
	head, _, _ := strings.Cut(output, "\n")
	if _, result, isWrapped := strings.Cut(output, "<task_result>"); isWrapped {
		output, _, _ = strings.Cut(result, "</task_result>")
	}
	task.Text = strings.TrimSpace(output)
	switch {
	case strings.Contains(head, ` state="running"`), metadata.Get("status").Is("running"):
		// The stream never tells of its end.
		task.Status = events.TaskUnknown
		task.Background = true
	case !strings.Contains(head, ` state="error"`):
		task.Status = events.TaskCompleted
	}
	o.Task = task
}

// unwrapFile leaves out the lines that the CLI puts around a file's numbered ones.
func unwrapFile(o *events.Outcome, output, display ndjson.Value) {
	switch {
	case field.HasPrefix(output, "Read file "):
		_, o.Output, _ = strings.Cut(o.Output, "\n")
		o.Lines--
	case display.Get("lineEnd").Exists():
		_, content, _ := strings.Cut(o.Output, "<content>\n")
		o.Output, _, _ = strings.Cut(content, "\n\n")
		o.Lines = max(field.Int(display.Get("lineEnd"))-field.Int(display.Get("lineStart"))+1, 0)
	}
}

// reportedChange returns what a result adds to the change that its call asked for.
func reportedChange(planned events.Change, state, metadata ndjson.Value, want events.Want) events.Change {
	if planned.Action == events.FileWritten {
		existed := metadata.Get("exists")
		if existed.Exists() && !existed.True() || field.HasPrefix(state.Get("output"), "Created file") {
			return events.Change{Action: events.FileAdded}
		}
	}
	if planned.Action != events.FileModified {
		return events.Change{}
	}
	if diff := metadata.Get("diff"); diff.Exists() {
		change := tools.Diff(diff.Text(), want)
		if !keepsIndentation(change.Hunks) {
			change.Hunks = planned.Hunks
		}
		return change
	}
	for file := range metadata.Get("files").Elements() {
		return tools.Diff(file.Get("patch").Text(), want)
	}
	return events.Change{}
}

// keepsIndentation reports whether a diff of version 1 is sure to fit its file. That
// version strips the indentation that all of its lines share, and a file starts with none.
func keepsIndentation(hunks []events.Hunk) bool {
	return slices.ContainsFunc(hunks, func(hunk events.Hunk) bool { return hunk.OldStart == 1 })
}
