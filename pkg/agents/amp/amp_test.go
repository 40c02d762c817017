package amp_test

import (
	"fmt"
	"testing"

	"github.com/streamq/streamq/internal/dialecttest"
)

func newRecord(kind, members string) string {
	return fmt.Sprintf(`{"type":%q,"session_id":"T-1",%s}`+"\n", kind, members)
}

func newReply(block, stop string) string {
	return newRecord("assistant", fmt.Sprintf(`"message":{"content":[%s],"stop_reason":%q,"usage":{"input_tokens":5}}`, block, stop))
}

func newCall(id, tool, input, output string, isError bool) string {
	const result = `"message":{"content":[{"type":"tool_result","tool_use_id":%q,"content":%q,"is_error":%t}]}`
	return newReply(fmt.Sprintf(`{"type":"tool_use","id":%q,"name":%q,"input":%s}`, id, tool, input), "tool_use") +
		newRecord("user", fmt.Sprintf(result, id, output, isError))
}

func TestStream(t *testing.T) {
	t.Parallel()
	start := newRecord("system", `"subtype":"init","cwd":"/p"`)
	answer := func(stop string) string { return newReply(`{"type":"text","text":"A"}`, stop) }
	result := func(more string) string {
		return newRecord("result", `"subtype":"success","is_error":false,"result":"A"`+more)
	}
	dialecttest.CheckStories(t, "-", dialecttest.Cases{
		{"cut at the output limit", start + answer("max_tokens") + result(""), `amp; text A; stopped "A"; 5`},
		{"a new way to end", start + answer("refusal") + result(""), `amp; text A; stopped "A"; 5`},
		{"ends on a call", start + newCall("1", "Bash", `{"cmd":"x"}`, "", false) + result(""), `amp; shell(x) ok; stopped ""; 5`},
		{"a lone result", result(""), `amp; succeeded "A"; >0`},
		{"without its start", answer("end_turn") + result(""), `amp; text A; succeeded "A"; >5`},
		{"more usage in the result", start + answer("end_turn") + result(`,"usage":{"input_tokens":9}`), `amp; text A; succeeded "A"; 9`},
		{"less usage in the result", start + answer("end_turn") + result(`,"usage":{"input_tokens":2}`), `amp; text A; succeeded "A"; 5`},
		{
			"a reply without usage",
			start + newRecord("assistant", `"message":{"content":[{"type":"text","text":"A"}]}`) + result(""),
			`amp; text A; succeeded "A"; >0`,
		},
		{
			"an error told twice",
			start + newRecord("system", `"subtype":"error_during_execution","error":"Model provider overloaded"`) + result(""),
			`amp; failed for now ""; 0`,
		},
		{
			"a denial that only the result tells",
			start + newCall("1", "Bash", `{"cmd":"x"}`, `{"output":"rejected by user","exitCode":1}`, false) +
				newCall("2", "Bash", `{"cmd":"y"}`, "no", true) + answer("end_turn") + result(`,"permission_denials":["Bash"]`),
			`amp; shell(x) error; shell(y) denied; text A; succeeded "A"; 15`,
		},
		{
			"files in another order",
			start + newCall("1", "apply_patch", `{"patchText":"*** Update File: b\n-x\n*** Delete File: a"}`,
				`{"files":[{"uri":"file:///p/a","type":"delete","diff":"@@ -1,2 +0,0 @@\n-x\n-y"},`+
					`{"uri":"file:///p/b","type":"update","diff":"@@ -1 +0,0 @@\n-x"}]}`, false),
			"amp; edit(b\na) ok [deleted a +0 -2] [modified b +0 -1]; >5",
		},
		{
			"a tool that is a subagent",
			start + newCall("1", "oracle", `{"task":"why"}`, "", false) + answer("end_turn") + result(""),
			`amp; agent(why) ok; text A; succeeded "A"; why of main completed; >10`,
		},
	})
}
