package messages

import (
	"bytes"
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Result adds the event for a result, and returns its report. A success is only
// [events.Claimed], and an error that names no cause has an empty Error.
func Result(r *events.Record, out *events.Sink) *events.Report {
	report := &events.Report{
		ID:       r.Get("uuid").Text(),
		Answer:   r.Get("result").Text(),
		Duration: field.Millis(r.Get("duration_ms")),
		Own:      Tokens(r.Get("usage"), out),
		Local:    r.Get("num_turns").Kind() == ndjson.Number && r.Get("num_turns").Int() == 0,
	}
	if payload := field.First(r.Value, "structured_output", "structured_result"); payload.Exists() {
		report.Payload = bytes.Clone(payload.Raw())
	}
	for denial := range r.Get("permission_denials").Elements() {
		report.Denials = append(report.Denials, DeniedCall(denial, out))
	}
	// Either sign of an error is enough: each occurs without the other. A subtype
	// that is new, or a result that says nothing at all, is no success.
	subtype, isError := r.Get("subtype").Text(), r.Get("is_error")
	switch {
	case isError.Exists() && string(isError.Raw()) != "false", strings.HasPrefix(subtype, "error"):
		fail(report, r, subtype)
	case subtype == "" && !isError.Exists():
		report.Fail("")
	case subtype != "" && subtype != "success":
		report.Stop(events.StoppedEarly, "its result is "+subtype)
	}
	out.Add(events.Result).Report = report
	return report
}

func fail(report *events.Report, r *events.Record, subtype string) {
	var texts []string
	for entry := range r.Get("errors").Elements() {
		if text := field.Message(entry); text != "" {
			texts = append(texts, text)
		}
	}
	var limit string
	switch subtype {
	case "error_max_turns":
		limit = "the turn limit was reached"
	case "error_max_budget_usd":
		limit = "the budget was used up"
	}
	if limit != "" {
		report.Remedy = events.RaiseLimit
	}
	kind := strings.ReplaceAll(strings.TrimPrefix(subtype, "success"), "_", " ")
	report.Fail(cmp.Or(strings.Join(texts, "; "), field.Message(r.Get("error")), limit, report.Answer, kind))
}

// DeniedCall reads an entry of a list of denials, which may be just the tool's name.
func DeniedCall(v ndjson.Value, out *events.Sink) (call events.Call) {
	out.ReadCall(&call, v.Get("tool_use_id"), field.Either(v.Get("tool_name"), v).Text(), v.Get("tool_input"))
	return call
}
