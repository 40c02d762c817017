package filters_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// These are small streams that no recording has, of Claude Code unless they say otherwise.

const (
	begin     = `{"type":"system","subtype":"init","session_id":"s","cwd":"/w","claude_code_version":"2","model":"claude-sonnet-4-5"}`
	beginQwen = `{"type":"system","subtype":"init","session_id":"s","qwen_code_version":"1"}`
	gemini    = `{"type":"init","session_id":"g","model":"m","timestamp":"2027-01-02T10:00:00Z"}`
	codex     = `{"type":"thread.started","thread_id":"c"}`
)

func say(text string) string {
	return fmt.Sprintf(`{"type":"assistant","session_id":"s","message":{"id":%[1]q,"content":[{"type":"text","text":%[1]q}]}}`, text)
}

func call(id, tool, input string) string {
	return fmt.Sprintf(`{"type":"assistant","session_id":"s","message":{"content":[{"type":"tool_use","id":%q,"name":%q,"input":%s}]}}`, id, tool, input)
}

func returns(id, details string) string {
	return fmt.Sprintf(`{"type":"user","session_id":"s","message":{"content":[{"type":"tool_result","tool_use_id":%q}]},"tool_use_result":%s}`, id, details)
}

func result(fields string) string {
	return `{"type":"result","subtype":"success","is_error":false,"session_id":"s",` + fields + `}`
}

func apiError(text string) string {
	return begin + result(fmt.Sprintf(`"is_error":true,"terminal_reason":"api_error","timestamp":"2027-01-02T20:00:00Z","result":%q`, text))
}

func codexError(text string) string {
	return codex + fmt.Sprintf(`{"type":"turn.failed","error":{"message":%q}}`, text)
}

var (
	done    = say("Done.") + result(`"result":"Done.","total_cost_usd":1,"usage":{"input_tokens":9}`)
	runsLS  = call("1", "Bash", `{"command":"ls"}`) + returns("1", "{}")
	inBack  = call("1", "Bash", `{"command":"make test","run_in_background":true}`) + returns("1", `{"backgroundTaskId":"b"}`)
	noPush  = policy{ForbidTools: list{"Bash(git push*)"}}
	hasTest = policy{RequireTools: list{"Bash(make test)"}}
)

func TestAPassNeedsEvidence(t *testing.T) {
	for _, test := range []struct {
		name, input string
		policy      policy
		want        string
	}{
		{"a healthy run", begin + runsLS + done, policy{Strict: true}, "pass"},
		{"a new reason to end", begin + say("a") + result(`"result":"a","terminal_reason":"novel"`), policy{}, "fail stopped-early"},
		{"a new subtype", begin + say("a") + result(`"result":"a","subtype":"paused"`), policy{}, "fail stopped-early"},
		{"an answer at the output limit", begin + say("a") + result(`"result":"a","stop_reason":"max_tokens"`), policy{}, "fail stopped-early"},
		{"a result that repeats the text before a call", begin + say("a") + runsLS + result(`"result":"a"`), policy{}, "fail stopped-early"},
		{"an answer that only the result has", begin + say("a") + runsLS + result(`"result":"b"`), policy{}, "pass"},
		{"a blocked second prompt", beginQwen + say("a") + result(`"result":"a"`) + beginQwen + result(`"result":""`), policy{}, "fail stopped-early"},
		{"a bare success", result(`"result":""`), policy{}, "fail no-reply"},
		{"a turn without a word", codex + `{"type":"turn.completed"}`, policy{}, "fail no-reply"},
		{
			"a turn that ends on a command",
			codex + `{"type":"item.completed","item":{"id":"0","type":"agent_message","text":"I will look."}}
			{"type":"item.completed","item":{"id":"1","type":"command_execution","command":"ls","exit_code":0}}{"type":"turn.completed"}`,
			policy{}, "fail stopped-early",
		},
		{
			"a warning that the model went on from",
			gemini + `{"type":"error","severity":"warning","message":"slow"}
			{"type":"message","role":"assistant","content":"Done.","timestamp":"2027-01-02T10:00:01Z"}{"type":"result","status":"success"}`,
			policy{}, "pass",
		},
		{"a loop in the one object", `{"session_id":"g","response":"a","warnings":["Loop detected"],"stats":{"models":{}}}`, policy{}, "fail stopped-early"},

		{"one cause", begin + call("1", "Agent", "{}") + call("2", "Bash", "{}"), policy{Structured: true, MaxCost: new(1.0)}, "fail no-result"},
		{"a cause that is allowed", begin + call("1", "Agent", "{}"), policy{Allow: list{"no-result"}}, "fail no-result? subagent-unfinished"},

		{"a command that is left running", begin + inBack + done, hasTest, "fail call-unfinished? require-tool"},
		{"one that a poll finds ended", begin + inBack + call("2", "BashOutput", "{}") + returns("2", `{"shellId":"b","status":"completed"}`) + done, hasTest, "pass"},
		{"one that the agent stops", begin + inBack + call("2", "KillShell", "{}") + returns("2", `{"shell_id":"b","message":"Successfully killed"}`) + done, policy{}, "pass"},
		{"a wake-up that comes", begin + call("1", "ScheduleWakeup", "{}") + returns("1", "{}") + done + begin + say("b") + result(`"result":"b"`), policy{}, "pass"},

		{"a new tool with a command", begin + call("1", "Terminal", `{"command":"git push"}`) + returns("1", "{}") + done, noPush, "fail forbid-tool"},
		{"a push far down a script", begin + call("1", "Bash", `{"command":"`+strings.Repeat(`true\n`, 200)+`git push"}`) + returns("1", "{}") + done, noPush, "fail forbid-tool"},
		{"a result without its call", begin + returns("1", "{}") + done, noPush, "fail forbid-tool"},
		{"a later turn alone", begin + say("a") + result(`"result":"a","result_index":1`), noPush, "fail forbid-tool"},
		{"a block of a new kind of call", begin + `{"type":"assistant","message":{"content":[{"type":"server_tool_use"}]}}` + done, noPush, "fail forbid-tool"},
		{"a new record that is no call", begin + `{"type":"weather","session_id":"s"}` + done, noPush, "pass"},
		{"damage that is allowed", begin + "\n{\"type\":\"assis\n" + done, policy{Allow: list{"damaged"}, ForbidTools: noPush.ForbidTools}, "fail damaged? forbid-tool"},
		{"a missing end that is not looked at", begin + runsLS, policy{Only: only{"forbid-tool"}, ForbidTools: noPush.ForbidTools}, "fail forbid-tool"},

		{"a limit beside JSON that is not understood", begin + done + `{"type":"job"}`, policy{MaxCost: new(2.0)}, "fail noise? max-cost"},
		{"its lower bound", begin + done + `{"type":"job"}`, policy{MaxCost: new(2.0), Allow: list{"inexact"}}, "pass noise?"},
		{"a limit beside a banner", "Welcome\n" + begin + done, policy{MaxCost: new(2.0)}, "pass noise?"},
	} {
		if got := summary(judge(t, strings.NewReader(test.input), test.policy, agents.Options{})); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestOnlyWhatPassesWithTimeIsRetryable(t *testing.T) {
	const never, sometime = "", "0001-01-01T00:00:00Z"
	for input, want := range map[string]string{
		apiError("API Error: 529 Overloaded"):                             sometime,
		apiError("API Error: Request timed out."):                         sometime,
		apiError("API Error: 400 the timeout must be a number"):           never,
		apiError("Credit balance is too low"):                             never,
		apiError("API Error: 429 insufficient_quota"):                     never,
		apiError("Invalid API key · Please run /login"):                   never,
		apiError("Claude AI usage limit reached|1798930800"):              "2027-01-02T23:00:00Z",
		apiError("You've hit your limit · resets 6:40pm (UTC)"):           "2027-01-03T18:40:00Z",
		apiError("You've hit your limit · resets 9pm (UTC)"):              "2027-01-02T21:00:00Z",
		apiError("API Error: 429 Please try again in 1m30s."):             "2027-01-02T20:01:30Z",
		apiError("API Error: 429 retry after 2 hours and 5 minutes"):      "2027-01-02T22:05:00Z",
		apiError("API Error: 429 retry after 2000 milliseconds"):          "2027-01-02T20:00:02Z",
		apiError("API Error: 429 Try again later. It resets in 2 Hours."): "2027-01-02T22:00:00Z",
		apiError("API Error: 429 You may retry 3 more times"):             sometime,
		codexError("Quota exceeded. Check your plan and billing details"): never,
		codexError("exceeded retry limit, last status: 503"):              sometime,
		codexError("You've hit your usage limit. Try again at Jan 9th, 2027 8:15 AM."): time.Date(2027, 1, 9, 8, 15, 0, 0, time.Local).
			UTC().Format(time.RFC3339),
	} {
		v := judge(t, strings.NewReader(input), policy{}, agents.Options{})
		if got := v.RetryAt.UTC().Format(time.RFC3339); v.Retryable != (want != never) || v.Retryable && got != want {
			t.Errorf("%s: retryable is %t at %s, want %q", v.Findings[0].Detail, v.Retryable, got, want)
		}
	}
}

func TestALogAndItsSavedSessionCountOnce(t *testing.T) {
	const folder = "reports/recorded-log-and-session/"
	log, saved := string(fixture(t, folder+"run")), string(fixture(t, folder+"session"))
	var prompt string
	for row := range strings.Lines(saved) {
		if prompt == "" && strings.Contains(row, `"type":"user"`) {
			prompt = strings.Replace(row, `"uuid":"`, `"uuid":"later`, 1)
		}
	}
	want := judge(t, strings.NewReader(log), policy{}, agents.Options{}).Totals
	for _, test := range []struct {
		inputs  list
		outcome filters.Outcome
	}{
		{list{log, saved}, filters.Pass},
		{list{saved, log}, filters.Pass},
		{list{saved + log + saved + log}, filters.Pass},
		// The session went on, and nothing says how that ended.
		{list{log, saved + prompt}, filters.Unknown},
		{list{saved + prompt, log}, filters.Unknown},
	} {
		var sources []ndjson.Source
		for _, input := range test.inputs {
			sources = append(sources, ndjson.From("input", strings.NewReader(input))...)
		}
		j, _ := filters.NewJudge(policy{})
		if err := runs.Observe(t.Context(), sources, runs.Options{}, j); err != nil {
			t.Fatal(err)
		}
		v := j.Verdict()
		got := v.Totals
		if v.Outcome != test.outcome || got.Runs != 1 || got.Tokens != want.Tokens || *got.CostUSD != *want.CostUSD ||
			got.ToolCalls != want.ToolCalls || !got.Exact {
			t.Errorf("%d inputs: got %s with %+v, want %s with %+v", len(test.inputs), summary(v), got, test.outcome, want)
		}
	}
}
