package codex

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// addModelCall adds a call as the model wrote it.
func addModelCall(item, input ndjson.Value, out *events.Sink) {
	name := out.Word(item.Get("name"))
	if namespace := item.Get("namespace"); field.HasPrefix(namespace, "mcp__") {
		name = strings.TrimSuffix(namespace.Text(), "__") + "__" + name
	}
	call := out.Call(item.Get("call_id"), name, input)
	if call.Subject == "" {
		// A script is its own subject.
		call.Subject = input.Text()
	}
}

// describeWords gives a call the script of a command that is a list of words.
func describeWords(call *events.Call, input ndjson.Value, want events.Want) {
	var words []string
	for word := range input.Get("command").Elements() {
		words = append(words, word.Text())
	}
	n := len(words)
	switch {
	case n == 0:
	case n == 2 && words[0] == "apply_patch":
		call.Kind = events.EditTool
		tools.DescribePatch(call, words[1], want)
	case n > 2 && slices.Contains([]string{"-c", "-lc", "-Command"}, words[n-2]) && isShell(`"`+words[0]+`"`):
		call.Subject = words[n-1]
	default:
		for i, word := range words {
			if word == "" || strings.ContainsAny(word, " \t\n'\"\\$`;&|<>()*?#") {
				words[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
			}
		}
		call.Subject = strings.Join(words, " ")
	}
}

// describeTyping takes what is typed into a running process for a command, as the process may be a shell.
func describeTyping(call *events.Call, input ndjson.Value, _ events.Want) {
	if typed := strings.TrimSpace(input.Get("chars").Text()); typed != "" {
		call.Kind = events.ShellTool
		call.Subject = typed
	}
}

// decodeToolItem decodes the item for a call that has ended. The call comes with
// it, as one that a script made has no other row.
func decodeToolItem(kind string, id, item ndjson.Value, out *events.Sink) {
	status := item.Get("status")
	failed := status.Exists() && !status.Is("completed")
	var o *events.Outcome
	switch kind {
	case "CommandExecution", "exec_command_end":
		addItemCall(id, "exec_command", item, out)
		code := int(item.Get("exit_code").Int())
		o = out.Outcome(id, item.Get("aggregated_output"), failed || code != 0)
		o.ExitCode = code
	case "FileChange", "patch_apply_end":
		o = decodeFileChange(id, item, failed || string(item.Get("success").Raw()) == "false", out)
	case "CollabAgentToolCall":
		o = decodeCollaboration(id, item, failed, out)
	default:
		addServerCall(id, field.Either(item.Get("invocation"), item), out)
		result := field.Either(item.Get("result").Get("Ok"), item.Get("result"))
		failure := field.Either(item.Get("error").Get("message"), result.Get("Err"))
		failed = failed || failure.Exists() || result.Get("isError").True()
		o = out.Outcome(id, field.Either(failure, result.Get("content")), failed)
	}
	switch {
	case status.Is("in_progress"):
		o.Status = events.CallUnfinished
	case status.Is("declined"), o.Status == events.CallError && o.ExitCode == 0 && isRefusal([]byte(o.Output)):
		o.Status = events.CallDenied
	}
}

func decodeFileChange(id, item ndjson.Value, failed bool, out *events.Sink) *events.Outcome {
	call := addItemCall(id, "apply_patch", item, out)
	var paths []string
	var changes []events.Change
	for path, entry := range item.Get("changes").Members() {
		changes = append(changes, readChanges(string(path), entry, out.Want)...)
	}
	for _, change := range changes {
		paths = append(paths, change.Path)
		call.Creates = call.Creates || change.Action == events.FileAdded
	}
	call.Subject = strings.Join(paths, "\n")
	output := item.Get("stdout")
	if failed {
		output = item.Get("stderr")
	}
	o := out.Outcome(id, output, failed)
	if out.Want.Has(events.WantOutcomes) {
		o.Changes = changes
	}
	return o
}

func readChanges(path string, entry ndjson.Value, want events.Want) []events.Change {
	var change events.Change
	switch kind, moved := entry.Get("type"), entry.Get("move_path"); {
	case kind.Is("add"):
		change = tools.Written(path, entry.Get("content"), want)
		change.Action = events.FileAdded
	case kind.Is("delete"):
		change = tools.Deleted(path, entry.Get("content"), want)
	case moved.Exists():
		return tools.Moved(path, moved.Text())
	default:
		change = tools.Diff(entry.Get("unified_diff").Text(), want)
		change.Path = path
		change.Action = events.FileModified
	}
	return []events.Change{change}
}

func decodeCollaboration(id, item ndjson.Value, failed bool, out *events.Sink) *events.Outcome {
	addItemCall(id, item.Get("tool").Text(), item, out)
	for thread, state := range item.Get("agents_states").Members() {
		addAgentEnd(string(thread), state, out)
	}
	o := out.Outcome(id, ndjson.Value{}, failed)
	if item.Get("tool").Is("spawn_agent") {
		for thread := range item.Get("receiver_thread_ids").Elements() {
			o.Task = &events.Task{ID: thread.Text(), Status: events.TaskRunning, Background: true}
		}
	}
	return o
}

// decodeOutput decodes what the model was told of a call. It has no status, and
// is all that there is for a call without an item.
func decodeOutput(id, output ndjson.Value, out *events.Sink) {
	text := output.Quoted()
	header, body := cutHeader(text)
	if _, process, ok := strings.Cut(header, "Process running with session ID "); ok {
		o := out.QuotedOutcome(id, body, false)
		o.Status = events.CallUnfinished
		o.Task = &events.Task{ID: process[:strings.IndexByte(process, '\\')]}
		return
	}
	for _, lead := range []string{"Process exited with code ", "Exit code: "} {
		if _, rest, ok := strings.Cut(header, lead); ok {
			out.QuotedOutcome(id, body, !strings.HasPrefix(rest, "0")).ExitCode = field.LeadingNumber(rest)
			return
		}
	}
	switch {
	case bytes.HasPrefix(text, []byte("{")):
		decodeStructuredOutput(id, output, out)
	case isRefusal(text):
		out.Outcome(id, output, true).Status = events.CallDenied
	case startsWithAny(text, "aborted"):
		out.Outcome(id, output, true).Status = events.CallSkipped
	case startsWithAny(text, "Success. "):
		out.Outcome(id, output, false)
	default:
		out.Outcome(id, output, isFailure(output))
		out.Last().Mark = markPlainOutput
	}
}

// cutHeader splits a command's output, with its escapes, after the lines that the CLI puts first.
func cutHeader(text []byte) (header string, body []byte) {
	const last, longest = `\nOutput:`, 300
	end := bytes.Index(text[:min(len(text), longest)], []byte(last))
	if end < 0 || !startsWithAny(text, "Chunk ID: ", "Wall time: ", "Exit code: ") {
		return "", text
	}
	end += len(last)
	return string(text[:end]), bytes.TrimPrefix(text[end:], []byte(`\n`))
}

func decodeStructuredOutput(id, output ndjson.Value, out *events.Sink) {
	v := out.Embedded(output)
	if code := v.Get("metadata").Get("exit_code"); code.Exists() {
		out.Outcome(id, v.Get("output"), code.Int() != 0).ExitCode = int(code.Int())
		return
	}
	o := out.Outcome(id, output, false)
	if agent := v.Get("agent_id"); agent.Exists() {
		// A release without items need not mention the agent ever again.
		o.Task = &events.Task{ID: agent.Text(), Status: events.TaskUnknown, Background: true}
	}
}

func isRefusal(text []byte) bool {
	return startsWithAny(text, "approval request failed", "approval policy is ", "patch rejected",
		"exec command rejected", "rejected by user", "user cancelled", "user rejected")
}

func isFailure(output ndjson.Value) bool {
	text := output.Quoted()
	for part := range output.Elements() {
		text = part.Get("text").Quoted()
		break
	}
	return startsWithAny(text, "Script failed", "Script terminated", "failed to parse function arguments",
		"unsupported call", "unsupported custom tool call", "tool call error",
		"write_stdin failed", "collab spawn failed")
}

func startsWithAny(text []byte, prefixes ...string) bool {
	return slices.ContainsFunc(prefixes, func(prefix string) bool {
		return len(text) >= len(prefix) && string(text[:len(prefix)]) == prefix
	})
}

// failPlainOutput corrects the outcome of a command or a patch that has no exit
// code, and so never ran.
func failPlainOutput(e *events.Event) {
	e.Outcome.Status = events.CallError
	e.Outcome.SetOutput(cmp.Or(e.Outcome.Output, events.TextOf(payloadOf(e).Get("output"))))
}
