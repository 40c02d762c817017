package codex

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A saved thread tells most things twice: as a response_item, which is what the
// model saw, and as an event_msg, which is what a person saw. Text comes from the
// events, since the CLI puts messages of its own among the others. Calls come from
// the response items, since some have no event.

func recognizeSaved(r *events.Record) events.Claim {
	payload := r.Get("payload")
	if payload.Kind() != ndjson.Object {
		return events.Claim{}
	}
	switch r.Type {
	case "session_meta":
		return claimThread(r, payload)
	case "response_item", "event_msg", "turn_context", "token_usage_record", "compacted":
		return events.Claim{Fit: events.Own}
	case "world_state", "additional_tools":
		return events.Claim{Fit: events.Aside}
	}
	if r.Type == "" || !r.Get("timestamp").Exists() {
		return events.Claim{}
	}
	return events.Claim{Fit: events.Unfamiliar}
}

// claimThread gives a subagent's thread to the session at its root. Where that is
// not named, it is the session that was read last.
func claimThread(r *events.Record, meta ndjson.Value) events.Claim {
	claim := events.Claim{Fit: events.Own, Place: events.Opening, Session: meta.Get("id")}
	switch named := threadInName(r.Source); {
	case r.Line > 1 && named != "" && !claim.Session.Is(named):
		// A fork's file may go on with a copy of its origin's.
		return events.Claim{Fit: events.Own}
	case !parentThread(meta).Exists():
	case meta.Get("session_id").Exists() && !meta.Get("session_id").Is(claim.Session.Text()):
		claim.Session = meta.Get("session_id")
	case spawning(meta).Get("depth").Int() > 1:
		return events.Claim{Fit: events.Own}
	default:
		claim.Session = parentThread(meta)
	}
	return claim
}

func spawning(meta ndjson.Value) ndjson.Value {
	return meta.Get("source").Get("subagent").Get("thread_spawn")
}

func parentThread(meta ndjson.Value) ndjson.Value {
	return field.Either(meta.Get("parent_thread_id"), spawning(meta).Get("parent_thread_id"))
}

func decodeSaved(r *events.Record, out *events.Sink) {
	out.Time = field.Time(r.Get("timestamp"))
	before := len(out.Events())
	switch payload := r.Get("payload"); r.Type {
	case "session_meta":
		setup := &events.Setup{Version: payload.Get("cli_version").Text(), Dir: payload.Get("cwd").Text()}
		out.Add(events.Init).Setup = setup
	case "turn_context":
		out.Block(events.Other, events.Block{Text: out.Word(payload.Get("model"))}).Mark = markModel
		out.Ignore(r.Value)
	case "token_usage_record":
		spend := events.Spend{Model: out.Word(payload.Get("model")), Tokens: tokens(payload.Get("usage"), out)}
		out.Usage(events.Usage{Spend: spend})
	case "compacted":
		out.Add(events.Compaction).Notice = new(events.Notice)
	case "response_item":
		decodeResponseItem(payload, out)
	case "event_msg":
		decodeEvent(payload, out)
	case "world_state", "additional_tools":
	default:
		out.Unknown(r.Value)
	}
	if len(out.Events()) == before {
		out.Ignore(r.Value)
	}
}

func decodeResponseItem(item ndjson.Value, out *events.Sink) {
	switch string(item.Get("type").Quoted()) {
	case "message":
		for part := range item.Get("content").Elements() {
			text := part.Get("text")
			if field.HasPrefix(text, "<subagent_notification>") && item.Get("role").Is("user") {
				notice := ndjson.Parse([]byte(messages.Tag(text.Text(), "subagent_notification")))
				addAgentEnd(field.First(notice, "agent_id", "agent_path").Text(), notice.Get("status"), out)
			}
		}
	case "function_call":
		addModelCall(item, out.Embedded(item.Get("arguments")), out)
	case "custom_tool_call":
		addModelCall(item, item.Get("input"), out)
	case "local_shell_call":
		out.Call(item.Get("call_id"), "shell", item.Get("action"))
	case "tool_search_call":
		out.Call(item.Get("call_id"), "tool_search", item.Get("arguments"))
	case "web_search_call":
		out.Call(item.Get("id"), "web_search", item.Get("action"))
		out.Outcome(item.Get("id"), ndjson.Value{}, item.Get("status").Is("failed"))
	case "function_call_output", "custom_tool_call_output", "tool_search_output":
		decodeOutput(item.Get("call_id"), item.Get("output"), out)
	case "reasoning", "compaction", "ghost_snapshot", "additional_tools":
	default:
		out.Unknown(item)
	}
}

func decodeEvent(event ndjson.Value, out *events.Sink) {
	switch kind := out.Word(event.Get("type")); kind {
	case "token_count":
		if info := event.Get("info"); info.Exists() {
			// The total that a request has led to stands in for its id.
			total := string(info.Get("total_token_usage").Raw())
			spend := events.Spend{Tokens: tokens(info.Get("last_token_usage"), out)}
			out.Usage(events.Usage{Reply: total, Spend: spend}).Mark = markTokenCount
		}
	case "item_completed":
		first := len(out.Events())
		decodeSavedItem(event, out)
		markAll(out.Events()[first:], markItem)
	case "exec_command_end", "patch_apply_end", "mcp_tool_call_end":
		// The releases before items tell the same in these.
		first := len(out.Events())
		decodeToolItem(kind, event.Get("call_id"), event, out)
		markAll(out.Events()[first:], markItem)
	case "user_message":
		out.Prompt(ndjson.Value{}, event.Get("message"))
	case "agent_message":
		out.Say(events.Text, "", ndjson.Value{}, event.Get("message"))
	case "agent_reasoning":
		out.Say(events.Thinking, "", ndjson.Value{}, event.Get("text"))
	case "task_complete", "turn_complete", "turn_aborted":
		decodeTurnEnd(event, out)
	case "task_started", "turn_started", "thread_settings_applied", "context_compacted", "web_search_end":
	default:
		out.Unknown(event)
	}
}

func markAll(added []events.Event, mark uint8) {
	for i := range added {
		added[i].Mark = mark
	}
}

func decodeSavedItem(event ndjson.Value, out *events.Sink) {
	item := event.Get("item")
	switch kind := out.Word(item.Get("type")); kind {
	case "UserMessage":
		e := out.Prompt(item.Get("id"), ndjson.Value{})
		if out.Want.Has(events.WantPrompts) {
			e.Block.Text = events.TextOf(item.Get("content"))
		}
	case "AgentMessage":
		if text := events.TextOf(item.Get("content")); strings.TrimSpace(text) != "" {
			out.Block(events.Text, events.Block{Text: text})
		}
	case "Reasoning":
		for text := range item.Get("summary_text").Elements() {
			out.Say(events.Thinking, "", ndjson.Value{}, text)
		}
	case "CommandExecution", "FileChange", "McpToolCall", "CollabAgentToolCall":
		first := len(out.Events())
		decodeToolItem(kind, item.Get("id"), item, out)
		if started := field.UnixMillis(event.Get("started_at_ms")); !started.IsZero() {
			out.Events()[first].Time = started
		}
	case "ContextCompaction", "WebSearch":
	default:
		out.Unknown(item)
	}
}

func decodeTurnEnd(event ndjson.Value, out *events.Sink) {
	task := &events.Task{
		Status:   events.TaskCompleted,
		Text:     event.Get("last_agent_message").Text(),
		Duration: field.Millis(event.Get("duration_ms")),
	}
	if failure := event.Get("error"); failure.Exists() {
		task.Status = events.TaskFailed
		task.Text = field.Message(failure)
		out.Failure(task.Text)
	} else if event.Get("type").Is("turn_aborted") {
		task.Status = events.TaskStopped
	}
	e := out.Add(events.TaskEnd)
	e.Task = task
	e.Mark = markThreadEnd
}

// addAgentEnd adds the end of a subagent, if its state is one. That is a word, or
// an object with the word for its key and the subagent's last text.
func addAgentEnd(thread string, state ndjson.Value, out *events.Sink) {
	task := &events.Task{ID: thread, Status: field.TaskStatus(state.Text())}
	for word, text := range state.Members() {
		task.Status = field.TaskStatus(string(word))
		task.Text = text.Text()
	}
	if task.Status != events.TaskRunning {
		out.Add(events.TaskEnd).Task = task
	}
}
