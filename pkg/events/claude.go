package events

import (
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
)

func (d *decoder) claudeRecord(kind string, v ndjson.Value) bool {
	switch kind {
	case "tool_progress":
		d.beginStream(v)
		if retry := v.Get("subagent_retry"); retry.Exists() {
			d.claudeRetry(retry, retry.Get("error_category"))
			break
		}
		// A heartbeat has a made-up id, and the real call where a subagent's parent would be.
		call := either(v.Get("parent_tool_use_id"), v.Get("tool_use_id"))
		d.base.ParentCall = ""
		d.add(ToolProgress).ID = call.Text()
	case "rate_limit_event":
		d.beginStream(v)
		info := v.Get("rate_limit_info")
		notice := &Notice{Name: info.Get("rateLimitType").Text(), Status: info.Get("status").Text()}
		notice.Trouble = notice.Status == "rejected" || notice.Status == "allowed_warning"
		if seconds := count(info.Get("resetsAt")); seconds > 0 {
			notice.Until = time.Unix(seconds, 0)
		}
		d.add(RateLimit).Notice = notice
	case "conversation_reset":
		d.beginStream(v)
		d.add(Reset)
	default:
		return false
	}
	return true
}

func (d *decoder) claudeSystem(subtype string, v ndjson.Value) {
	switch subtype {
	case "api_retry":
		d.claudeRetry(v, v.Get("error"))
	case "task_started", "task_progress", "task_updated", "task_notification":
		d.claudeTask(subtype, v)
	case "permission_denied":
		d.base.TaskID = v.Get("agent_id").Text()
		call := d.deniedCall(v)
		e := d.add(Denial)
		e.Call, e.Text = &call, v.Get("message").Text()
	case "hook_started", "hook_response":
		// A hook that exits with 2 has not failed: that is how it says no.
		failed := v.Get("outcome").Is("error") && v.Get("exit_code").Int() != 2
		e := d.add(Hook)
		e.Notice = &Notice{Name: v.Get("hook_name").Text(), Status: v.Get("outcome").Text(), Trouble: failed, Ongoing: subtype == "hook_started"}
		if failed {
			e.Text = v.Get("stderr").Text()
		}
	case "plugin_install":
		status := v.Get("status").Text()
		e := d.add(PluginInstall)
		e.Notice = &Notice{Name: v.Get("name").Text(), Status: status, Trouble: status == "failed", Ongoing: status == "started"}
		e.Text = errorText(v.Get("error"))
	case "status":
		if v.Get("status").Is("compacting") {
			d.add(Compaction).Notice = &Notice{Ongoing: true}
		} else if v.Get("compact_result").Is("failed") {
			d.add(Compaction).Notice = &Notice{Status: "failed", Trouble: true}
		}
	case "compact_boundary":
		about := firstOf(v, "compact_metadata", "compactMetadata")
		d.add(Compaction).Notice = &Notice{Name: about.Get("trigger").Text(), Tokens: count(firstOf(about, "pre_tokens", "preTokens"))}
	case "model_fallback", "model_refusal_fallback":
		d.withdrawals(v.Get("retracted_message_uuids"))
		e := d.add(Fallback)
		e.Notice = &Notice{Name: v.Get("fallback_model").Text(), Status: v.Get("trigger").Text()}
		e.Text = v.Get("original_model").Text()
	case "informational":
		if v.Get("prevent_continuation").True() {
			e := d.add(Hook)
			e.Notice, e.Text = &Notice{Status: hookBlocked}, v.Get("content").Text()
		}
	}
}

const hookBlocked = "blocked"

func (d *decoder) claudeTask(subtype string, v ndjson.Value) {
	switch subtype {
	case "task_started":
		task := d.task(TaskStart, v)
		housekeeping := v.Get("ambient").True() || v.Get("skip_transcript").True()
		task.IsAgent, task.Background = v.Get("task_type").Is("local_agent") && !housekeeping, v.Get("is_backgrounded").True()
	case "task_progress":
		task := d.task(TaskProgress, v)
		task.Text, task.Description = task.Description, ""
	case "task_updated":
		patch := v.Get("patch")
		task := &Task{ID: v.Get("task_id").Text(), Status: taskStatus(patch.Get("status").Text()), Text: patch.Get("error").Text()}
		task.Background = patch.Get("is_backgrounded").True()
		if task.Status == TaskRunning {
			d.add(TaskProgress).Task = task
		} else {
			d.add(TaskEnd).Task = task
		}
	default:
		d.task(TaskEnd, v)
	}
}

func (d *decoder) claudeRetry(v, category ndjson.Value) {
	cause := strings.ReplaceAll(errorText(category), "_", " ")
	if status := v.Get("error_status").Int(); status != 0 {
		cause = strconv.FormatInt(status, 10) + " " + cause
	} else if cause == "unknown" || cause == "" {
		cause = "connection lost"
	}
	d.add(Retry).Attempt = &Attempt{
		Number: int(count(v.Get("attempt"))), Limit: int(count(v.Get("max_retries"))),
		Delay: millis(v.Get("retry_delay_ms")), Cause: strings.TrimSpace(cause),
	}
}

// claudeAPIError decodes an error that is dressed as the assistant's text.
func (d *decoder) claudeAPIError(v, message ndjson.Value) bool {
	category := v.Get("error")
	flagged := category.Kind() == ndjson.String || v.Get("isApiErrorMessage").True() || v.Get("is_api_error_message").True()
	// Before there were flags, only the made-up model gave it away.
	if !flagged && (!hasPrefix(message.Get("model"), "<synthetic>") || !strings.HasPrefix(blocksText(message.Get("content")), "API Error")) {
		return false
	}
	e := d.add(Failure)
	e.Text, e.ID = blocksText(message.Get("content")), category.Text()
	d.identify(e, nil, 0)
	return true
}

func isClaudeContinuation(text ndjson.Value) bool {
	return hasPrefix(text, "Output token limit hit.") || hasPrefix(text, "Your response above was cut off") ||
		hasPrefix(text, "Your response was cut off")
}

// claudeState carries the reasons that precede a result over to it.
type claudeState struct {
	category string // of the error that was the main agent's last word
	blocked  string // why a hook has ended the turn
}

func (s *claudeState) mend(e *Event) {
	switch e.Kind {
	case Failure:
		if e.IsMain() {
			s.category = e.ID
		}
		e.ID = ""
	case Hook:
		if e.Notice.Status == hookBlocked {
			s.blocked = e.Text
		}
	case Init, Text, ToolCall:
		if e.IsMain() {
			*s = claudeState{}
		}
	case Result:
		r := e.Report
		if r.Ending == Errored && (s.category == "rate_limit" || s.category == "overloaded" || s.category == "server_error") {
			r.Transient = true
		}
		if s.blocked != "" && (r.Ending == Succeeded || r.Ending == StoppedByHook) {
			r.Ending, r.Answer, r.Error = StoppedByHook, "", s.blocked
		}
		*s = claudeState{}
	}
}
