package pi

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// decodeOutcome decodes the end of a call. In a subagent's message, row and result are the same.
func decodeOutcome(row, result ndjson.Value, out *events.Sink) {
	failed := row.Get("isError").True() || result.Get("isError").True()
	hasSubagents := decodeSubagents(row, result, true, out)
	// An extension may have asked a model, and does not always say what that used.
	usage := result.Get("usage")
	if !hasSubagents && (usage.Exists() || !failed && row.Get("toolName").Is(subagentTool)) {
		addSideUsage(usage, out)
	}
	o := out.Outcome(row.Get("toolCallId"), onlyText(result.Get("content")), failed)
	duration := row.Get("durationMs")
	o.Duration = field.Millis(duration)
	o.Timed = duration.Exists()
	if failed {
		classifyError(o, result)
	} else if patch := result.Get("details").Get("patch"); patch.Exists() && out.Want.Has(events.WantOutcomes) {
		o.Changes = []events.Change{tools.Diff(patch.Text(), out.Want)}
	}
}

// onlyText returns the string in a list of one text block, which can be measured
// without decoding it, and any other content as it is.
func onlyText(content ndjson.Value) ndjson.Value {
	var text ndjson.Value
	for block := range content.Elements() {
		if text.Exists() || !block.Get("text").Exists() {
			return content
		}
		text = block.Get("text")
	}
	return field.Either(text, content)
}

// classifyError tells denials from failures. An extension refuses a call in its own
// words, so all that shows is that the call did not run, for none of Pi's own reasons.
func classifyError(o *events.Outcome, result ndjson.Value) {
	const exited = "Command exited with code "
	starts := func(prefix string) bool { return strings.HasPrefix(o.Output, prefix) }
	lastLine := o.Output[strings.LastIndexByte(o.Output, '\n')+1:]
	switch {
	case strings.HasPrefix(lastLine, exited):
		o.ExitCode = field.LeadingNumber(lastLine[len(exited):])
		o.SetOutput(strings.TrimRight(strings.TrimSuffix(o.Output, lastLine), "\n"))
	case o.Timed:
		o.ExitCode = int(result.Get("structuredContent").Get("exit_code").Int())
	case starts("Tool execution was blocked"):
		o.Status = events.CallDenied
	case starts("Operation aborted"), starts("Skipped due to queued user message"),
		starts("Tool call ") && strings.Contains(o.Output, " was not executed"):
		o.Status = events.CallSkipped
	case starts("Tool ") && strings.Contains(o.Output, " not found"), starts("Validation failed for tool "):
	default:
		// The session settles this, as it knows whether the version times its calls.
		o.MayBeDenial = true
	}
}
