package events

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

func (d *decoder) geminiRecord(kind string, v ndjson.Value) bool {
	begin := func() { d.begin(geminiStream, v.Get("session_id"), v.Get("timestamp")) }
	switch id := v.Get("tool_id"); {
	case kind == "init" && v.Get("model").Exists():
		begin()
		d.add(Init).Setup = &Setup{Model: v.Get("model").Text()}
	case kind == "message" && v.Get("role").Is("user") && v.Get("timestamp").Exists():
		begin()
		d.prompt(v.Get("content"), ndjson.Value{})
	case kind == "message" && v.Get("content").Kind() == ndjson.String && v.Get("timestamp").Exists():
		begin()
		e := d.add(TextDelta)
		e.Text, e.hint.mark = v.Get("content").Text(), markFragment
	case kind == "tool_use" && id.Exists():
		begin()
		d.toolCall(id, d.word(v.Get("tool_name")), v.Get("parameters"))
	case kind == "tool_result" && id.Exists():
		begin()
		output := either(v.Get("error").Get("message"), v.Get("output"))
		// A failing command is a success here, with a code only if it was silent.
		code := exitedWith(output)
		d.toolResult(id, output, v.Get("status").Is("error") || code != 0).ExitCode = code
	case kind == "error" && v.Get("severity").Exists():
		begin()
		d.add(Failure).Text = v.Get("message").Text()
	case kind == "result":
		begin()
		stats := v.Get("stats")
		r := d.geminiReport(v, !v.Get("status").Is("success"))
		r.Duration, r.Calls = millis(stats.Get("duration_ms")), int(count(stats.Get("tool_calls")))
	default:
		return false
	}
	return true
}

// geminiObject decodes the single object of -o json, which has no type.
func (d *decoder) geminiObject(v ndjson.Value) bool {
	if !v.Get("stats").Get("models").Exists() && (!v.Get("session_id").Exists() || !v.Get("error").Get("message").Exists()) {
		return false
	}
	d.begin(geminiStream, v.Get("session_id"), ndjson.Value{})
	r := d.geminiReport(v, v.Get("error").Exists())
	r.Calls = int(count(v.Get("stats").Get("tools").Get("totalCalls")))
	return true
}

func (d *decoder) geminiReport(v ndjson.Value, failed bool) *Report {
	r := &Report{Answer: v.Get("response").Text(), Fresh: Spends{}}
	if failed {
		r.fail(errorText(v.Get("error")))
		if v.Get("error").Get("type").Is("FatalTurnLimitedError") {
			r.Ending = LimitReached
		}
	}
	add := func(model string, stats ndjson.Value) {
		tokens := generated(stats.Get("input_tokens"), stats.Get("cached"), stats.Get("output_tokens"), stats.Get("total_tokens"))
		if t := stats.Get("tokens"); t.Exists() {
			tokens = generated(t.Get("prompt"), t.Get("cached"), t.Get("candidates"), t.Get("total"))
		}
		r.Fresh.Add(Spend{Model: model, Tokens: tokens})
	}
	for model, stats := range v.Get("stats").Get("models").Members() {
		add(string(model), stats)
	}
	if len(r.Fresh) == 0 {
		add("", v.Get("stats"))
	}
	d.add(Result).Report = r
	return r
}

// generated reads counts in the manner of Gemini's API, where the prompt
// includes the cache, and only the total includes thinking.
func generated(prompt, cached, output, total ndjson.Value) Tokens {
	return Tokens{Input: count(prompt), CacheRead: count(cached), Output: max(count(output), count(total)-count(prompt))}.withoutCached()
}

// geminiState joins the fragments of a reply, whose end nothing marks.
type geminiState struct {
	reply   *Event
	text    strings.Builder
	failure string // which a failed result may leave out
}

func (s *geminiState) mend(out *sequence, e *Event) bool {
	if e.hint.mark == markFragment {
		if s.reply == nil {
			s.reply = e.sibling(Text)
			s.reply.Raw = nil
		}
		s.text.WriteString(e.Text)
		return out.want&WantDeltas != 0
	}
	if e.Kind == Other || e.Kind == Noise {
		return true
	}
	s.endReply(out)
	switch e.Kind {
	case Init:
		s.failure = ""
	case Failure:
		s.failure = e.Text
	case Result:
		if r := e.Report; r.Ending == Errored {
			r.Error = cmp.Or(r.Error, s.failure, "no reason is given")
			r.Transient = isTransientMessage(r.Error)
		}
	}
	return true
}

func (s *geminiState) endReply(out *sequence) {
	if text := s.text.String(); strings.TrimSpace(text) != "" {
		s.reply.Text = text
		out.emit(s.reply)
	}
	s.reply = nil
	s.text.Reset()
}
