package cursor

import (
	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	if r.Type == "stream_event" {
		return events.Claim{}
	}
	claim := messages.Claim(r)
	if claim.Fit != events.NoFit && isOwn(r) {
		claim.Fit = events.Own
	}
	return claim
}

// isOwn goes by what others who use this envelope have, as well as by what they lack.
func isOwn(r *events.Record) bool {
	switch r.Type {
	case "tool_call":
		return r.Get("tool_call").Kind() == ndjson.Object
	case "thinking", "assistant":
		return field.First(r.Value, "timestamp_ms", "model_call_id").Exists() && !r.Get("message").Get("id").Exists()
	case "system":
		return r.Get("apiKeySource").Exists() && !field.First(r.Value, "tools", "mcp_servers", "uuid").Exists()
	case "result":
		hasSign := r.Get("request_id").Exists() || r.Get("usage").Get("inputTokens").Exists()
		return hasSign && !r.Get("num_turns").Exists()
	default:
		return false
	}
}

func decodeStream(r *events.Record, out *events.Sink) {
	out.Time = field.UnixMillis(r.Get("timestamp_ms"))
	switch r.Type {
	case "assistant":
		decodeAssistant(r, out)
	case "thinking":
		decodeThinking(r, out)
	case "tool_call":
		decodeCall(r, out)
	case "user":
		e := out.Prompt(ndjson.Value{}, ndjson.Value{})
		if out.Want.Has(events.WantPrompts) {
			e.Block.Text = events.TextOf(r.Get("message").Get("content"))
		}
	case "system":
		if r.Get("subtype").Is("init") {
			messages.Init(r, out)
		} else {
			out.Unknown(r.Value)
		}
	case "result":
		decodeResult(r, out)
	default:
		messages.Other(r, out)
	}
}

func decodeAssistant(r *events.Record, out *events.Sink) {
	reply := out.Word(r.Get("model_call_id"))
	if reply != "" || !r.Get("timestamp_ms").Exists() {
		for block := range messages.Assistant(r.Value, reply, out) {
			out.Unknown(block)
		}
		return
	}
	for block := range r.Get("message").Get("content").Elements() {
		if text := block.Get("text"); text.Exists() {
			addDelta(events.TextDelta, text, out)
		} else {
			out.Unknown(block)
		}
	}
}

func decodeThinking(r *events.Record, out *events.Sink) {
	switch {
	case !out.Want.Has(events.WantThinking):
	case r.Get("subtype").Is("completed"):
		// The session has its text.
		out.Block(events.Thinking, events.Block{})
	default:
		addDelta(events.ThinkingDelta, r.Get("text"), out)
	}
}

func addDelta(kind events.Kind, text ndjson.Value, out *events.Sink) {
	e := out.Block(kind, events.Block{Text: text.Text()})
	if !out.Want.Has(events.WantDeltas) {
		e.Mark = markUnwanted
	}
}

func decodeResult(r *events.Record, out *events.Sink) {
	report := messages.Result(r, out)
	report.ID = r.Get("request_id").Text()
	report.AllText = true
	if usage := r.Get("usage"); usage.Get("inputTokens").Exists() {
		report.Fresh = events.Spends{{Tokens: field.Counts{
			Input:      usage.Get("inputTokens"),
			CacheWrite: usage.Get("cacheWriteTokens"),
			CacheRead:  usage.Get("cacheReadTokens"),
			Output:     usage.Get("outputTokens"),
		}.Tokens(out)}}
	}
	if report.Ending == events.Errored && report.Remedy == events.UnknownRemedy {
		apierror.Diagnose(report, 0)
	}
}
