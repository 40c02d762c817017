package events

import (
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// refineClaudeOutcome adds what Claude says around a tool's output: in the
// record v, and in details, the tool's structured output.
func (d *decoder) refineClaudeOutcome(o *Outcome, v, output, details ndjson.Value) {
	if o.Status == CallError {
		refineClaudeError(o, v)
		return
	}
	if id := details.Get("agentId"); id.Exists() || hasPrefix(output, "Async agent launched") {
		calls := details.Get("totalToolUseCount")
		o.Task = &Task{
			ID: id.Text(), Status: taskStatus(details.Get("status").Text()), Text: blocksText(details.Get("content")),
			Calls: int(count(calls)), CallsKnown: calls.Exists(), Duration: millis(details.Get("totalDurationMs")),
		}
		o.Task.Background = o.Task.Status == TaskRunning
	}
	if !d.wants(WantOutcomes) {
		return
	}
	if id := details.Get("backgroundTaskId"); id.Exists() {
		o.Task = &Task{ID: id.Text(), Status: TaskRunning, Background: true}
	}
	if lines := details.Get("file").Get("numLines"); lines.Exists() {
		o.Lines = int(count(lines))
	}
	o.Change = d.patchedChange(details.Get("structuredPatch"))
	o.TodoID = details.Get("task").Get("id").Text()
}

// refineClaudeError tells denials from failures, which is_error covers alike.
func refineClaudeError(o *Outcome, v ndjson.Value) {
	text, wrapped := strings.CutPrefix(o.Output, "<tool_use_error>")
	if wrapped {
		o.Output = strings.TrimSuffix(text, "</tool_use_error>")
	}
	if code, ok := strings.CutPrefix(o.Output, "Exit code "); ok {
		o.ExitCode = leadingNumber(code)
		_, o.Output, _ = strings.Cut(code, "\n")
		return
	}
	about := v.Get("permissionDecision")
	for meta := range v.Get("tool_result_meta").Elements() {
		if meta.Get("id").Is(o.CallID) {
			about = meta.Get("permission_decision")
		}
	}
	switch decision := about.Get("decision"); {
	case decision.Is("reject") || !decision.Is("accept") && isClaudeDenial(o.Output):
		o.Status = CallDenied
	case strings.HasPrefix(o.Output, "Cancelled: parallel tool call") || strings.HasPrefix(o.Output, "Sibling tool call errored"):
		o.Status = CallSkipped
	default:
		// A hook's refusal can be any text.
		o.MayBeDenial = !wrapped && !decision.Exists()
	}
}

// isClaudeDenial knows the wordings of the versions that give no decision. They
// must open the text, as a tool's own output may quote them.
func isClaudeDenial(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	starts := func(prefix string) bool { return strings.HasPrefix(line, prefix) }
	return starts("Claude requested permissions to ") ||
		starts("This command requires approval") ||
		starts("This Bash command contains multiple operations") ||
		starts("The user doesn't want to proceed with this tool use") ||
		starts("Permission to use ") && strings.Contains(text, " has been denied") ||
		starts("Permission to ") && strings.HasSuffix(line, " has been denied.") ||
		starts("PreToolUse:") && strings.Contains(line, " hook error: ") ||
		starts("Error: No such tool available: ") && strings.Contains(line, " is disabled for this session") ||
		starts("File is ") && strings.Contains(line, "denied by your permission settings") ||
		strings.Contains(line, " was blocked. For security, Claude Code ")
}
