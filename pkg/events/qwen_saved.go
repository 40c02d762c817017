package events

import "github.com/streamq/streamq/pkg/ndjson"

// isQwenRow tells Qwen's saved rows from Claude's, whose types they share.
func isQwenRow(kind string, v ndjson.Value) bool {
	switch kind {
	case "tool_result":
		return true
	case "system":
		return v.Get("systemPayload").Exists()
	case "user", "assistant":
		message := v.Get("message")
		return message.Get("parts").Exists() || message.Get("role").Is("model")
	default:
		return false
	}
}

// qwenRow decodes a row of a session that Qwen Code saved.
func (d *decoder) qwenRow(kind string, v, session ndjson.Value) {
	d.beginRow(qwenSaved, v, session)
	id := v.Get("uuid")
	d.base.Reply = id.Text()
	for part := range v.Get("message").Get("parts").Elements() {
		text, call, response := part.Get("text"), part.Get("functionCall"), part.Get("functionResponse")
		switch {
		case call.Exists():
			d.toolCall(call.Get("id"), d.word(call.Get("name")), call.Get("args"))
		case response.Exists():
			d.qwenResponse(response, v.Get("toolCallResult"))
		case kind == "user":
			d.userText(v, text)
		case part.Get("thought").True():
			d.block(Thinking, text, id)
		default:
			d.block(Text, text, id)
		}
	}
	if v.Get("subtype").Is("chat_compression") {
		d.add(Compaction).Notice = &Notice{}
	}
	d.qwenRowUsage(v)
}

func (d *decoder) qwenResponse(call, result ndjson.Value) {
	response := call.Get("response")
	output := firstOf(response, "error", "output")
	o := d.toolResult(call.Get("id"), output, response.Get("error").Exists() || result.Get("status").Is("error"))
	d.refineQwenOutcome(o, output)
}

// qwenRowUsage decodes both accounts that a session keeps. Only the telemetry
// has every request, so mending drops the other where there is some.
func (d *decoder) qwenRowUsage(v ndjson.Value) {
	if usage := v.Get("usageMetadata"); usage.Exists() {
		tokens := generated(usage.Get("promptTokenCount"), usage.Get("cachedContentTokenCount"), usage.Get("candidatesTokenCount"), usage.Get("totalTokenCount"))
		d.usage(Spend{Model: d.word(v.Get("model")), Tokens: tokens}).hint.mark = markMetadata
	}
	if event := v.Get("systemPayload").Get("uiEvent"); event.Get("event.name").Is("qwen-code.api_response") {
		tokens := generated(event.Get("input_token_count"), event.Get("cached_content_token_count"), event.Get("output_token_count"), event.Get("total_token_count"))
		d.usage(Spend{Model: d.word(event.Get("model")), Tokens: tokens}).hint.mark = markTelemetry
	}
}
