package events

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

func (d *decoder) streamResult(v ndjson.Value) {
	r := &Report{
		Answer:   v.Get("result").Text(),
		Duration: millis(v.Get("duration_ms")),
		Own:      apiTokens(v.Get("usage")),
	}
	if payload := firstOf(v, "structured_output", "structured_result"); payload.Exists() {
		r.Payload = bytes.Clone(payload.Raw())
	}
	for denial := range v.Get("permission_denials").Elements() {
		r.Denials = append(r.Denials, d.deniedCall(denial))
	}
	// Either sign is enough: each occurs without the other. A result that says
	// nothing of success is none.
	subtype, isError := v.Get("subtype").Text(), v.Get("is_error")
	claimsError := isError.Exists() && string(isError.Raw()) != "false"
	if claimsError || strings.HasPrefix(subtype, "error") || subtype != "success" && !isError.Exists() {
		r.fail(resultError(v, subtype))
		if subtype == "error_max_turns" || subtype == "error_max_budget_usd" {
			r.Ending = LimitReached
		}
	}
	if v.Get("total_cost_usd").Exists() || v.Get("modelUsage").Exists() {
		d.base.Dialect = claudeStream
	} else if isQwenResult(v) {
		d.base.Dialect = qwenStream
		refineQwenReport(r, v)
	}
	refineClaudeReport(r, v)
	d.add(Result).Report = r
}

func (d *decoder) deniedCall(v ndjson.Value) Call {
	return d.call(v.Get("tool_use_id"), either(v.Get("tool_name"), v).Text(), v.Get("tool_input"))
}

// fail makes the report that of a failed turn.
func (r *Report) fail(message string) {
	r.Ending, r.Answer, r.Error = Errored, "", message
}

func resultError(v ndjson.Value, subtype string) string {
	var texts []string
	for entry := range v.Get("errors").Elements() {
		// An interrupted Claude leaves only a note to its own developers.
		if text := errorText(entry); text != "" && !strings.HasPrefix(text, "[ede_diagnostic]") {
			texts = append(texts, text)
		}
	}
	switch message := errorText(v.Get("error")); {
	case len(texts) > 0:
		return strings.Join(texts, "; ")
	case message != "":
		return message
	case subtype == "error_max_turns":
		return "the turn limit was reached"
	case subtype == "error_max_budget_usd":
		return "the budget was used up"
	case v.Get("result").Text() != "":
		return v.Get("result").Text()
	case hasPrefix(v.Get("terminal_reason"), "aborted"):
		return "the agent was interrupted"
	case subtype != "" && subtype != "success":
		return strings.ReplaceAll(subtype, "_", " ")
	default:
		return "no reason is given"
	}
}
