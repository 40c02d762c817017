package messages

import (
	"iter"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Assistant adds the text and thinking of the message in row, and yields each of
// its tool_use blocks in its place among them.
func Assistant(row ndjson.Value, reply string, out *events.Sink) iter.Seq[ndjson.Value] {
	return func(yield func(ndjson.Value) bool) {
		content := row.Get("message").Get("content")
		if content.Kind() == ndjson.String {
			out.Say(events.Text, reply, row.Get("uuid"), content)
		}
		for block := range content.Elements() {
			switch string(block.Get("type").Quoted()) {
			case "text":
				out.Say(events.Text, reply, row.Get("uuid"), block.Get("text"))
			case "thinking":
				out.Say(events.Thinking, reply, row.Get("uuid"), block.Get("thinking"))
			case "redacted_thinking":
			case "tool_use":
				if !yield(block) {
					return
				}
			default:
				out.Unknown(block)
			}
		}
	}
}

// User yields the parts of the message in row: each text as a string, and each
// tool_result as its block.
func User(row ndjson.Value) iter.Seq[ndjson.Value] {
	return func(yield func(ndjson.Value) bool) {
		content := row.Get("message").Get("content")
		if content.Kind() == ndjson.String {
			yield(content)
			return
		}
		for block := range content.Elements() {
			if text := block.Get("text"); text.Kind() == ndjson.String {
				block = text
			} else if !block.Get("type").Is("tool_result") {
				continue
			}
			if !yield(block) {
				return
			}
		}
	}
}

// Tokens reads a message's usage.
func Tokens(usage ndjson.Value, out *events.Sink) events.Tokens {
	counts := field.Counts{
		Input:      usage.Get("input_tokens"),
		CacheWrite: usage.Get("cache_creation_input_tokens"),
		CacheRead:  usage.Get("cache_read_input_tokens"),
		Output:     usage.Get("output_tokens"),
	}
	return counts.Tokens(out)
}
