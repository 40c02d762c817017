package opencode

import (
	"bytes"
	"cmp"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	claim := events.Claim{Fit: events.Own, Session: r.Get("sessionID")}
	if claim.Session.Kind() != ndjson.String || !r.Get("timestamp").Exists() {
		return events.Claim{}
	}
	switch r.Type {
	case "step_start", "step_finish", "text", "reasoning", "tool_use", "error", "retry":
	default:
		claim.Fit = events.Unfamiliar
	}
	return claim
}

func decodeStream(r *events.Record, out *events.Sink) {
	out.Time = field.UnixMillis(r.Get("timestamp"))
	part := r.Get("part")
	switch r.Type {
	case "step_start":
		// A message can have several steps, so it is a step that counts as a reply.
		out.Block(events.ReplyStart, events.Block{Reply: part.Get("id").Text()})
	case "text":
		decodeText(r, part, out)
	case "reasoning":
		out.Say(events.Thinking, "", ndjson.Value{}, part.Get("text"))
	case "tool_use":
		decodeCall(part, out)
	case "step_finish":
		decodeStepFinish(part, out)
	case "error":
		decodeError(r, out)
	case "retry":
		attempt := &events.Attempt{Number: field.Int(r.Get("attempt")), Cause: errorMessage(r.Get("error"))}
		attempt.Delay = max(field.UnixMillis(r.Get("next")).Sub(out.Time), 0)
		out.Add(events.Retry).Attempt = attempt
	default:
		out.Unknown(r.Value)
	}
}

// decodeText decodes the model's text, or that with which the CLI prompts it.
func decodeText(r *events.Record, part ndjson.Value, out *events.Sink) {
	text := part.Get("text")
	switch {
	case !part.Get("synthetic").True():
		out.Say(events.Text, "", ndjson.Value{}, text)
	case part.Get("metadata").Get("compaction_continue").True(),
		bytes.Contains(text.Quoted(), []byte("Continue if you have next steps")):
		out.Add(events.Compaction).Notice = new(events.Notice)
	default:
		out.Ignore(r.Value)
	}
}

// decodeStepFinish gives a step's usage, and the result that holds if no step follows.
func decodeStepFinish(part ndjson.Value, out *events.Sink) {
	counts := part.Get("tokens")
	cache := counts.Get("cache")
	var usage events.Usage
	usage.Tokens = field.Counts{
		Input:      counts.Get("input"),
		CacheWrite: cache.Get("write"),
		CacheRead:  cache.Get("read"),
		Output:     counts.Get("output"),
	}.Tokens(out)
	usage.Tokens.Output += field.OptionalCount(counts.Get("reasoning"), out)
	usage.Cost = field.Charge(part.Get("cost"))
	// No request is free of tokens: the provider did not say.
	usage.Provisional = usage.Tokens.Total() == 0
	out.Usage(usage)

	switch reason := out.Word(part.Get("reason")); reason {
	case "tool-calls":
		out.Add(events.ReplyEnd)
	case "unknown":
		out.Add(events.ReplyEnd).Mark = markNoReason
	default:
		report := &events.Report{ID: part.Get("id").Text()}
		endByReason(report, reason, usage.Tokens)
		out.Add(events.Result).Report = report
	}
}

func endByReason(report *events.Report, reason string, tokens events.Tokens) {
	switch reason {
	case "stop":
		if tokens.Output > 0 {
			report.Ending = events.Succeeded
		}
	case "length":
		report.Stop(events.StoppedEarly, "the answer was cut at the output limit")
		report.Remedy = events.RaiseLimit
	default:
		report.Stop(events.StoppedEarly, "its last reply ended for the reason: "+cmp.Or(reason, "none"))
	}
}

func errorMessage(failure ndjson.Value) string {
	details := field.Either(failure.Get("data"), failure)
	return cmp.Or(field.Message(details), field.First(failure, "name", "type").Text())
}

// decodeError gives a failure, and the result that holds if no step follows.
func decodeError(r *events.Record, out *events.Sink) {
	failure := r.Get("error")
	details := field.Either(failure.Get("data"), failure)
	name := field.First(failure, "name", "type").Text()
	status := field.Int(field.First(details, "statusCode", "status"))
	report := &events.Report{ID: string(r.Get("timestamp").Raw())}
	report.Fail(errorMessage(failure))
	diagnose(report, name, status, details)

	out.Failure(report.Error)
	e := out.Add(events.Result)
	e.Report = report
	if name == "ContextOverflowError" {
		e.Mark = markOverflow
	} else if status == statusOK {
		e.Mark = markGoesOn
	}
}

// statusOK is that of an error which came in the middle of a reply.
const statusOK = 200

func diagnose(report *events.Report, name string, status int, details ndjson.Value) {
	if status == statusOK {
		status = 0
	}
	switch {
	case name == "ProviderAuthError", name == "provider.auth":
		report.Remedy = events.LogIn
	case name == "MessageOutputLengthError":
		report.Remedy = events.RaiseLimit
	case name == "provider.quota":
		report.Remedy = events.Pay
	case name == "UnknownError" && strings.HasPrefix(report.Error, "Unexpected server error"),
		name == "unknown" && strings.HasPrefix(report.Error, "Transport: "):
		// These are of the CLI's own server: a wrong model name, say, or a signal.
	default:
		// Only the body may tell a used-up quota from a throttle.
		whole := events.Report{Error: report.Error + " " + details.Get("responseBody").Text()}
		whole.Reset.After = retryAfter(details.Get("responseHeaders"))
		apierror.Diagnose(&whole, status)
		report.Remedy = whole.Remedy
		report.Reset = whole.Reset
	}
	passes := details.Get("isRetryable").True() || name == "provider.transport" || name == "provider.rate-limit"
	if report.Remedy == events.UnknownRemedy && status == 0 && passes {
		report.Remedy = events.Wait
	}
}

func retryAfter(headers ndjson.Value) time.Duration {
	seconds := time.Duration(field.Int(headers.Get("retry-after"))) * time.Second
	return cmp.Or(field.Millis(headers.Get("retry-after-ms")), seconds)
}
