package copilot_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/streamq/streamq/internal/dialecttest"
	"github.com/streamq/streamq/pkg/agents/copilot"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

func record(kind, id, data string) string {
	return fmt.Sprintf(`{"type":%q,"id":%q,"parentId":null,"data":{%s}}`+"\n", kind, id, data)
}

func begin(id, prompt string) string {
	return `{"type":"session.skills_loaded","ephemeral":true,"data":{}}` + record("user.message", id, prompt)
}

func reply(text, more string) string {
	return record("assistant.turn_start", text, "") +
		record("assistant.message", text, fmt.Sprintf(`"messageId":%[1]q,"content":%[1]q%s`, text, more))
}

func result(session string, code int) string {
	return fmt.Sprintf(`{"type":"result","sessionId":%q,"exitCode":%d}`, session, code)
}

func totals(kind string, input int) string {
	return record(kind, "", fmt.Sprintf(`"totalNanoAiu":2e9,"modelMetrics":{"m":{"usage":{"inputTokens":%d,"cacheReadTokens":1}}}`, input))
}

func fixture(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile("../../../fixtures/copilot/" + name + ".jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestStreams(t *testing.T) {
	start, answer, ok := begin("1", ""), reply("a", ""), result("s", 0)
	autopilot := begin("1", `"agentMode":"autopilot"`)
	fail := func(data string) string { return start + record("session.error", "", data) + result("s", 1) }
	dialecttest.Check(t, dialecttest.Cases{
		{"a bare exit code", start + answer + result("s", 1), "fail run-error [] 1/0/>0"},
		{"only the result", ok, "fail no-reply [] 1/0/>0"},
		{"a blocked prompt", start + ok, "fail no-reply [] 1/0/>0"},
		{
			"killed while loading",
			`{"type":"session.skills_loaded","ephemeral":true,"data":{}}`,
			"fail no-result [] 1/0/>0",
		},
		{
			"an error with exit code 0",
			start + answer + record("session.error", "", "") + ok,
			"fail run-error [] 1/0/>0",
		},
		{"text after an abort", start + record("abort", "", "") + answer + ok, "fail run-error [] 1/0/>0"},
		{
			"calls that were never made",
			start + reply("a", `,"toolRequests":[{}]`) + ok,
			"fail stopped-early [a] 1/0/>0",
		},
		{
			"a request without a reply",
			start + answer + record("assistant.turn_start", "2", "") + ok,
			"fail stopped-early [a] 1/0/>0",
		},
		{"autopilot that never completes", autopilot + answer + ok, "fail stopped-early [a] 1/0/>0"},
		{
			"autopilot at its limit",
			start + answer + record("session.autopilot_stopped", "", `"reason":"max_continues"`) + ok,
			"fail stopped-early [a] 1/0/>0",
		},
		{"a lost connection", fail(`"message":"Failed; retried 5 times Last error: eof"`), "retry run-error [] 1/0/>0"},
		{"a used-up quota", fail(`"errorType":"quota","statusCode":429`), "fail run-error [] 1/0/>0"},
		{"two runs", start + answer + ok + begin("2", "") + reply("b", "") + result("t", 0), "pass [b] 2/0/>0"},
		{
			"two runs, the first killed",
			start + answer + begin("2", "") + reply("b", "") + ok,
			"fail no-result [b] 2/0/>0",
		},
		{"output tokens alone", start + reply("a", `,"outputTokens":5`) + ok, "pass [a] 1/0/>5"},
		{
			"a checkpoint",
			start + reply("a", `,"outputTokens":5`) + totals("session.usage_checkpoint", 9) + ok,
			"pass [a] 1/0/9",
		},
		{"a reply after it", start + totals("session.usage_checkpoint", 9) + answer + ok, "pass [a] 1/0/>9"},
		{"the checkpoints of a resumed session", start + answer + totals("session.usage_checkpoint", 9) + ok +
			begin("2", "") + reply("b", "") + totals("session.usage_checkpoint", 20) + ok, "pass [b] 2/0/20"},
	})
}

func TestSavedSessions(t *testing.T) {
	start := record("session.start", "", `"sessionId":"s"`) + reply("a", "")
	logged, saved := fixture(t, "subagent"), fixture(t, "subagent.saved")
	dialecttest.Check(t, dialecttest.Cases{
		{"no usage", start, "unknown no-verdict [a] 1/0/>0"},
		{"usage only at shutdown", start + totals("session.shutdown", 9), "unknown no-verdict [a] 1/0/9"},
		{
			"running totals",
			start + totals("session.shutdown", 9) + totals("session.shutdown", 20),
			"unknown no-verdict [a] 1/0/20",
		},
		{
			"totals that start again",
			start + totals("session.shutdown", 9) + totals("session.shutdown", 4),
			"unknown no-verdict [a] 1/0/13",
		},
		{"logged, then saved", logged + saved, "pass [One helper: clamp.] 1/2/5520"},
		{"saved, then logged", saved + logged, "pass [One helper: clamp.] 1/2/5520"},
	})
}

func TestCreditsAreTheCost(t *testing.T) {
	input := begin("1", "") + reply("a", "") + totals("session.usage_checkpoint", 9) + result("s", 0)
	if _, run := dialecttest.Read(t, input, filters.Policy{}, 0); run.Usage.Cost.USD != 0.02 {
		t.Errorf("got %+v", run.Usage.Cost)
	}
}

func TestALogAfterItsSavedSessionShowsNoCallAgain(t *testing.T) {
	input := strings.NewReader(fixture(t, "subagent.saved") + fixture(t, "subagent"))
	calls := 0
	for u, err := range runs.Follow(t.Context(), ndjson.From("input", input), runs.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		if u.Kind == runs.CallEnded {
			calls++
		}
	}
	if calls != 2 {
		t.Errorf("%d calls ended", calls)
	}
}

func TestWhichFilesAreSessions(t *testing.T) {
	identify := copilot.Dialects()[0].Store.Identify
	for file, want := range map[string]events.Role{
		"/session-state/id/events.jsonl":    events.Conversation,
		"/session-state/id/events.jsonl.gz": events.Conversation,
		"/session-state/id.jsonl.zst":       events.Conversation,
		"/session-state/id/notes.jsonl":     events.NoLog,
		"/session-state/id/files/":          events.NoLog,
		"/logs/id/events.jsonl":             events.NoRole,
	} {
		if got := identify(file, nil).Role; got != want {
			t.Errorf("%s has the role %d, want %d", file, got, want)
		}
	}
}
