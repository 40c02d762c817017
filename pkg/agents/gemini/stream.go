package gemini

import (
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/genai"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	claim := events.Claim{Fit: events.Own}
	var fits bool
	switch r.Type {
	case "init":
		fits = r.Get("model").Exists()
		claim.Place = events.Opening
		claim.Session = r.Get("session_id")
	case "message":
		fits = r.Get("role").Exists() && r.Get("content").Kind() == ndjson.String && r.Get("timestamp").Exists()
	case "tool_use", "tool_result":
		fits = r.Get("tool_id").Exists()
	case "error":
		fits = r.Get("severity").Exists()
	case "result":
		fits = r.Get("status").Exists() && !r.Get("subtype").Exists()
		claim.Place = events.Closing
	case "":
		// The one object of -o json is a whole run.
		claim.Session = r.Get("session_id")
		claim.Place = events.Opening
		fits = r.Get("stats").Get("models").Exists() || claim.Session.Exists() && r.Get("error").Get("message").Exists()
	}
	if !fits {
		return events.Claim{}
	}
	return claim
}

func decodeStream(r *events.Record, out *events.Sink) {
	out.Time = field.Time(r.Get("timestamp"))
	switch r.Type {
	case "init":
		out.Add(events.Init).Setup = &events.Setup{ID: r.Get("timestamp").Text(), Model: r.Get("model").Text()}
	case "message":
		if r.Get("role").Is("user") {
			out.Prompt(ndjson.Value{}, r.Get("content"))
			break
		}
		e := out.Block(events.TextDelta, events.Block{Text: r.Get("content").Text()})
		if !out.Want.Has(events.WantDeltas) {
			e.Mark = markUnwanted
		}
	case "tool_use":
		out.Call(r.Get("tool_id"), out.Word(r.Get("tool_name")), r.Get("parameters"))
	case "tool_result":
		decodeToolResult(r, out)
	case "error":
		e := out.Failure(r.Get("message").Text())
		if r.Get("severity").Is("warning") {
			e.Mark = markWarning
		}
	default:
		decodeResult(r, out)
	}
}

func decodeToolResult(r *events.Record, out *events.Sink) {
	failure := r.Get("error")
	output := field.Either(failure.Get("message"), r.Get("output"))
	// A failing command is a success here, with a code only if it was silent.
	code := genai.SilentExitCode(output)
	o := out.Outcome(r.Get("tool_id"), output, !r.Get("status").Is("success") || code != 0)
	o.ExitCode = code
	switch kind := failure.Get("type"); {
	case kind.Is("policy_violation"), field.HasPrefix(output, "Tool execution blocked"):
		o.Status = events.CallDenied
	case kind.Is("stop_execution"):
		out.Last().Mark = markHookStop
	case field.HasPrefix(output, "[Operation Cancelled]"):
		o.Status = events.CallSkipped
	}
}

// decodeResult decodes the stream's result, or the one object of -o json.
func decodeResult(r *events.Record, out *events.Sink) {
	stats := r.Get("stats")
	report := &events.Report{
		ID:       r.Get("timestamp").Text(),
		Answer:   r.Get("response").Text(),
		Duration: field.Millis(stats.Get("duration_ms")),
		Calls:    field.Int(field.Either(stats.Get("tool_calls"), stats.Get("tools").Get("totalCalls"))),
		Fresh:    events.Spends{},
	}
	for model, counts := range stats.Get("models").Members() {
		report.Fresh.Add(events.Spend{Model: string(model), Tokens: tokens(counts, out)})
	}
	if len(report.Fresh) == 0 {
		report.Fresh.Add(events.Spend{Tokens: tokens(stats, out)})
	}
	for tool, counts := range stats.Get("tools").Get("byName").Members() {
		report.Tools = append(report.Tools, events.ToolCount{
			Tool:     string(tool),
			Calls:    field.Int(counts.Get("count")),
			Failures: field.Int(counts.Get("fail")),
		})
	}
	for warning := range r.Get("warnings").Elements() {
		out.Failure(field.Message(warning)).Mark = markWarning
	}
	if failure := r.Get("error"); failure.Exists() || r.Type == "result" && !r.Get("status").Is("success") {
		report.Fail(field.Message(failure))
		if failure.Get("type").Is("FatalTurnLimitedError") {
			report.Remedy = events.RaiseLimit
		}
	}
	out.Add(events.Result).Report = report
}

func tokens(stats ndjson.Value, out *events.Sink) events.Tokens {
	if t := stats.Get("tokens"); t.Exists() {
		return genai.Tokens(t.Get("prompt"), t.Get("cached"), t.Get("candidates"), t.Get("total"), out)
	}
	return genai.Tokens(stats.Get("input_tokens"), stats.Get("cached"),
		stats.Get("output_tokens"), stats.Get("total_tokens"), out)
}
