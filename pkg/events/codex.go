package events

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

func (d *decoder) codexRecord(kind string, v ndjson.Value) bool {
	d.begin(codexStream, v.Get("thread_id"), ndjson.Value{})
	switch kind {
	case "thread.started":
		d.add(Init).Setup = &Setup{}
	case "turn.started":
		d.add(ReplyStart)
	case "item.started", "item.updated", "item.completed":
		d.codexItem(v.Get("item"), kind == "item.completed")
	case "turn.completed":
		usage := v.Get("usage")
		tokens := Tokens{
			Input: count(usage.Get("input_tokens")), CacheWrite: count(usage.Get("cache_write_input_tokens")),
			CacheRead: count(usage.Get("cached_input_tokens")), Output: count(usage.Get("output_tokens")),
		}.withoutCached()
		tokens.Input = max(tokens.Input-tokens.CacheWrite, 0)
		d.add(Result).Report = &Report{Totals: Spends{{Tokens: tokens}}, OmitsSubagents: true}
	case "turn.failed":
		message := errorText(v.Get("error"))
		d.add(Result).Report = &Report{Ending: Errored, Error: message, Transient: isTransientMessage(message)}
	case "error":
		// Any agent may come to use so plain a type.
		d.base.Dialect = nil
		d.codexError(v.Get("message").Text())
	default:
		return false
	}
	return true
}

// codexError decodes an error, which is not fatal: retries are told this way too.
func (d *decoder) codexError(message string) {
	retry, ok := strings.CutPrefix(message, "Reconnecting... ")
	if !ok {
		d.add(Failure).Text = message
		return
	}
	_, limit, _ := strings.Cut(retry, "/")
	_, cause, _ := strings.Cut(retry, " (")
	d.add(Retry).Attempt = &Attempt{Number: leadingNumber(retry), Limit: leadingNumber(limit), Cause: strings.TrimSuffix(cause, ")")}
}

func (d *decoder) codexItem(item ndjson.Value, completed bool) {
	id := item.Get("id")
	switch kind := d.word(item.Get("type")); kind {
	case "agent_message":
		if text := item.Get("text").Text(); completed && strings.TrimSpace(text) != "" {
			e := d.add(Text)
			e.Text, e.Reply = text, id.Text()
		}
	case "reasoning":
		if completed {
			d.block(Thinking, item.Get("text"), id)
		}
	case "todo_list":
		d.add(PlanUpdate).Plan = plan(item)
	case "error":
		d.add(Failure).Text = item.Get("message").Text()
	case "command_execution", "file_change", "mcp_tool_call", "collab_tool_call", "web_search":
		d.codexCall(kind, item)
		if completed {
			d.codexOutcome(item)
		}
	}
}

// codexCall decodes the call in a snapshot of an item. Some items come only
// once, completed, so every snapshot gives one and mending keeps the first.
func (d *decoder) codexCall(kind string, item ndjson.Value) {
	tool, input := kind, item
	switch kind {
	case "mcp_tool_call":
		tool, input = "mcp__"+item.Get("server").Text()+"__"+item.Get("tool").Text(), item.Get("arguments")
	case "collab_tool_call":
		tool = item.Get("tool").Text()
	}
	e := d.toolCall(item.Get("id"), tool, input)
	if kind != "mcp_tool_call" && d.wants(WantInputs) {
		e.Call.Input = codexArguments(item)
	}
	switch kind {
	case "command_execution":
		e.Call.Subject = unwrapShell(e.Call.Subject)
	case "file_change":
		var paths []string
		for change := range item.Get("changes").Elements() {
			paths = append(paths, change.Get("path").Text())
			e.Call.Creates = e.Call.Creates || change.Get("kind").Is("add") || change.Get("kind").Get("type").Is("add")
		}
		e.Call.Subject = strings.Join(paths, "\n")
	}
}

// codexArguments picks the input out of an item, which holds its output too.
func codexArguments(item ndjson.Value) JSON {
	for _, key := range []string{"command", "changes", "query", "prompt"} {
		if value := item.Get(key); value.Exists() {
			return JSON(`{"` + key + `":` + string(value.Raw()) + `}`)
		}
	}
	return JSON("{}")
}

// unwrapShell returns the script in `bash -c 'script'`, if it is quoted plainly.
func unwrapShell(command string) string {
	shell, rest, _ := strings.Cut(command, " ")
	flag, script, _ := strings.Cut(rest, " ")
	if !strings.HasSuffix(shell, "sh") || flag != "-c" && flag != "-lc" {
		return command
	}
	if len(script) > 1 && script[0] == '\'' && strings.IndexByte(script[1:], '\'') == len(script)-2 {
		return script[1 : len(script)-1]
	}
	if !strings.ContainsAny(script, ` '"\`) {
		return script
	}
	return command
}

func (d *decoder) codexOutcome(item ndjson.Value) {
	status := item.Get("status")
	output := either(item.Get("aggregated_output"), either(item.Get("error").Get("message"), item.Get("result").Get("content")))
	o := d.toolResult(item.Get("id"), output, status.Is("failed") || status.Is("declined"))
	o.ExitCode = int(item.Get("exit_code").Int())
	if status.Is("declined") {
		o.Status = CallDenied
	}
	for thread, state := range item.Get("agents_states").Members() {
		task := &Task{ID: string(thread), Status: taskStatus(state.Get("status").Text()), Text: state.Get("message").Text()}
		if item.Get("tool").Is("spawn_agent") {
			// The stream need not mention the agent ever again.
			task.Status, task.Background, o.Task = TaskUnknown, true, task
		} else if task.Status != TaskRunning {
			d.add(TaskEnd).Task = task
		}
	}
}

type codexState struct {
	open   map[string]bool // the calls that were announced and have not ended
	answer string
}

func (s *codexState) mend(e *Event) bool {
	switch e.Kind {
	case Init, ReplyStart:
		*s = codexState{}
	case Text:
		s.answer = e.Text
	case ToolCall:
		if s.open == nil {
			s.open = map[string]bool{}
		}
		repeated := s.open[e.Call.ID]
		s.open[e.Call.ID] = true
		return !repeated
	case ToolResult:
		delete(s.open, e.Outcome.CallID)
	case Result:
		if e.Report.Ending != Succeeded {
			break
		}
		// Under --output-schema the payload is the last message.
		e.Report.Answer = s.answer
		if payload := ndjson.Parse([]byte(s.answer)); payload.Kind() == ndjson.Object {
			e.Report.Payload = bytes.Clone(payload.Raw())
		}
	}
	return true
}
