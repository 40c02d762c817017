package events

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Call adds a tool call, read by the agent's table of tools, for the dialect to refine.
func (s *Sink) Call(id ndjson.Value, tool string, input ndjson.Value) *Call {
	call := keep(&s.calls, Call{})
	s.ReadCall(call, id, tool, input)
	s.Add(ToolCall).Call = call
	return call
}

// ReadCall is Call without the event.
func (s *Sink) ReadCall(call *Call, id ndjson.Value, name string, input ndjson.Value) {
	tool, known := s.Dialect.Tools[name]
	if !known {
		tool = guessTool(name, input)
	}
	*call = Call{ID: id.Text(), Tool: name, Kind: tool.Kind}
	for _, key := range tool.Subject {
		if subject := input.Get(key); subject.Exists() {
			call.Subject = subject.Text()
			break
		}
	}
	if s.Want.Has(WantInputs) {
		call.Input = bytes.Clone(input.Raw())
	}
	if tool.Describe != nil {
		tool.Describe(call, input, s.Want)
	}
	if call.Subject == "" && call.Kind != PlanTool {
		call.Subject = listArguments(input)
	}
}

// guessTool takes a new tool that has a command for a shell, so that it cannot
// slip past a policy on commands.
func guessTool(name string, input ndjson.Value) Tool {
	switch {
	case strings.HasPrefix(name, "mcp_"):
		return Tool{Kind: MCPTool}
	case input.Get("command").Kind() == ndjson.String:
		return Tool{Kind: ShellTool, Subject: []string{"command"}}
	default:
		return Tool{Kind: OtherTool}
	}
}

// listArguments gives the first few arguments as key=value. No value is cut,
// since half a secret could no longer be masked.
func listArguments(input ndjson.Value) string {
	const enough = 120
	list := make([]byte, 0, 2*enough)
	for key, value := range input.Members() {
		if len(list) >= enough {
			break
		}
		if len(list) > 0 {
			list = append(list, ' ')
		}
		list = append(append(list, key...), '=')
		switch value.Kind() {
		case ndjson.String:
			// The quotes show where a value of several words ends, to a reader and to masking.
			if bytes.ContainsRune(value.Raw(), ' ') {
				list = append(list, value.Raw()...)
			} else {
				list, _ = ndjson.Unquote(list, value.Quoted())
			}
		case ndjson.Object:
			list = append(list, "{…}"...)
		case ndjson.Array:
			list = append(list, "[…]"...)
		default:
			list = append(list, value.Raw()...)
		}
	}
	return string(list)
}

// shortOutput is the length in bytes up to which an output may be a summary.
const shortOutput = 80

// Outcome adds the result of a call, for the dialect to refine. The content is
// a string or a list of blocks.
func (s *Sink) Outcome(id, content ndjson.Value, failed bool) *Outcome {
	o := s.QuotedOutcome(id, content.Quoted(), failed)
	if content.Kind() == ndjson.Array && (failed || s.Want.Has(WantOutputs|WantOutcomes|WantSizes)) {
		s.setOutput(o, TextOf(content))
	}
	return o
}

// QuotedOutcome is Outcome for an output that is a part of a JSON string, escapes and all.
func (s *Sink) QuotedOutcome(id ndjson.Value, quoted []byte, failed bool) *Outcome {
	o := keep(&s.outcomes, Outcome{CallID: id.Text(), Status: CallOK})
	s.Add(ToolResult).Outcome = o
	if failed {
		o.Status = CallError
	}
	switch isShort := len(quoted) <= shortOutput; {
	case failed, s.Want.Has(WantOutputs), isShort && s.Want.Has(WantOutcomes|WantSizes):
		s.setOutput(o, ndjson.Text(quoted))
		return o
	case s.Want.Has(WantSizes):
		s.measured, _ = ndjson.Unquote(s.measured[:0], quoted)
		o.Bytes = len(s.measured)
	}
	if s.Want.Has(WantOutcomes | WantSizes) {
		o.Lines = ndjson.CountLines(quoted)
	}
	return o
}

// setOutput keeps no more of an output than [Outcome] promises.
func (s *Sink) setOutput(o *Outcome, text string) {
	o.SetOutput(text)
	if s.Want.Has(WantSizes) {
		o.Bytes = len(text)
	}
	if o.Status == CallOK && !s.Want.Has(WantOutputs) && (o.Lines > 1 || len(text) > shortOutput) {
		o.Output = ""
	}
}

// SetOutput sets Output, and Lines to match.
func (o *Outcome) SetOutput(text string) {
	o.Output = text
	o.Lines = 0
	if text != "" {
		o.Lines = strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
	}
}

// TextOf returns a string, or a list of blocks with each on a line of its own.
// A block without text, such as an image, is given by its type in brackets.
func TextOf(content ndjson.Value) string {
	if content.Kind() != ndjson.Array {
		return content.Text()
	}
	var texts []string
	for block := range content.Elements() {
		if text := block.Get("text"); text.Exists() {
			texts = append(texts, text.Text())
		} else {
			texts = append(texts, "["+block.Get("type").Text()+"]")
		}
	}
	return strings.Join(texts, "\n")
}
