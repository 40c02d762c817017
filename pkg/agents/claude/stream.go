package claude

import (
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	claim := messages.Claim(r)
	switch {
	case claim.Place == events.Opening && r.Get("claude_code_version").Exists():
		claim.Fit = events.Own
	case claim.Place == events.Closing && field.First(r.Value, "total_cost_usd", "modelUsage").Exists():
		claim.Fit = events.Own
	case claim.Fit > events.Unfamiliar:
	case r.Type == "tool_progress", r.Type == "rate_limit_event", r.Type == "conversation_reset":
		claim = events.Claim{Fit: events.Own, Session: r.Get("session_id")}
	case r.Type == "tool_use_summary", r.Type == "prompt_suggestion", r.Type == "auth_status", r.Type == "active_goal":
		claim = events.Claim{Fit: events.Aside, Session: r.Get("session_id")}
	}
	return claim
}

func decodeStream(r *events.Record, out *events.Sink) {
	if r.Type == "stream_event" {
		decodePiece(r, out)
		return
	}
	messages.Begin(r, out)
	switch r.Type {
	case "assistant":
		withdraw(r.Get("supersedes"), out)
		decodeAssistant(r.Value, out)
	case "user":
		withdraw(r.Get("retracted_message_uuids"), out)
		decodeUser(r.Value, r.Get("tool_use_result"), out)
	case "system":
		decodeSystem(r, out)
	case "result":
		decodeResult(r, out)
	case "tool_progress":
		decodeToolProgress(r, out)
	case "rate_limit_event":
		decodeRateLimit(r.Get("rate_limit_info"), out)
	case "conversation_reset":
		out.Add(events.Reset)
	default:
		if recognizeStream(r).Fit == events.Aside {
			out.Ignore(r.Value)
		} else {
			out.Unknown(r.Value)
		}
	}
}

// decodePiece decodes a part of a reply that is still being written.
func decodePiece(r *events.Record, out *events.Sink) {
	event := r.Get("event")
	switch string(event.Get("type").Quoted()) {
	case "content_block_delta":
		messages.Delta(r, event, out)
	case "message_start":
		messages.Begin(r, out)
		message := event.Get("message")
		reply := out.Word(message.Get("id"))
		out.Block(events.ReplyStart, events.Block{Reply: reply})
		addUsage(message, reply, out)
	case "message_delta":
		messages.Begin(r, out)
		out.Add(events.ReplyEnd)
		if tokens := messages.Tokens(event.Get("usage"), out); tokens != (events.Tokens{}) {
			out.Usage(events.Usage{Spend: events.Spend{Tokens: tokens}}).Mark = markFinalUsage
		}
	case "message_stop":
		if r.Get("abandoned_blocks").Exists() {
			messages.Begin(r, out)
			out.Add(events.ReplyCut)
		}
	}
}

func withdraw(ids ndjson.Value, out *events.Sink) {
	for id := range ids.Elements() {
		if id := id.Text(); id != "" {
			out.Block(events.Withdrawal, events.Block{ID: id})
		}
	}
}

func decodeToolProgress(r *events.Record, out *events.Sink) {
	if retry := r.Get("subagent_retry"); retry.Exists() {
		addRetry(retry, retry.Get("error_category"), out)
		return
	}
	// A heartbeat has a made-up id, and the real call where a subagent's parent would be.
	call := field.First(r.Value, "parent_tool_use_id", "tool_use_id")
	out.ParentCall = ""
	out.Add(events.ToolProgress).Outcome = &events.Outcome{CallID: call.Text(), Status: events.CallUnfinished}
}
