package events

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

func (d *decoder) qwenSystem(subtype string, data ndjson.Value) {
	switch subtype {
	case "session_start":
		d.base.Dialect = qwenDual
		d.add(Init).Setup = &Setup{Version: data.Get("version").Text(), Dir: data.Get("cwd").Text()}
	case "retry":
		// An abandoned attempt has been published like any other text.
		if !data.Get("preserveText").True() {
			d.add(Withdrawal)
		}
		d.add(Retry).Attempt = &Attempt{
			Number: int(count(data.Get("attempt"))), Limit: int(count(data.Get("maxRetries"))), Delay: millis(data.Get("delayMs")),
		}
	case "model_fallback":
		d.add(Withdrawal)
		e := d.add(Fallback)
		e.Notice, e.Text = &Notice{Name: data.Get("toModel").Text()}, data.Get("fromModel").Text()
		if status := data.Get("statusCode").Int(); status != 0 {
			e.Notice.Status = strconv.FormatInt(status, 10)
		}
	case "task_started":
		task := d.task(TaskStart, data)
		task.IsAgent, task.Background = task.Type != "", true
	case "task_notification":
		d.task(TaskEnd, data)
	}
}

// unwrapQwenCall returns the real tool behind the tool_call wrapper.
func unwrapQwenCall(tool string, input ndjson.Value) (string, ndjson.Value) {
	if tool == "tool_call" && input.Get("name").Text() != "" {
		return input.Get("name").Text(), input.Get("arguments")
	}
	return tool, input
}

// isRedacted reports whether Qwen saved a placeholder for a call's arguments.
func isRedacted(input ndjson.Value) bool { return input.Get("__redacted").Exists() }

// refineQwenOutcome reads Qwen's set phrases, and reports whether it met one.
func (d *decoder) refineQwenOutcome(o *Outcome, output ndjson.Value) bool {
	// Most output starts with none of the phrases' letters.
	if quoted := output.Quoted(); o.Status != CallError && (len(quoted) == 0 || quoted[0] != 'S' && quoted[0] != 'B' && quoted[0] != 'C') {
		return false
	}
	line, _, _ := strings.Cut(o.Output, "\n")
	switch {
	case hasPrefix(output, "Skipped: this turn's structured_output"):
		o.Status, o.Output = CallSkipped, output.Text()
	case hasPrefix(output, "Background agent launched"):
		o.Task = &Task{Status: TaskRunning, Background: true}
	case hasPrefix(output, "Subagent execution failed"):
		o.Status, o.Output, o.Task = CallError, output.Text(), &Task{Status: TaskFailed}
	case hasPrefix(output, "Command exited with code: "):
		o.ExitCode = exitedWith(output)
	case hasPrefix(output, "Command: ") && bytes.Contains(output.Quoted(), []byte(`\nExit Code: `)):
		o.ExitCode, o.Output = parseQwenCommand(output.Text())
		o.Lines = countLines(o.Output)
	case o.Status != CallError:
		return false
	case strings.HasPrefix(line, "[Operation Cancelled]"),
		strings.HasPrefix(line, "This ") && strings.Contains(line, " was denied by permission rules"),
		strings.Contains(line, " requires permission to use ") && strings.Contains(line, " declined"):
		o.Status = CallDenied
	default:
		return false
	}
	return true
}

// parseQwenCommand takes the output and the exit code from the form that Qwen
// fills in for the model.
func parseQwenCommand(form string) (code int, output string) {
	const codeLead = "\nExit Code: "
	at := strings.LastIndex(form, codeLead)
	if at < 0 {
		return 0, form
	}
	_, output, _ = strings.Cut(form[:at], "\nOutput: ")
	output = strings.TrimSuffix(output, "\nError: (none)")
	return leadingNumber(form[at+len(codeLead):]), strings.TrimPrefix(output, "(empty)")
}

func isQwenResult(v ndjson.Value) bool {
	return v.Get("error").Kind() == ndjson.Object || v.Get("structured_result").Exists() ||
		v.Get("usage").Get("total_tokens").Exists() || v.Get("stats").Exists() || hasPrefix(v.Get("result"), qwenErrorLead)
}

func refineQwenReport(r *Report, v ndjson.Value) {
	r.Anonymous = r.Ending == Errored && r.Duration == 0 && r.Own == Tokens{} && v.Get("num_turns").Int() == 0
	var sum Tokens
	for model, stats := range v.Get("stats").Get("models").Members() {
		tokens := stats.Get("tokens")
		spend := Tokens{Input: count(tokens.Get("prompt")), CacheRead: count(tokens.Get("cached")), Output: count(tokens.Get("candidates"))}
		r.Totals.Add(Spend{Model: string(model), Tokens: spend.withoutCached()})
		sum = sum.Plus(spend)
	}
	if sum != r.Own {
		r.Totals = nil
	}
}

// Qwen puts an API error into the assistant's text, even in mid-sentence.
const qwenErrorLead = "[API Error:"

// markQwenAPIError marks the block just added if it may end in such an error.
// A reply that only quotes one has used tokens, which a failed one has not.
func (d *decoder) markQwenAPIError(text, usage ndjson.Value) {
	if bytes.Contains(text.Quoted(), []byte(qwenErrorLead)) && apiTokens(usage) == (Tokens{}) {
		e := &d.events[len(d.events)-1]
		e.Text, e.hint.mark = text.Text(), markAPIError
	}
}

// cutQwenError splits text before the error that it ends in. Advice may follow
// the error on further lines.
func cutQwenError(text string) (before, message string) {
	at := strings.LastIndex(text, qwenErrorLead)
	if at < 0 || !strings.HasSuffix(text, "]") && !strings.Contains(text[at:], "]\n") {
		return text, ""
	}
	return text[:at], text[at:]
}

type qwenState struct {
	apiError  string // that was the main agent's last word
	answered  bool   // the main agent's last word was sound text
	announced bool   // a retry, which a second event will repeat
}

func (s *qwenState) mend(out *sequence, e *Event) bool {
	switch e.Kind {
	case ReplyStart:
		// The blocks of a reply get ids of their own.
		e.Reply = ""
	case TextDelta:
		return !strings.HasPrefix(e.Text, qwenErrorLead)
	case Init, ToolCall, Text:
		if !e.IsMain() {
			break
		}
		*s = qwenState{answered: e.Kind == Text}
		if e.hint.mark == markAPIError {
			return s.splitError(out, e)
		}
	case Usage:
		e.Spend.Tokens, e.Spend.Provisional = e.Spend.Tokens.withoutCached(), false
	case ToolResult:
		e.Outcome.MayBeDenial = false
	case Retry:
		repeated := s.announced && e.Attempt.Number == 0
		s.announced = e.Attempt.Number != 0
		return !repeated
	case Result:
		s.mendReport(e.Report)
	}
	return true
}

func (s *qwenState) splitError(out *sequence, e *Event) bool {
	if e.Text, s.apiError = cutQwenError(e.Text); s.apiError == "" {
		return true
	}
	if strings.TrimSpace(e.Text) != "" {
		out.emit(e)
	}
	failure := e.sibling(Failure)
	failure.Text, s.answered = s.apiError, false
	out.emit(failure)
	return false
}

func (s *qwenState) mendReport(r *Report) {
	// Version 0.15 reports an API error as a success.
	if r.Ending == Succeeded && (s.apiError != "" || !s.answered && strings.HasPrefix(r.Answer, qwenErrorLead)) {
		r.fail(cmp.Or(s.apiError, r.Answer))
	}
	r.Transient = r.Ending == Errored && strings.Contains(r.Error, qwenErrorLead) && isTransientMessage(r.Error)
	// Usage is that of the whole session, subagents included.
	if r.Totals == nil && r.Own != (Tokens{}) {
		r.Totals = Spends{{Tokens: r.Own.withoutCached()}}
	}
	r.Own = Tokens{}
	if !r.Anonymous {
		*s = qwenState{}
	}
}
