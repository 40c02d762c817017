package claude

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// decodeAssistant decodes the message in row, which is streamed or saved.
func decodeAssistant(row ndjson.Value, out *events.Sink) {
	message := row.Get("message")
	isSynthetic := message.Get("model").Is("<synthetic>")
	if decodeAPIError(row, isSynthetic, out) {
		return
	}
	// The rows of a reply follow one another, so its id is seldom allocated.
	reply := out.Word(message.Get("id"))
	first := len(out.Events())
	for block := range messages.Assistant(row, reply, out) {
		input := block.Get("input")
		call := out.Call(block.Get("id"), out.Word(block.Get("name")), input)
		call.Reply = reply
		if call.Kind == events.AgentTool && out.Dialect.Saved {
			// An inline sidechain is tied to its call by nothing else.
			call.Prompt = input.Get("prompt").Text()
		}
	}
	if added := out.Events()[first:]; isSynthetic && len(added) > 0 {
		added[0].Mark = markSynthetic
	}
	addUsage(message, reply, out)
}

// decodeAPIError decodes an error that is dressed as the assistant's text.
func decodeAPIError(row ndjson.Value, isSynthetic bool, out *events.Sink) bool {
	category := row.Get("error")
	if !isSynthetic && category.Kind() != ndjson.String {
		return false
	}
	text := events.TextOf(row.Get("message").Get("content"))
	isFlagged := category.Exists() || field.First(row, "isApiErrorMessage", "is_api_error_message").True()
	// Before there were flags, only the words gave it away.
	if !isFlagged && !strings.HasPrefix(text, "API Error") {
		return false
	}
	e := out.Failure(text)
	if category.Is("rate_limit") || category.Is("overloaded") || category.Is("server_error") {
		e.Mark = markPassingError
	}
	return true
}

func addUsage(message ndjson.Value, reply string, out *events.Sink) {
	counts := message.Get("usage")
	usage := events.Usage{Reply: reply}
	usage.Tokens = messages.Tokens(counts, out)
	if usage.Tokens == (events.Tokens{}) {
		return
	}
	usage.Model = out.Word(message.Get("model"))
	// Until a reply has a stop reason, its output count is a placeholder.
	usage.Provisional = !message.Get("stop_reason").Exists()
	if usage.Tokens.CacheWrite > 0 {
		usage.HourCacheWrite = field.Count(counts.Get("cache_creation").Get("ephemeral_1h_input_tokens"))
	}
	out.Usage(usage)

	// The totals of a reply leave out the advisor that it consulted.
	advisors := 0
	for step := range counts.Get("iterations").Elements() {
		if step.Get("type").Is("advisor_message") {
			advisors++
			spend := events.Spend{Model: out.Word(step.Get("model")), Tokens: messages.Tokens(step, out)}
			out.Usage(events.Usage{Reply: reply + " advisor " + strconv.Itoa(advisors), Spend: spend, Side: true})
		}
	}
}

// decodeUser decodes the message in row. details is the tool's structured output.
func decodeUser(row, details ndjson.Value, out *events.Sink) {
	for part := range messages.User(row) {
		if part.Kind() == ndjson.String {
			decodeUserText(row, part, out)
		} else {
			decodeToolResult(row, part, details, out)
		}
	}
}

func decodeUserText(row, text ndjson.Value, out *events.Sink) {
	starts := func(prefix string) bool { return field.HasPrefix(text, prefix) }
	switch {
	case starts("Output token limit hit."),
		starts("Your response above was cut off"),
		starts("Your response was cut off"):
		out.Add(events.Continuation)
	case messages.Notification(text, out):
	case starts("<local-command-stderr>") && !out.Dialect.Saved:
		out.Failure(messages.Tag(text.Text(), "local-command-stderr")).Mark = markLocalError
	case starts("<local-command-"), starts("[Request interrupted by user"):
		out.Ignore(row)
	case row.Get("isSynthetic").True(), row.Get("isMeta").True(), row.Get("isCompactSummary").True():
		out.Ignore(row)
	default:
		prompt := out.Prompt(row.Get("uuid"), text).Block
		// A slash command is saved in tags.
		if starts("<command-") {
			typed := messages.Tag(prompt.Text, "command-name") + " " + messages.Tag(prompt.Text, "command-args")
			prompt.Text = strings.TrimSpace(typed)
		}
	}
}
