package events

import (
	"encoding/binary"
	"math/bits"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// An Outcome is what came of a tool call.
type Outcome struct {
	CallID string
	Status CallStatus
	// MayBeDenial is true for an error that only the turn's report can tell
	// from a denial.
	MayBeDenial bool
	// Output is the tool's text. That of a call which did not fail is here only
	// if it is one short line, or was asked for.
	Output string
	// Lines is the length of the output, or of the file that was read.
	Lines int
	// ExitCode is that of a command; 0 if the agent gives none.
	ExitCode int
	// Change is what happened to a file, if the agent says.
	Change Change
	// TodoID names the item that the call added to the plan.
	TodoID string
	// Task is the subagent or command that the call started, if the agent says.
	Task *Task
}

// CallStatus is how a tool call ended.
type CallStatus string

// The statuses of a call.
const (
	CallOK         CallStatus = "ok"
	CallError      CallStatus = "error"
	CallDenied     CallStatus = "denied"
	CallSkipped    CallStatus = "skipped"
	CallUnfinished CallStatus = "unfinished"
)

// shortOutput is the length in bytes up to which an output may be a summary.
const shortOutput = 80

// toolResult adds the outcome of a call, for the dialect to refine. The content
// is a string or a list of blocks.
func (d *decoder) toolResult(id, content ndjson.Value, failed bool) *Outcome {
	o := keep(&d.outcomes, Outcome{CallID: id.Text(), Status: CallOK})
	e := d.add(ToolResult)
	e.Outcome = o
	d.identify(e, id.Quoted(), 0)
	if failed {
		o.Status = CallError
	}
	quoted := content.Quoted()
	switch {
	case failed || d.wants(WantOutputs) || d.wants(WantOutcomes) && len(quoted) <= shortOutput:
		o.Output = blocksText(content)
		o.Lines = countLines(o.Output)
		if !failed && !d.wants(WantOutputs) && (o.Lines > 1 || len(o.Output) > shortOutput) {
			o.Output = ""
		}
	case d.wants(WantOutcomes):
		o.Lines = countQuotedLines(quoted)
	}
	return o
}

func blocksText(content ndjson.Value) string {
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

func countLines(text string) int {
	if text == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(text, "\n"), "\n") + 1
}

// countQuotedLines is countLines for text that is not decoded. It tests eight
// places at a time, since tool output is most of a log.
func countQuotedLines(quoted []byte) int {
	const ones, lows, highs = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f, 0x8080808080808080
	zeros := func(word uint64) uint64 { return ^(word&lows + lows | word) & highs }
	lines := 0
	for i := 0; i < len(quoted); {
		if i+9 < len(quoted) {
			backslashes, next := binary.LittleEndian.Uint64(quoted[i:])^(ones*'\\'), binary.LittleEndian.Uint64(quoted[i+1:])
			// After an escaped backslash, an n is only an n.
			if zeros(backslashes|(next^ones*'\\')) == 0 {
				lines += bits.OnesCount64(zeros(backslashes | (next ^ ones*'n')))
				i += 8
				continue
			}
		}
		isEscape := quoted[i] == '\\' && i+1 < len(quoted)
		if i++; isEscape {
			i++
		}
		if i == len(quoted) || isEscape && quoted[i-1] == 'n' {
			lines++
		}
	}
	return lines
}

// leadingNumber returns the number that text starts with, or 0.
func leadingNumber(text string) int {
	n, _ := strconv.Atoi(text[:len(text)-len(strings.TrimLeft(text, "0123456789"))])
	return n
}

// exitedWith reads the line that Qwen and Gemini give for a silent command.
func exitedWith(content ndjson.Value) int {
	const lead = "Command exited with code: "
	if !hasPrefix(content, lead) {
		return 0
	}
	return leadingNumber(content.Text()[len(lead):])
}

func containsAny(text string, phrases ...string) bool {
	for _, phrase := range phrases {
		if strings.Contains(text, phrase) {
			return true
		}
	}
	return false
}
