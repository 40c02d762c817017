package claude

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// decodeToolResult decodes a tool_result block, with what its row says around
// it. details is the tool's structured output.
func decodeToolResult(row, block, details ndjson.Value, out *events.Sink) {
	output, failed := block.Get("content"), block.Get("is_error").True()
	var linesRead ndjson.Value
	if out.Want.Has(events.WantOutcomes) && !failed {
		linesRead = details.Get("file").Get("numLines")
	}
	// Files that were read are most of all output, and need not be counted again.
	if linesRead.Exists() && !out.Want.Has(events.WantOutputs|events.WantSizes) {
		output = ndjson.Value{}
	}
	o := out.Outcome(block.Get("tool_use_id"), output, failed)
	if failed {
		classifyError(o, row, out.Dialect.Saved)
		return
	}
	o.Task = startedTask(output, details)
	if out.Want.Has(events.WantOutcomes) {
		if linesRead.Exists() {
			o.Lines = field.Int(linesRead)
		}
		o.Changes = reportedChanges(details, out.Want)
		o.TodoID = details.Get("task").Get("id").Text()
	}
	if ended := polledTask(details); ended != nil {
		out.Add(events.TaskEnd).Task = ended
	}
}

// startedTask returns the subagent or background command that a result tells of, or nil.
func startedTask(output, details ndjson.Value) *events.Task {
	if id := details.Get("backgroundTaskId"); id.Exists() {
		return &events.Task{ID: id.Text(), Status: events.TaskRunning, Background: true}
	}
	id := details.Get("agentId")
	if details.Get("status").Is("async_launched") {
		id = field.Either(id, details.Get("taskId"))
	}
	isReceipt := field.HasPrefix(output, "Async agent launched") || field.HasPrefix(output, "Workflow launched")
	if !id.Exists() && !isReceipt {
		return nil
	}
	calls := details.Get("totalToolUseCount")
	status := field.TaskStatus(details.Get("status").Text())
	return &events.Task{
		ID:         id.Text(),
		Status:     status,
		Background: status == events.TaskRunning,
		Text:       events.TextOf(details.Get("content")),
		Calls:      field.Int(calls),
		CallsKnown: calls.Exists(),
		Duration:   field.Millis(details.Get("totalDurationMs")),
	}
}

// polledTask returns the background task that a poll has found ended, or that was
// stopped, or nil. Older versions tell of its end in no other way.
func polledTask(details ndjson.Value) *events.Task {
	if task := details.Get("task"); task.Exists() {
		details = task
	}
	id := field.First(details, "task_id", "shellId", "shell_id")
	if !id.Exists() {
		return nil
	}
	status := field.TaskStatus(details.Get("status").Text())
	if field.HasPrefix(details.Get("message"), "Successfully ") {
		status = events.TaskStopped
	}
	if status == events.TaskRunning {
		return nil
	}
	return &events.Task{ID: id.Text(), Status: status}
}

func reportedChanges(details ndjson.Value, want events.Want) []events.Change {
	patch := details.Get("structuredPatch")
	if !patch.Exists() {
		return nil
	}
	change := events.Change{Action: events.FileModified}
	if details.Get("type").Is("create") || details.Get("oldString").Is("") {
		change.Action = events.FileAdded
	}
	change.Before = tools.Whole(details.Get("originalFile"), want)
	for entry := range patch.Elements() {
		change.Counted = true
		hunk := events.Hunk{OldStart: field.Int(entry.Get("oldStart")), NewStart: field.Int(entry.Get("newStart"))}
		for line := range entry.Get("lines").Elements() {
			if field.HasPrefix(line, "+") {
				change.Added++
			} else if field.HasPrefix(line, "-") {
				change.Removed++
			}
			if want.Has(events.WantOutputs) {
				hunk.Lines = append(hunk.Lines, line.Text())
			}
		}
		if want.Has(events.WantOutputs) {
			change.Hunks = append(change.Hunks, hunk)
		}
	}
	return []events.Change{change}
}

// userRefusal is the result of a call that a person refused, or interrupted.
const userRefusal = "The user doesn't want to proceed with this tool use"

// classifyError tells denials from failures, which is_error covers alike.
func classifyError(o *events.Outcome, row ndjson.Value, saved bool) {
	text, isWrapped := strings.CutPrefix(o.Output, "<tool_use_error>")
	if isWrapped {
		o.Output = strings.TrimSuffix(text, "</tool_use_error>")
	}
	if code, ok := strings.CutPrefix(o.Output, "Exit code "); ok {
		o.ExitCode = field.LeadingNumber(code)
		_, o.Output, _ = strings.Cut(code, "\n")
		return
	}
	about := row.Get("permissionDecision")
	for meta := range row.Get("tool_result_meta").Elements() {
		if meta.Get("id").Is(o.CallID) {
			about = meta.Get("permission_decision")
		}
	}
	starts := func(prefix string) bool { return strings.HasPrefix(o.Output, prefix) }
	switch decision := about.Get("decision"); {
	case decision.Is("reject"):
		o.Status = events.CallDenied
	case decision.Is("accept") && !starts("Cancelled: parallel tool call"):
	case isDenial(o.Output), saved && starts(userRefusal):
		o.Status = events.CallDenied
	case starts("Cancelled: parallel tool call"), starts("Sibling tool call errored"):
		o.Status = events.CallSkipped
	default:
		// A hook's refusal can be any text.
		o.MayBeDenial = !isWrapped
	}
}

// isDenial knows the wordings of the versions that give no decision. They must
// open the text, as a tool's own output may quote them.
func isDenial(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	return starts("Claude requested permissions to ") ||
		starts("This command requires approval") ||
		starts("This Bash command contains multiple operations") ||
		starts("Permission to use ") && strings.Contains(text, " has been denied") ||
		starts("Permission to ") && strings.HasSuffix(line, " has been denied.") ||
		starts("PreToolUse:") && strings.Contains(line, " hook error: ") ||
		starts("Error: No such tool available: ") && strings.Contains(line, " is disabled for this session") ||
		starts("File is ") && strings.Contains(line, "denied by your permission settings") ||
		strings.Contains(line, " was blocked. For security, Claude Code ")
}
