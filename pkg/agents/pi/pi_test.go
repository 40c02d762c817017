package pi_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/streamq/streamq/internal/dialecttest"
)

const (
	attempt = `{"type":"agent_start"}`
	begin   = `{"type":"session","id":"a","cwd":"/w"}` + attempt
	prompt  = `{"type":"message_end","message":{"role":"user","content":"hi","timestamp":1}}`
	end     = `{"type":"agent_end","willRetry":false}{"type":"agent_settled"}`
	oldEnd  = `{"type":"agent_end"}`
	timed   = `,"durationMs":5`
)

func message(reason, text, more string) string {
	return fmt.Sprintf(`{"role":"assistant","timestamp":1,"stopReason":%q,"usage":{"input":7,"output":3},`+
		`"content":[{"type":"text","text":%q}]%s}`, reason, text, more)
}

func reply(reason, text, more string) string {
	return fmt.Sprintf(`{"type":"message_start","message":%[1]s}{"type":"message_end","message":%[1]s}`, message(reason, text, more))
}

func fail(why string) string { return reply("error", "", fmt.Sprintf(`,"errorMessage":%q`, why)) }

func call(tool, outcome string) string {
	return fmt.Sprintf(`{"type":"tool_execution_start","toolCallId":"c","toolName":%[1]q}`+
		`{"type":"tool_execution_end","toolCallId":"c","toolName":%[1]q,%s}`, tool, outcome)
}

func refuse(why string) string {
	return call("bash", fmt.Sprintf(`"isError":true,"result":{"content":[{"type":"text","text":%q}]}`, why))
}

func subagents(results ...string) string {
	return call("subagent", `"result":{"details":{"results":[`+strings.Join(results, ",")+`]}}`)
}

func TestStreams(t *testing.T) {
	answer := reply("stop", "a", "")
	child := `{"task":"t","messages":[` + message("stop", "b", "") + `]}`
	works := func(calls string) string { return begin + reply("toolUse", "", timed) + calls + answer + end }
	dialecttest.Check(t, dialecttest.Cases{
		{"no agent_settled", begin + answer + `{"type":"agent_end","willRetry":false}`, "fail no-result [] 1/0/>10"},
		{
			"aborted after an answer",
			begin + answer + `{"type":"agent_settled","aborted":true}`,
			"fail run-error [] 1/0/10",
		},
		{"an aborted reply", begin + reply("aborted", "a", "") + end, "fail run-error [] 1/0/10"},
		{"a new reason", begin + reply("deferred", "a", "") + end, "fail stopped-early [a] 1/0/10"},
		{"calls that were never made", begin + reply("toolUse", "a", "") + end, "fail stopped-early [a] 1/0/10"},
		{"a call last", begin + answer + call("ls", `"result":{}`) + end, "fail stopped-early [] 1/1/10"},
		{"a follow-up without a reply", begin + answer + prompt + end, "fail stopped-early [] 1/0/10"},
		{"no reply", begin + prompt + end, "fail no-reply [] 1/0/0"},
		{"a broken connection", begin + fail("terminated") + end, "retry run-error [] 1/0/10"},
		{
			"a used-up quota",
			begin + fail(`429: {"message":"no","code":"insufficient_quota"}`) + end,
			"fail run-error [] 1/0/10",
		},
		{
			"two sessions, the first cut",
			begin + answer + strings.Replace(begin, `"a"`, `"b"`, 1) + answer + end,
			"fail no-result [a] 2/0/>20",
		},
		{"0.73: an error", begin + fail("503 busy") + oldEnd, "retry run-error [] 1/0/10"},
		{
			"0.73: cut in a retry",
			begin + fail("503") + oldEnd + `{"type":"auto_retry_start"}`,
			"fail no-result [] 1/0/>10",
		},
		{
			"0.73: the first of two prompts fails",
			begin + fail("400") + oldEnd + attempt + answer + oldEnd,
			"fail run-error [a] 1/0/20",
		},
		{
			"0.73: an overflow",
			begin + fail("400") + oldEnd + `{"type":"compaction_end","result":{},"willRetry":true}` + attempt + answer + oldEnd,
			"pass [a] 1/0/>20",
		},
		{
			"0.73: no call has a time",
			begin + reply("toolUse", "", "") + refuse("ENOENT") + answer + oldEnd,
			"pass [a] 1/1/20",
		},
		{"a call that an extension blocked", works(refuse("Not here")), "fail denied [a] 1/1/20"},
		{"a call that was skipped", works(refuse("Operation aborted")), "pass [a] 1/1/20"},
		{"subagents side by side", works(subagents(child, child)), "pass [a] 1/1/40"},
		{
			"one of them fails",
			works(subagents(child, `{"exitCode":1,"messages":[]}`)),
			"pass subagent-failed [a] 1/1/30",
		},
		{"a subagent that tells nothing", works(subagents()), "pass [a] 1/1/>20"},
	})
}
