package claude

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/agents/internal/apierror"
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func decodeResult(r *events.Record, out *events.Sink) {
	report := messages.Result(r, out)
	report.Local = report.Local || r.Get("local_command").Exists()
	report.Unprompted = r.Get("origin").Get("kind").Is("task-notification")
	report.EarlierTurns = field.Int(r.Get("result_index"))
	stats := r.Get("subagent_stats")
	report.Subagents = events.Tally{
		Started:   field.Int(stats.Get("spawned")),
		Completed: field.Int(stats.Get("completed")),
		Failed:    field.Int(stats.Get("failed")),
	}
	readSpending(report, r, out)
	switch report.Ending {
	case events.Errored:
		explainError(report, r)
	case events.Claimed:
		weighSuccess(report, r)
	}
}

func readSpending(report *events.Report, r *events.Record, out *events.Sink) {
	report.Cost = field.Cost(field.First(r.Value, "total_cost_usd", "total_cost", "cost_usd"))
	if usage := r.Get("modelUsage"); usage.Exists() {
		report.Totals = spends(usage, out)
		report.Cost.Estimated = report.Totals.Sum().Cost.Estimated
	}
	if fresh := r.Get("model_usage_since_last_result"); fresh.Kind() == ndjson.Object {
		report.Fresh = spends(fresh, out)
	}
}

func spends(byModel ndjson.Value, out *events.Sink) events.Spends {
	all := events.Spends{}
	for model, usage := range byModel.Members() {
		spend := events.Spend{
			Model: string(model),
			Tokens: field.Counts{
				Input:      usage.Get("inputTokens"),
				CacheWrite: usage.Get("cacheCreationInputTokens"),
				CacheRead:  usage.Get("cacheReadInputTokens"),
				Output:     usage.Get("outputTokens"),
			}.Tokens(out),
			Cost: field.Cost(usage.Get("costUSD")),
		}
		spend.Cost.Estimated = spend.Cost.Known && usage.Get("costBasis").Is("unknown")
		all.Add(spend)
	}
	return all
}

// weighSuccess looks at how a turn ended that claims success. Of the many
// reasons, only "completed" means that the work ended by itself.
func weighSuccess(report *events.Report, r *events.Record) {
	reason, stop := r.Get("terminal_reason").Text(), r.Get("stop_reason").Text()
	isBlocked := r.Get("prompt_ending").Get("kind").Is("blocked_by_hook") ||
		report.Local && strings.Contains(report.Answer, "operation blocked by hook")
	switch {
	case reason == "hook_stopped", reason == "stop_hook_prevented":
		report.Stop(events.StoppedByHook, "a hook ended the run early")
	case isBlocked:
		report.Stop(events.StoppedByHook, cmp.Or(report.Answer, "a hook blocked the prompt"))
	case reason != "" && reason != "completed":
		report.Stop(events.StoppedEarly, "it ended with the reason "+reason)
	case stop == "max_tokens":
		report.Stop(events.StoppedEarly, "its answer was cut at the output limit")
		report.Remedy = events.RaiseLimit
	case stop == "tool_use" && report.Payload != nil:
		report.Ending = events.Succeeded
	case stop == "tool_use":
		report.Stop(events.StoppedEarly, "its last reply was a tool call")
	case stop != "" && stop != "end_turn" && stop != "stop_sequence":
		report.Stop(events.StoppedEarly, "its last reply stopped with the reason "+stop)
	case stop == "end_turn" && (reason == "completed" || report.Answer != ""):
		report.Ending = events.Succeeded
	}
}

func explainError(report *events.Report, r *events.Record) {
	reason := r.Get("terminal_reason").Text()
	// An interrupted run leaves only a note to the agent's own developers.
	causes := slices.DeleteFunc(strings.Split(report.Error, "; "), func(cause string) bool {
		return strings.HasPrefix(cause, "[ede_diagnostic]")
	})
	report.Error = strings.Join(causes, "; ")
	if strings.HasPrefix(reason, "aborted") && (len(causes) == 0 || report.Error == "error during execution") {
		report.Error = "the agent was interrupted"
		report.Remedy = events.Resume
	}
	status := field.Int(r.Get("api_error_status"))
	// Any other text may be the model's own, and mention a timeout.
	isFromAPI := status != 0 || reason == "api_error" || isAPIError(report.Error)
	if isFromAPI && report.Remedy == events.UnknownRemedy && !r.Get("stop_reason").Is("refusal") {
		diagnose(report, status)
	}
}

func isAPIError(text string) bool {
	leads := []string{"API Error", "Claude AI usage limit", "You've hit your", "Invalid API key", "Credit balance"}
	return slices.ContainsFunc(leads, func(lead string) bool { return strings.HasPrefix(text, lead) })
}

func diagnose(report *events.Report, status int) {
	// Older versions give the reset of a plan limit in seconds, behind a bar.
	if _, seconds, ok := strings.Cut(report.Error, "limit reached|"); ok && field.LeadingNumber(seconds) > 0 {
		report.Reset.At = time.Unix(int64(field.LeadingNumber(seconds)), 0)
	}
	apierror.Diagnose(report, status,
		apierror.Wording{Phrase: "output token maximum", Remedy: events.RaiseLimit},
		apierror.Wording{Phrase: "· resets ", Remedy: events.Wait},
		apierror.Wording{Phrase: "∙ resets ", Remedy: events.Wait},
		apierror.Wording{Phrase: "usage limit reached", Remedy: events.Wait},
		apierror.Wording{Phrase: "out of extra usage", Remedy: events.Pay},
		apierror.Wording{Phrase: "extra usage is required", Remedy: events.Pay},
		apierror.Wording{Phrase: "usage allocation", Remedy: events.Pay},
		apierror.Wording{Phrase: "specified api usage limits", Remedy: events.Pay},
		apierror.Wording{Phrase: "/login", Remedy: events.LogIn},
	)
}
