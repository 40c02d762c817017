package pi

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func decodePrompt(message ndjson.Value, out *events.Sink) {
	out.Time = field.UnixMillis(message.Get("timestamp"))
	var block events.Block
	if out.Want.Has(events.WantPrompts) {
		block.Text = events.TextOf(message.Get("content"))
	}
	out.Block(events.Prompt, block)
}

// decodeReply decodes the text and the usage of a whole reply, but not its calls.
func decodeReply(message ndjson.Value, out *events.Sink) {
	out.Time = field.UnixMillis(message.Get("timestamp"))
	if !out.Time.IsZero() {
		out.Time = out.Time.Add(field.Millis(message.Get("durationMs")))
	}
	failed := hasFailed(message)
	if failed {
		out.Failure(plainError(errorOf(message)))
	} else {
		decodeBlocks(message.Get("content"), out)
	}
	usage := events.Usage{Spend: spend(message.Get("usage"), out)}
	usage.Model = out.Word(message.Get("model"))
	// No reply is free of tokens: the provider did not say.
	usage.Provisional = usage.Tokens.Total() == 0
	if !failed || !usage.Provisional {
		out.Usage(usage)
	}
}

func decodeBlocks(content ndjson.Value, out *events.Sink) {
	for block := range content.Elements() {
		switch string(block.Get("type").Quoted()) {
		case "text":
			out.Say(events.Text, "", ndjson.Value{}, block.Get("text"))
		case "thinking":
			out.Say(events.Thinking, "", ndjson.Value{}, block.Get("thinking"))
		case "toolCall":
		default:
			out.Unknown(block)
		}
	}
}

func hasFailed(message ndjson.Value) bool {
	reason := message.Get("stopReason")
	return reason.Is("error") || reason.Is("aborted")
}

func errorOf(message ndjson.Value) string {
	return cmp.Or(message.Get("errorMessage").Text(), message.Get("stopReason").Text())
}

// plainError shortens a status with the provider's JSON to the status and its message.
func plainError(text string) string {
	start := strings.IndexByte(text, '{')
	if start < 0 {
		return text
	}
	body := ndjson.Parse([]byte(text[start:]))
	if message := field.Either(body.Get("error").Get("message"), body.Get("message")).Text(); message != "" {
		return text[:start] + message
	}
	return text
}

// reportOn returns the report of a turn that ends with a reply, or nil if none can.
func reportOn(message ndjson.Value) *events.Report {
	reason := message.Get("stopReason")
	if reason.Is("toolUse") {
		return nil
	}
	report := &events.Report{ID: string(message.Get("timestamp").Raw())}
	switch {
	case reason.Is("stop"):
		if field.Count(message.Get("usage").Get("output")) > 0 {
			report.Ending = events.Succeeded
		}
	case reason.Is("length"):
		report.Stop(events.StoppedEarly, "the answer was cut at the output limit")
		report.Remedy = events.RaiseLimit
	case hasFailed(message):
		report.Fail(errorOf(message))
		apierror.Diagnose(report, 0, apierror.Wording{Phrase: "hit your chatgpt usage limit", Remedy: events.Wait})
		// This is Node's word for a connection that broke in mid-reply.
		if strings.HasPrefix(report.Error, "terminated") {
			report.Remedy = events.Wait
		}
		report.Error = plainError(report.Error)
	default:
		report.Stop(events.StoppedEarly, "its last reply ended for the reason: "+cmp.Or(reason.Text(), "none"))
	}
	return report
}
