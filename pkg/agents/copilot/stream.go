package copilot

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeStream(r *events.Record) events.Claim {
	if r.Type == "result" {
		id := r.Get("sessionId")
		if id.Exists() && !r.Get("subtype").Exists() && field.First(r.Value, "exitCode", "usage").Exists() {
			return events.Claim{Fit: events.Own, Place: events.Closing, Session: id}
		}
		return events.Claim{}
	}
	claim := events.Claim{Fit: fit(r)}
	if claim.Fit == events.NoFit || r.Type == "session.start" {
		return events.Claim{}
	}
	if claim.Fit == events.Shared && r.Get("ephemeral").True() {
		claim.Fit = events.Own
	}
	// No one record is the first, so each may be that can come before the model is asked.
	isOfSession := strings.HasPrefix(r.Type, "session.") && r.Type != "session.background_tasks_changed"
	if isOfSession || r.Type == "user.message" {
		claim.Place = events.Opening
	}
	return claim
}

func decodeStream(r *events.Record, out *events.Sink) {
	switch r.Type {
	case "assistant.message_delta":
		decodeDelta(r, events.TextDelta, out)
	case "assistant.reasoning_delta":
		if out.Want.Has(events.WantThinking) {
			decodeDelta(r, events.ThinkingDelta, out)
		}
	case "assistant.message":
		decodeRecord(r, out)
		// GitHub's own models tell this much.
		if data := r.Get("data"); data.Get("outputTokens").Exists() {
			spend := events.Spend{Model: out.Word(data.Get("model")), Tokens: tokens(data, out)}
			out.Usage(events.Usage{Reply: data.Get("messageId").Text(), Spend: spend, Provisional: true})
		}
	case "session.skills_loaded", "session.tools_updated",
		"session.mcp_servers_loaded", "session.mcp_server_status_changed":
		decodeSetup(begin(r, out), out)
	case "session.usage_checkpoint":
		out.Time = field.Time(r.Get("timestamp"))
		addTotals(r.Get("data"), out)
	case "session.error":
		decodeRecord(r, out)
		addReport(reportOnError(r.Get("data")), markIfLast, out)
	case "abort", "assistant.idle", "session.autopilot_stopped":
		decodeStop(r, out)
	case "result":
		decodeResult(r, out)
	default:
		decodeRecord(r, out)
	}
}

func decodeDelta(r *events.Record, kind events.Kind, out *events.Sink) {
	if out.Want.Has(events.WantDeltas) {
		out.Block(kind, events.Block{Text: begin(r, out).Get("deltaContent").Text()})
	}
}

// decodeSetup decodes a part of the setup, for the session to put together.
func decodeSetup(data ndjson.Value, out *events.Sink) {
	setup := &events.Setup{Model: data.Get("model").Text()}
	if data.Get("serverName").Exists() {
		setup.Servers = append(setup.Servers, server(data))
	}
	for entry := range data.Get("servers").Elements() {
		setup.Servers = append(setup.Servers, server(entry))
	}
	out.Add(events.Init).Setup = setup
}

func server(entry ndjson.Value) events.Server {
	status := entry.Get("status").Text()
	return events.Server{
		Name:   field.First(entry, "serverName", "name").Text(),
		Status: status,
		State:  field.ServerState(status),
		Error:  field.Message(entry.Get("error")),
	}
}

func reportOnError(data ndjson.Value) *events.Report {
	message := data.Get("message").Text()
	// What the CLI says of its own retries is not when to try again.
	_, cause, wasRetried := strings.Cut(message, "Last error: ")
	if !wasRetried {
		cause = message
	}
	report := &events.Report{Error: cause}
	status := field.Int(data.Get("statusCode"))
	apierror.Diagnose(report, status)
	report.Fail(message)
	switch kind := data.Get("errorType"); {
	case kind.Is("quota"):
		report.Remedy = events.Pay
	case report.Remedy != events.UnknownRemedy:
	case kind.Is("authentication"), kind.Is("authorization"):
		report.Remedy = events.LogIn
	case kind.Is("rate_limit"), wasRetried && status == 0:
		report.Remedy = events.Wait
	}
	return report
}

// decodeStop decodes the records that may tell of an early end, which the result then calls a success.
func decodeStop(r *events.Record, out *events.Sink) {
	data := begin(r, out)
	reason := data.Get("reason").Text()
	report := new(events.Report)
	switch {
	case r.Type == "abort", data.Get("aborted").True():
		report.Fail(strings.TrimSuffix("it was aborted: "+reason, ": "))
		addReport(report, markAborted, out)
	case r.Type == "session.autopilot_stopped" && reason != "task_complete":
		report.Stop(events.StoppedEarly, "autopilot stopped for the reason: "+reason)
		if field.ContainsAny(reason, "max", "limit") {
			report.Remedy = events.RaiseLimit
		}
		addReport(report, markIfLast, out)
	default:
		out.Ignore(r.Value)
	}
}

// decodeResult leaves out the durations, which for a resumed session include its earlier runs.
func decodeResult(r *events.Record, out *events.Sink) {
	out.Time = field.Time(r.Get("timestamp"))
	report := &events.Report{ID: r.Get("timestamp").Text()}
	if code := r.Get("exitCode"); code.Kind() != ndjson.Number {
		report.Stop(events.StoppedEarly, "its result has no exit code")
	} else if code.Int() != 0 {
		report.Fail("its result has the exit code " + strconv.FormatInt(code.Int(), 10))
	}
	out.Add(events.Result).Report = report
}
