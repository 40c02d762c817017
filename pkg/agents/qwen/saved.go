package qwen

import (
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/genai"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeSaved(r *events.Record) events.Claim {
	if parent := r.Get("parentSessionId"); r.Type == "" && parent.Exists() && messages.IsTaskFile(r) {
		return events.Claim{Fit: events.Own, Session: parent}
	}
	claim := events.Claim{Fit: events.Aside, Session: r.Get("sessionId")}
	if r.Type == "" || !claim.Session.Exists() {
		return events.Claim{}
	}
	message := r.Get("message")
	if message.Get("parts").Exists() || message.Get("role").Is("model") || r.Get("systemPayload").Exists() {
		claim.Fit = events.Own
	}
	return claim
}

func decodeSaved(r *events.Record, out *events.Sink) {
	if r.Type == "" {
		messages.TaskFile(r, out)
		return
	}
	out.Time = field.Time(r.Get("timestamp"))
	if out.Once() {
		out.Add(events.Init).Setup = &events.Setup{Version: r.Get("version").Text(), Dir: r.Get("cwd").Text()}
	}
	out.TaskID = out.Word(r.Get("agentId"))
	before := len(out.Events())
	reply := r.Get("uuid").Text()
	for part := range r.Get("message").Get("parts").Elements() {
		decodePart(r, part, reply, out)
	}
	if r.Get("subtype").Is("chat_compression") {
		out.Add(events.Compaction).Notice = new(events.Notice)
	}
	decodeSavedUsage(r, reply, out)
	if len(out.Events()) == before {
		out.Ignore(r.Value)
	}
}

func decodePart(r *events.Record, part ndjson.Value, reply string, out *events.Sink) {
	text, call, result := part.Get("text"), part.Get("functionCall"), part.Get("functionResponse")
	switch {
	case call.Exists():
		addCall(call.Get("id"), call.Get("name"), call.Get("args"), out).Reply = reply
	case result.Exists():
		response := result.Get("response")
		failed := response.Get("error").Exists() || r.Get("toolCallResult").Get("status").Is("error")
		addOutcome(result.Get("id"), field.First(response, "error", "output"), failed, out)
	case r.Type == "user":
		if !messages.Notification(text, out) {
			out.Prompt(r.Get("uuid"), text)
		}
	case part.Get("thought").True():
		out.Say(events.Thinking, reply, r.Get("uuid"), text)
	default:
		out.Say(events.Text, reply, r.Get("uuid"), text)
	}
}

// decodeSavedUsage decodes both accounts that a session keeps. Only the telemetry
// has every request, so the session drops the other where there is some.
func decodeSavedUsage(r *events.Record, reply string, out *events.Sink) {
	usage := events.Usage{Reply: reply}
	if m := r.Get("usageMetadata"); m.Exists() {
		usage.Model = out.Word(r.Get("model"))
		usage.Tokens = genai.Tokens(m.Get("promptTokenCount"), m.Get("cachedContentTokenCount"),
			m.Get("candidatesTokenCount"), m.Get("totalTokenCount"), out)
		out.Usage(usage).Mark = markMetadata
	}
	if t := r.Get("systemPayload").Get("uiEvent"); t.Get("event.name").Is("qwen-code.api_response") {
		usage.Model = out.Word(t.Get("model"))
		usage.Tokens = genai.Tokens(t.Get("input_token_count"), t.Get("cached_content_token_count"),
			t.Get("output_token_count"), t.Get("total_token_count"), out)
		usage.Side = t.Get("subagent_name").Exists()
		out.Usage(usage).Mark = markTelemetry
	}
}

// A savedSession passes on one init, and one account of each request.
type savedSession struct {
	begun        bool
	hasTelemetry bool
	pending      messages.PendingTask
}

func (s *savedSession) Next(e *events.Event, emit func(*events.Event)) {
	isRepeat := e.Kind == events.Init && s.begun || e.Mark == markMetadata && s.hasTelemetry
	if isRepeat || s.pending.Take(e, emit) {
		return
	}
	s.begun = s.begun || e.Kind == events.Init
	s.hasTelemetry = s.hasTelemetry || e.Mark == markTelemetry
	emit(e)
}

func (s *savedSession) End(func(*events.Event)) {}
