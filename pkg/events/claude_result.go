package events

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// refineClaudeReport adds the fields of a result that only Claude has.
func refineClaudeReport(r *Report, v ndjson.Value) {
	r.Cost = cost(firstOf(v, "total_cost_usd", "total_cost", "cost_usd"))
	r.Unprompted = v.Get("origin").Get("kind").Is("task-notification")
	if usage := v.Get("modelUsage"); usage.Exists() {
		r.Totals = claudeSpends(usage)
	}
	if fresh := v.Get("model_usage_since_last_result"); fresh.Kind() == ndjson.Object {
		r.Fresh = claudeSpends(fresh)
	}
	stats := v.Get("subagent_stats")
	r.Subagents = Tally{int(count(stats.Get("spawned"))), int(count(stats.Get("completed"))), int(count(stats.Get("failed")))}

	reason := v.Get("terminal_reason").Text()
	switch status := int(v.Get("api_error_status").Int()); {
	case r.Ending == Errored && status != 0:
		r.Transient = isTransientStatus(status)
	case r.Ending == Errored && (reason == "api_error" || strings.HasPrefix(r.Error, "API Error") || strings.HasPrefix(r.Error, "Claude AI usage limit")):
		r.Transient = !v.Get("stop_reason").Is("refusal") && isTransientMessage(r.Error)
	case r.Ending != Succeeded:
	case reason == "hook_stopped" || reason == "stop_hook_prevented":
		r.Ending, r.Answer, r.Error = StoppedByHook, "", "a hook ended the run early"
	case v.Get("prompt_ending").Get("kind").Is("blocked_by_hook") || v.Get("num_turns").Int() == 0 && strings.Contains(r.Answer, "operation blocked by hook"):
		r.Ending, r.Answer, r.Error = StoppedByHook, "", cmp.Or(r.Answer, "a hook blocked the prompt")
	}
}

func claudeSpends(byModel ndjson.Value) Spends {
	spends := Spends{}
	for model, usage := range byModel.Members() {
		spends.Add(Spend{
			Model: string(model),
			Tokens: Tokens{
				Input: count(usage.Get("inputTokens")), CacheWrite: count(usage.Get("cacheCreationInputTokens")),
				CacheRead: count(usage.Get("cacheReadInputTokens")), Output: count(usage.Get("outputTokens")),
			},
			Cost: cost(usage.Get("costUSD")),
		})
	}
	return spends
}
