package claude

import (
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// decodeSystem decodes a record of the type system, which is streamed or saved.
func decodeSystem(r *events.Record, out *events.Sink) {
	switch subtype := out.Word(r.Get("subtype")); {
	case subtype == "init":
		setup := messages.Init(r, out)
		setup.ID = r.Get("uuid").Text()
		setup.Version = r.Get("claude_code_version").Text()
	case subtype == "api_retry":
		addRetry(r.Value, r.Get("error"), out)
	case subtype == "permission_denied":
		decodeDenial(r, out)
	case subtype == "hook_started", subtype == "hook_response":
		decodeHook(r, subtype == "hook_started", out)
	case subtype == "informational" && r.Get("prevent_continuation").True():
		e := out.Add(events.Hook)
		e.Notice = &events.Notice{Status: "blocked", Text: r.Get("content").Text()}
		e.Mark = markBlockingHook
	case subtype == "model_fallback", subtype == "model_refusal_fallback":
		withdraw(r.Get("retracted_message_uuids"), out)
		out.Add(events.Fallback).Notice = &events.Notice{
			Name:   r.Get("fallback_model").Text(),
			Status: r.Get("trigger").Text(),
			Text:   r.Get("original_model").Text(),
		}
	case subtype == "plugin_install":
		status := r.Get("status").Text()
		out.Add(events.PluginInstall).Notice = &events.Notice{
			Name:    r.Get("name").Text(),
			Status:  status,
			Text:    field.Message(r.Get("error")),
			Trouble: status == "failed",
			Ongoing: status == "started",
		}
	case decodeTask(subtype, r, out), decodeCompaction(subtype, r, out):
	default:
		out.Ignore(r.Value)
	}
}

func decodeDenial(r *events.Record, out *events.Sink) {
	out.TaskID = r.Get("agent_id").Text()
	call := messages.DeniedCall(r.Value, out)
	e := out.Add(events.Denial)
	e.Call = &call
	e.Outcome = &events.Outcome{CallID: call.ID, Status: events.CallDenied, Output: r.Get("message").Text()}
}

func decodeHook(r *events.Record, ongoing bool, out *events.Sink) {
	notice := &events.Notice{Name: r.Get("hook_name").Text(), Status: r.Get("outcome").Text(), Ongoing: ongoing}
	// A hook that exits with 2 has not failed: that is how it says no.
	if notice.Status == "error" && r.Get("exit_code").Int() != 2 {
		notice.Trouble = true
		notice.Text = r.Get("stderr").Text()
	}
	out.Add(events.Hook).Notice = notice
}

func decodeCompaction(subtype string, r *events.Record, out *events.Sink) bool {
	var notice events.Notice
	switch {
	case subtype == "compact_boundary":
		about := field.First(r.Value, "compact_metadata", "compactMetadata")
		notice.Name = about.Get("trigger").Text()
		notice.Tokens = field.Count(field.First(about, "pre_tokens", "preTokens"))
	case subtype == "status" && r.Get("status").Is("compacting"):
		notice.Ongoing = true
	case subtype == "status" && r.Get("compact_result").Is("failed"):
		notice = events.Notice{Status: "failed", Trouble: true}
	default:
		return false
	}
	out.Add(events.Compaction).Notice = new(notice)
	return true
}

func decodeTask(subtype string, r *events.Record, out *events.Sink) bool {
	switch subtype {
	case "task_started":
		task := messages.Task(events.TaskStart, r.Value, out)
		// Any new type of task may call tools, so only commands are taken for no agent.
		kind := r.Get("task_type").Text()
		isCommand := kind == "" && task.Type == "" || field.ContainsAny(kind, "bash", "shell", "monitor")
		isHousekeeping := r.Get("ambient").True() || r.Get("skip_transcript").True()
		task.IsAgent = !isCommand && !isHousekeeping
		task.Background = r.Get("is_backgrounded").True() || kind == "local_workflow" || kind == "remote_agent"
	case "task_progress":
		task := messages.Task(events.TaskProgress, r.Value, out)
		task.Text = task.Description
		task.Description = ""
	case "task_updated":
		patch := r.Get("patch")
		task := &events.Task{
			ID:         r.Get("task_id").Text(),
			Status:     field.TaskStatus(patch.Get("status").Text()),
			Text:       patch.Get("error").Text(),
			Background: patch.Get("is_backgrounded").True(),
		}
		if task.Status == events.TaskRunning {
			out.Add(events.TaskProgress).Task = task
		} else {
			out.Add(events.TaskEnd).Task = task
		}
	case "task_notification":
		messages.Task(events.TaskEnd, r.Value, out)
	default:
		return false
	}
	return true
}

func addRetry(v, category ndjson.Value, out *events.Sink) {
	cause := strings.ReplaceAll(field.Message(category), "_", " ")
	if status := v.Get("error_status").Int(); status != 0 {
		cause = strconv.FormatInt(status, 10) + " " + cause
	} else if cause == "unknown" || cause == "" {
		cause = "connection lost"
	}
	out.Add(events.Retry).Attempt = &events.Attempt{
		Number: field.Int(v.Get("attempt")),
		Limit:  field.Int(v.Get("max_retries")),
		Delay:  field.Millis(v.Get("retry_delay_ms")),
		Cause:  strings.TrimSpace(cause),
	}
}

const limitReached = "rejected"

func decodeRateLimit(info ndjson.Value, out *events.Sink) {
	notice := &events.Notice{Name: info.Get("rateLimitType").Text(), Status: info.Get("status").Text()}
	notice.Trouble = notice.Status == limitReached || notice.Status == "allowed_warning"
	if seconds := field.Count(info.Get("resetsAt")); seconds > 0 {
		notice.Until = time.Unix(seconds, 0)
	}
	out.Add(events.RateLimit).Notice = notice
}
