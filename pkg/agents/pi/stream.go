package pi

import (
	"cmp"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	claim := events.Claim{Fit: events.Own}
	var fits bool
	switch r.Type {
	case "message_update":
		fits = r.Get("assistantMessageEvent").Exists()
	case "message_start", "message_end":
		// Anthropic's API has a message_start too, without a time.
		fits = r.Get("message").Get("timestamp").Exists() || r.Type == "message_end" && r.Get("message").Exists()
	case "tool_execution_start", "tool_execution_update", "tool_execution_end":
		fits = r.Get("toolCallId").Exists()
	case "session":
		claim.Place = events.Opening
		claim.Session = r.Get("id")
		fits = claim.Session.Exists() && r.Get("cwd").Exists()
	case "agent_start", "agent_end", "agent_settled", "auto_retry_start",
		"compaction_start", "compaction_end", "auto_compaction_start", "auto_compaction_end":
		claim.Fit = events.Shared
		fits = true
	case "turn_start", "turn_end", "auto_retry_end", "entry_appended", "queue_update":
		claim.Fit = events.Aside
		fits = true
	}
	if !fits {
		return events.Claim{}
	}
	return claim
}

func decodeStream(r *events.Record, out *events.Sink) {
	switch r.Type {
	case "message_update":
		decodeDelta(r, out)
	case "message_start":
		if message := r.Get("message"); message.Get("role").Is("assistant") {
			out.Time = field.UnixMillis(message.Get("timestamp"))
			out.Block(events.ReplyStart, events.Block{Reply: string(message.Get("timestamp").Raw())})
		} else {
			out.Ignore(r.Value)
		}
	case "message_end":
		decodeMessageEnd(r, out)
	case "tool_execution_start":
		out.Call(r.Get("toolCallId"), out.Word(r.Get("toolName")), r.Get("args"))
	case "tool_execution_update":
		if !decodeSubagents(r.Value, r.Get("partialResult"), false, out) {
			out.Ignore(r.Value)
		}
	case "tool_execution_end":
		decodeOutcome(r.Value, r.Get("result"), out)
	case "auto_retry_start":
		out.Add(events.Retry).Attempt = &events.Attempt{
			Number: field.Int(r.Get("attempt")),
			Limit:  field.Int(r.Get("maxAttempts")),
			Delay:  field.Millis(r.Get("delayMs")),
		}
	case "compaction_start", "auto_compaction_start":
		out.Add(events.Compaction).Notice = &events.Notice{Status: r.Get("reason").Text(), Ongoing: true}
	case "compaction_end", "auto_compaction_end":
		decodeCompaction(r, out)
	default:
		decodeFrame(r, out)
	}
}

// decodeFrame decodes the records that begin and end a process, a turn or an attempt.
func decodeFrame(r *events.Record, out *events.Sink) {
	switch {
	case r.Type == "session":
		// Its time is when the session was made, which for a resumed one is long ago.
		out.Add(events.Init).Setup = &events.Setup{Dir: r.Get("cwd").Text()}
	case r.Type == "agent_start":
		out.Add(events.Init).Mark = markAttempt
	case r.Type == "agent_end" && !r.Get("willRetry").Exists():
		out.Add(events.Result).Mark = markAttemptEnd
	case r.Type == "agent_settled":
		e := out.Add(events.Result)
		if r.Get("aborted").True() {
			e.Report = new(events.Report)
			e.Report.Fail("it was aborted")
		}
	default:
		out.Ignore(r.Value)
	}
}

func decodeDelta(r *events.Record, out *events.Sink) {
	if !out.Want.Has(events.WantDeltas) {
		return
	}
	piece := r.Get("assistantMessageEvent")
	switch kind := piece.Get("type"); {
	case kind.Is("text_delta"):
		out.Block(events.TextDelta, events.Block{Text: piece.Get("delta").Text()})
	case kind.Is("thinking_delta") && out.Want.Has(events.WantThinking):
		out.Block(events.ThinkingDelta, events.Block{Text: piece.Get("delta").Text()})
	}
}

func decodeMessageEnd(r *events.Record, out *events.Sink) {
	message := r.Get("message")
	switch role := message.Get("role"); {
	case role.Is("user"):
		decodePrompt(message, out)
	case role.Is("assistant"):
		decodeReply(message, out)
		end := out.Add(events.ReplyEnd)
		if message.Get("durationMs").Exists() {
			end.Mark = markTimed
		}
		if report := reportOn(message); report != nil {
			e := out.Add(events.Result)
			e.Report = report
			e.Mark = markIfLast
		}
	default:
		out.Ignore(r.Value)
	}
}

func decodeCompaction(r *events.Record, out *events.Sink) {
	result := r.Get("result")
	e := out.Add(events.Compaction)
	e.Notice = &events.Notice{
		Status:  r.Get("reason").Text(),
		Text:    r.Get("errorMessage").Text(),
		Trouble: !result.Exists(),
		Tokens:  field.Count(result.Get("tokensBefore")),
	}
	if r.Get("willRetry").True() {
		e.Mark = markRetrying
	}
	if result.Exists() {
		addSideUsage(result.Get("usage"), out)
	}
}

// addSideUsage adds that of a request beside the conversation, which may not be given.
func addSideUsage(usage ndjson.Value, out *events.Sink) {
	out.Usage(events.Usage{Spend: spend(usage, out), Side: true, Provisional: !usage.Exists()})
}

func spend(usage ndjson.Value, out *events.Sink) events.Spend {
	cost := usage.Get("cost")
	return events.Spend{
		Tokens: field.Counts{
			Input:      usage.Get("input"),
			CacheWrite: usage.Get("cacheWrite"),
			CacheRead:  usage.Get("cacheRead"),
			Output:     usage.Get("output"),
		}.Tokens(out),
		Cost: cmp.Or(field.Charge(cost.Get("total")), field.Charge(cost)),
	}
}
