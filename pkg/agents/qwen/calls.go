package qwen

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/genai"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func addCall(id, name, input ndjson.Value, out *events.Sink) *events.Call {
	// tool_call is only a wrapper around the real tool.
	if inner := input.Get("name"); name.Is("tool_call") && inner.Kind() == ndjson.String {
		name, input = inner, input.Get("arguments")
	}
	call := out.Call(id, out.Word(name), input)
	if input.Get("__redacted").Exists() {
		call.Subject = "(arguments redacted by the agent)"
	}
	return call
}

// addOutcome adds a call's result, which often says in a set phrase what is_error does not.
func addOutcome(id, output ndjson.Value, failed bool, out *events.Sink) {
	o := out.Outcome(id, output, failed)
	starts := func(prefix string) bool { return field.HasPrefix(output, prefix) }
	switch {
	case starts("Skipped: this turn's structured_output"):
		o.Status = events.CallSkipped
		o.Output = output.Text()
	case starts("Background agent launched"):
		o.Task = &events.Task{Status: events.TaskRunning, Background: true}
	case starts("Subagent execution failed"):
		o.Status = events.CallError
		o.Output = output.Text()
		o.Task = &events.Task{Status: events.TaskFailed}
	case starts("Command: ") && bytes.Contains(output.Quoted(), []byte(`\nExit Code: `)):
		readCommand(o, output.Text())
	case starts("Read lines "):
		o.Lines = linesRead(output.Text(), o.Lines)
	case starts("Successfully created and wrote to new file"), starts("Created new file"):
		o.Changes = []events.Change{{Action: events.FileAdded}}
	case starts("Successfully overwrote file"):
		o.Changes = []events.Change{{Action: events.FileModified}}
	case failed && isDenial(o.Output):
		o.Status = events.CallDenied
	default:
		o.ExitCode = genai.SilentExitCode(output)
	}
}

func isDenial(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(line, "[Operation Cancelled]") ||
		strings.HasPrefix(line, "This ") && strings.Contains(line, " was denied by permission rules") ||
		strings.Contains(line, " requires permission to use ") && strings.Contains(line, " declined")
}

// readCommand takes the output and the exit code from the form that is filled in for the model.
func readCommand(o *events.Outcome, form string) {
	const codeLead = "\nExit Code: "
	at := strings.LastIndex(form, codeLead)
	if at < 0 {
		return
	}
	_, output, _ := strings.Cut(form[:at], "\nOutput: ")
	output = strings.TrimSuffix(output, "\nError: (none)")
	o.SetOutput(strings.TrimPrefix(output, "(empty)"))
	o.ExitCode = field.LeadingNumber(form[at+len(codeLead):])
}

// linesRead reads "Read lines 1-814 of 1201", which stands in place of a long file.
func linesRead(summary string, otherwise int) int {
	first, last, _ := strings.Cut(strings.TrimPrefix(summary, "Read lines "), "-")
	if lines := field.LeadingNumber(last) - field.LeadingNumber(first) + 1; lines > 0 && otherwise <= 1 {
		return lines
	}
	return otherwise
}
