package codex

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	switch r.Type {
	case "thread.started":
		return events.Claim{Fit: events.Own, Place: events.Opening, Session: r.Get("thread_id")}
	case "turn.started", "item.started", "item.updated", "item.completed":
		return events.Claim{Fit: events.Own}
	case "turn.completed", "turn.failed":
		return events.Claim{Fit: events.Own, Place: events.Closing}
	case "error":
		// Any program may use so plain a type, so it begins no session.
		if r.Get("message").Kind() == ndjson.String && !r.Get("timestamp").Exists() {
			return events.Claim{Fit: events.Unfamiliar}
		}
	}
	return events.Claim{}
}

func decodeStream(r *events.Record, out *events.Sink) {
	switch r.Type {
	case "thread.started":
		out.Add(events.Init).Setup = new(events.Setup)
	case "turn.started":
		out.Block(events.ReplyStart, events.Block{})
	case "turn.completed":
		out.Add(events.Result).Report = &events.Report{Totals: events.Spends{{Tokens: tokens(r.Get("usage"), out)}}}
	case "turn.failed":
		report := new(events.Report)
		report.Fail(field.Message(r.Get("error")))
		apierror.Diagnose(report, 0,
			apierror.Wording{Phrase: "hit your usage limit", Remedy: events.Wait},
			apierror.Wording{Phrase: "quota exceeded. check your plan", Remedy: events.Pay},
			apierror.Wording{Phrase: "upgrade to plus", Remedy: events.Pay},
			apierror.Wording{Phrase: "sign in again", Remedy: events.LogIn},
		)
		out.Add(events.Result).Report = report
	case "error":
		decodeError(r.Get("message").Text(), out)
	default:
		decodeItem(r.Get("item"), r.Type == "item.completed", out)
	}
}

// tokens reads counts whose input includes the cache, read or written.
func tokens(usage ndjson.Value, out *events.Sink) events.Tokens {
	return field.Counts{
		Input:      usage.Get("input_tokens"),
		CacheWrite: usage.Get("cache_write_input_tokens"),
		CacheRead:  usage.Get("cached_input_tokens"),
		Output:     usage.Get("output_tokens"),
	}.Tokens(out).WithoutCached()
}

// decodeError decodes an error, which is never fatal by itself. Retries and
// changes of model are told this way too.
func decodeError(message string, out *events.Sink) {
	if retry, ok := strings.CutPrefix(message, "Reconnecting... "); ok {
		_, limit, _ := strings.Cut(retry, "/")
		_, cause, _ := strings.Cut(retry, " (")
		out.Add(events.Retry).Attempt = &events.Attempt{
			Number: field.LeadingNumber(retry),
			Limit:  field.LeadingNumber(limit),
			Cause:  strings.TrimSuffix(cause, ")"),
		}
	} else if route, ok := strings.CutPrefix(message, "model rerouted: "); ok {
		route, reason, _ := strings.Cut(route, " (")
		from, to, _ := strings.Cut(route, " -> ")
		out.Add(events.Fallback).Notice = &events.Notice{Name: to, Text: from, Status: strings.TrimSuffix(reason, ")")}
	} else {
		out.Failure(message)
	}
}

// decodeItem decodes a snapshot of an item. Their ids start again in each
// process, so they are not given as those of replies.
func decodeItem(item ndjson.Value, completed bool, out *events.Sink) {
	switch kind := out.Word(item.Get("type")); kind {
	case "agent_message":
		if completed {
			out.Say(events.Text, "", ndjson.Value{}, item.Get("text"))
		}
	case "reasoning":
		if completed {
			out.Say(events.Thinking, "", ndjson.Value{}, item.Get("text"))
		}
	case "todo_list":
		out.Add(events.PlanUpdate).Plan = tools.ReadPlan(item)
	case "error":
		decodeError(item.Get("message").Text(), out)
	case "command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search":
		decodeCall(kind, item, out)
		if completed {
			decodeOutcome(kind, item, out)
		}
	default:
		out.Unknown(item)
	}
}
