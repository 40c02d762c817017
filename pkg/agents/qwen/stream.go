package qwen

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	claim := messages.Claim(r)
	if claim.Fit == events.Shared && r.Type != "stream_event" && isOwn(r) {
		claim.Fit = events.Own
	}
	return claim
}

func isOwn(r *events.Record) bool {
	switch r.Type {
	case "system":
		return r.Get("qwen_code_version").Exists() || r.Get("data").Kind() == ndjson.Object && !startsDual(r)
	case "assistant":
		return r.Get("message").Get("usage").Get("total_tokens").Exists()
	case "result":
		return r.Get("error").Kind() == ndjson.Object || r.Get("structured_result").Exists() ||
			r.Get("stats").Exists() || r.Get("usage").Get("total_tokens").Exists() ||
			field.HasPrefix(r.Get("result"), errorLead)
	default:
		return false
	}
}

// recognizeDual tells Dual Output by its first record. The rest are the stream's.
func recognizeDual(r *events.Record) events.Claim {
	claim := messages.Claim(r)
	if claim.Fit == events.Shared && startsDual(r) {
		claim.Fit = events.Own
		claim.Place = events.Opening
	}
	return claim
}

func startsDual(r *events.Record) bool {
	return r.Type == "system" && r.Get("subtype").Is("session_start")
}

func decodeStream(r *events.Record, out *events.Sink) {
	if r.Type == "stream_event" {
		decodePiece(r, out)
		return
	}
	messages.Begin(r, out)
	switch r.Type {
	case "assistant":
		decodeAssistant(r, out)
	case "user":
		decodeUser(r, out)
	case "system":
		decodeSystem(r, out)
	case "result":
		decodeResult(r, out)
	default:
		messages.Other(r, out)
	}
}

func decodePiece(r *events.Record, out *events.Sink) {
	event := r.Get("event")
	switch string(event.Get("type").Quoted()) {
	case "content_block_delta":
		messages.Delta(r, event, out)
	case "message_start":
		// The blocks of a reply get ids of their own, so this one's names only itself.
		messages.Begin(r, out)
		out.Block(events.ReplyStart, events.Block{ID: event.Get("message").Get("id").Text()})
	case "tool_progress":
		messages.Begin(r, out)
		out.Add(events.ToolProgress).Outcome = &events.Outcome{
			CallID: event.Get("tool_use_id").Text(),
			Status: events.CallUnfinished,
			Output: event.Get("content").Get("message").Text(),
		}
	}
}

func decodeAssistant(r *events.Record, out *events.Sink) {
	message := r.Get("message")
	reply := message.Get("id").Text()
	first := len(out.Events())
	for block := range messages.Assistant(r.Value, reply, out) {
		addCall(block.Get("id"), block.Get("name"), block.Get("input"), out).Reply = reply
	}
	if tokens := messages.Tokens(message.Get("usage"), out); tokens != (events.Tokens{}) {
		spend := events.Spend{Model: out.Word(message.Get("model")), Tokens: tokens.WithoutCached()}
		out.Usage(events.Usage{Reply: reply, Spend: spend})
		return
	}
	// A reply that only quotes an error has used tokens, which a failed one has not.
	added := out.Events()[first:]
	for i := range added {
		if added[i].Kind == events.Text && strings.Contains(added[i].Block.Text, errorLead) {
			added[i].Mark = markAPIError
		}
	}
}

func decodeUser(r *events.Record, out *events.Sink) {
	for part := range messages.User(r.Value) {
		if part.Kind() != ndjson.String {
			addOutcome(part.Get("tool_use_id"), part.Get("content"), part.Get("is_error").True(), out)
		} else if !messages.Notification(part, out) {
			out.Prompt(r.Get("uuid"), part)
		}
	}
}

func decodeSystem(r *events.Record, out *events.Sink) {
	switch data := r.Get("data"); out.Word(r.Get("subtype")) {
	case "init":
		messages.Init(r, out).Version = r.Get("qwen_code_version").Text()
	case "session_start":
		out.Add(events.Init).Setup = &events.Setup{Version: data.Get("version").Text(), Dir: data.Get("cwd").Text()}
	case "retry":
		// An abandoned attempt has been published like any other text.
		if !data.Get("preserveText").True() {
			out.Block(events.Withdrawal, events.Block{})
		}
		out.Add(events.Retry).Attempt = &events.Attempt{
			Number: field.Int(data.Get("attempt")),
			Limit:  field.Int(data.Get("maxRetries")),
			Delay:  field.Millis(data.Get("delayMs")),
		}
	case "model_fallback":
		out.Block(events.Withdrawal, events.Block{})
		notice := &events.Notice{Name: data.Get("toModel").Text(), Text: data.Get("fromModel").Text()}
		if status := data.Get("statusCode").Int(); status != 0 {
			notice.Status = strconv.FormatInt(status, 10)
		}
		out.Add(events.Fallback).Notice = notice
	case "task_started":
		task := messages.Task(events.TaskStart, data, out)
		task.IsAgent = task.Type != ""
		task.Background = true
	case "task_notification":
		messages.Task(events.TaskEnd, data, out)
	default:
		out.Ignore(r.Value)
	}
}

// decodeResult reads usage as that of the whole session, subagents included.
func decodeResult(r *events.Record, out *events.Sink) {
	report := messages.Result(r, out)
	whole := report.Own
	report.Own = events.Tokens{}
	report.Anonymous = report.Ending == events.Errored && report.Local && report.Duration == 0 && whole.Total() == 0
	var sum events.Tokens
	for model, stats := range r.Get("stats").Get("models").Members() {
		counts := stats.Get("tokens")
		tokens := events.Tokens{
			Input:     field.Count(counts.Get("prompt")),
			CacheRead: field.Count(counts.Get("cached")),
			Output:    field.Count(counts.Get("candidates")),
		}
		report.Totals.Add(events.Spend{Model: string(model), Tokens: tokens.WithoutCached()})
		sum = sum.Plus(tokens)
	}
	if sum != whole {
		report.Totals = events.Spends{{Tokens: whole.WithoutCached()}}
	}
	if whole.Total() == 0 {
		report.Totals = nil
	}
}
