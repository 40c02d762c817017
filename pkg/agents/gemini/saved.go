package gemini

import (
	"bytes"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/genai"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A saved session is a header and then a log of changes to its messages, or in
// older releases one document. Changes that remove or rewrite messages are not
// applied, as those were said and paid for all the same.

func recognizeSaved(r *events.Record) events.Claim {
	switch r.Type {
	case "":
		if isHeader(r.Value) {
			return claimHeader(r)
		}
		if field.First(r.Value, "$set", "$patch", "$rewindTo").Exists() {
			return events.Claim{Fit: events.Aside}
		}
	case "user", "gemini", "info", "warning", "error":
		hasEnvelope := r.Get("id").Exists() && r.Get("timestamp").Exists()
		if hasEnvelope && field.First(r.Value, "content", "toolCalls").Exists() {
			return events.Claim{Fit: events.Own}
		}
	}
	return events.Claim{}
}

func isHeader(v ndjson.Value) bool {
	return v.Get("projectHash").Exists() && v.Get("sessionId").Exists()
}

// claimHeader gives a subagent to the session that its folder is named for, or
// else to the one that was read last.
func claimHeader(r *events.Record) events.Claim {
	claim := events.Claim{Fit: events.Own, Place: events.Opening, Session: r.Get("sessionId")}
	if !r.Get("kind").Is("subagent") {
		return claim
	}
	folder := filepath.Base(filepath.Dir(r.Source))
	if !isSessionID(folder) {
		return events.Claim{Fit: events.Own}
	}
	claim.Session = ndjson.Parse([]byte(strconv.Quote(folder)))
	return claim
}

func decodeSaved(r *events.Record, out *events.Sink) {
	before := len(out.Events())
	switch changed := r.Get("$set"); {
	case r.Type != "":
		decodeMessage(r.Value, out)
	case isHeader(r.Value):
		decodeHeader(r.Value, out)
		decodeFields(r.Value, out)
	case changed.Exists():
		decodeFields(changed, out)
	case r.Get("$patch").Exists():
		out.Add(events.Other).Mark = markRewrite
		out.Ignore(r.Value)
	}
	if len(out.Events()) == before {
		out.Ignore(r.Value)
	}
}

func decodeHeader(header ndjson.Value, out *events.Sink) {
	out.Time = field.Time(header.Get("startTime"))
	e := out.Add(events.Init)
	e.Setup = new(events.Setup)
	for dir := range header.Get("directories").Elements() {
		e.Setup.Dir = dir.Text()
		break
	}
	if header.Get("kind").Is("subagent") {
		e.TaskID = header.Get("sessionId").Text()
	}
}

// decodeFields decodes those of the header, or new values for them.
func decodeFields(fields ndjson.Value, out *events.Sink) {
	for message := range fields.Get("messages").Elements() {
		decodeMessage(message, out)
	}
	if summary := fields.Get("summary"); summary.Exists() {
		out.Add(events.TaskEnd).Task = &events.Task{Status: events.TaskCompleted, Text: summary.Text()}
	}
}

func decodeMessage(message ndjson.Value, out *events.Sink) {
	out.Time = field.Time(message.Get("timestamp"))
	switch kind := message.Get("type"); {
	case kind.Is("user"):
		decodePrompt(message, out)
	case kind.Is("gemini"):
		decodeReply(message, out)
	case kind.Is("error"):
		out.Failure(events.TextOf(message.Get("content")))
	}
}

func decodePrompt(message ndjson.Value, out *events.Sink) {
	content := message.Get("content")
	for part := range content.Elements() {
		if part.Get("functionResponse").Exists() {
			return
		}
	}
	switch text := events.TextOf(content); {
	case strings.HasPrefix(text, "<session_context>"):
		out.Block(events.Other, events.Block{Text: directoryIn(text)}).Mark = markDirectory
	case strings.Contains(text, "<state_snapshot>") && strings.HasSuffix(strings.TrimSpace(text), "</state_snapshot>"):
		out.Add(events.Compaction).Notice = new(events.Notice)
		// The requests that wrote the summary are not saved.
		out.Usage(events.Usage{Reply: message.Get("id").Text(), Provisional: true, Side: true})
	default:
		e := out.Prompt(message.Get("id"), ndjson.Value{})
		if out.Want.Has(events.WantPrompts) {
			e.Block.Text = text
		}
	}
}

// directoryIn finds the working directory in what the CLI tells the model first.
func directoryIn(context string) string {
	for _, lead := range []string{"**Workspace Directories:**\n  - ", "working in the directory: "} {
		if _, rest, ok := strings.Cut(context, lead); ok {
			dir, _, _ := strings.Cut(rest, "\n")
			return dir
		}
	}
	return ""
}

// decodeReply decodes one version of a reply. Its parts all name it, so that the
// session can drop those that it has had.
func decodeReply(message ndjson.Value, out *events.Sink) {
	content, counts := message.Get("content"), message.Get("tokens")
	if content.Kind() == ndjson.Array && !counts.Exists() && !message.Get("model").Exists() {
		// A compaction has made it up, or copied it.
		return
	}
	reply := out.Word(message.Get("id"))
	if out.Want.Has(events.WantThinking) {
		addThoughts(message.Get("thoughts"), reply, out)
	}
	if text := spokenText(content); strings.TrimSpace(text) != "" {
		out.Block(events.Text, events.Block{Reply: reply, Text: text})
	}
	if counts.Exists() {
		used := genai.Tokens(counts.Get("input"), counts.Get("cached"), counts.Get("output"), counts.Get("total"), out)
		out.Usage(events.Usage{Reply: reply, Spend: events.Spend{Model: out.Word(message.Get("model")), Tokens: used}})
	}
	// A call's own time moves to its end when it has one.
	started := out.Time
	for call := range message.Get("toolCalls").Elements() {
		out.Time = started
		out.Call(call.Get("id"), out.Word(call.Get("name")), call.Get("args")).Reply = reply
		if status := call.Get("status"); status.Is("success") || status.Is("error") || status.Is("cancelled") {
			out.Time = field.Time(call.Get("timestamp"))
			decodeSavedOutcome(call, out)
		}
	}
}

func addThoughts(thoughts ndjson.Value, reply string, out *events.Sink) {
	var texts []string
	for thought := range thoughts.Elements() {
		text := thought.Get("description").Text()
		if subject := thought.Get("subject").Text(); subject != "" {
			text = "**" + subject + "** " + text
		}
		texts = append(texts, text)
	}
	if len(texts) > 0 {
		out.Block(events.Thinking, events.Block{Reply: reply, Text: strings.Join(texts, "\n\n")})
	}
}

func spokenText(content ndjson.Value) string {
	if content.Kind() != ndjson.Array {
		return content.Text()
	}
	var text strings.Builder
	for part := range content.Elements() {
		if !part.Get("thought").True() {
			text.WriteString(part.Get("text").Text())
		}
	}
	return text.String()
}

func decodeSavedOutcome(call ndjson.Value, out *events.Sink) {
	var response ndjson.Value
	for part := range call.Get("result").Elements() {
		response = field.Either(response, part.Get("functionResponse").Get("response"))
	}
	output, display := field.First(response, "error", "output"), call.Get("resultDisplay")
	var code int
	if call.Get("name").Is("run_shell_command") {
		code = exitCode(output.Quoted(), display.Quoted())
		if display.Kind() == ndjson.String && !response.Get("error").Exists() {
			// The model's copy has the CLI's notes around it.
			output = display
		}
	}
	o := out.Outcome(call.Get("id"), output, !call.Get("status").Is("success") || code != 0)
	o.ExitCode = code
	switch {
	case o.Status == events.CallOK && out.Want.Has(events.WantOutcomes):
		o.Changes = reportedChanges(display, out.Want)
	case o.Status == events.CallOK, code != 0:
	case isDenial(o.Output):
		o.Status = events.CallDenied
	case call.Get("status").Is("cancelled"):
		o.Status = events.CallSkipped
	}
	if agent := call.Get("agentId"); agent.Exists() {
		o.Task = endedAgent(agent.Text(), output.Text())
	}
}

// exitCode reads the line that follows the output of a command that failed. The
// display has the output alone, and so tells whether the command printed that line itself.
func exitCode(output, display []byte) int {
	lead := []byte(`\nExit Code: `)
	at := bytes.LastIndex(output, lead)
	if at < 0 || bytes.Count(output, lead[2:]) <= bytes.Count(display, lead[2:]) {
		return 0
	}
	return field.LeadingNumber(string(output[at+len(lead):]))
}

func isDenial(text string) bool {
	line, _, _ := strings.Cut(text, "\n")
	return strings.HasPrefix(line, "Tool execution ") && field.ContainsAny(line, "denied by policy", "blocked") ||
		strings.HasPrefix(line, "[Operation Cancelled]") && field.ContainsAny(line, "User denied", "User did not allow")
}

func reportedChanges(display ndjson.Value, want events.Want) []events.Change {
	diff := display.Get("fileDiff")
	if !diff.Exists() {
		return nil
	}
	change := tools.Diff(diff.Text(), want)
	change.After = tools.Whole(display.Get("newContent"), want)
	if isNew := display.Get("isNewFile"); isNew.True() {
		change.Action = events.FileAdded
	} else if isNew.Exists() || len(display.Get("originalContent").Quoted()) > 0 {
		change.Action = events.FileModified
		change.Before = tools.Whole(display.Get("originalContent"), want)
	}
	return []events.Change{change}
}

// endedAgent reads a subagent's result, which is a success even if it met a limit.
func endedAgent(id, output string) *events.Task {
	header, result, _ := strings.Cut(output, "\nResult:\n")
	task := &events.Task{ID: id, Status: events.TaskCompleted, Text: result}
	if _, reason, ok := strings.Cut(header, "Termination Reason: "); ok && reason != "GOAL" {
		task.Status = events.TaskFailed
		task.Text = strings.TrimSpace(reason + " " + result)
	}
	return task
}
