package cursor_test

import (
	"fmt"
	"testing"

	"github.com/streamq/streamq/internal/dialecttest"
)

func newRecord(kind, members string) string {
	return fmt.Sprintf(`{"type":%q,"session_id":"s",%s}`+"\n", kind, members)
}

func newText(text, more string) string {
	return newRecord("assistant", fmt.Sprintf(`"message":{"content":[{"type":"text","text":%q}]}%s`, text, more))
}

func newCall(tool, args, result string) string {
	const members = `"subtype":"completed","call_id":%q,"tool_call":{"toolCallId":"c","%sToolCall":{"args":%s,"result":%s}}`
	return newRecord("tool_call", fmt.Sprintf(members, tool, tool, args, result))
}

func TestStream(t *testing.T) {
	t.Parallel()
	start := newRecord("system", `"subtype":"init","apiKeySource":"env","cwd":"/p"`)
	prompt := newRecord("user", `"message":{"content":[{"type":"text","text":"Go"}]}`)
	result := func(text string) string {
		return newRecord("result", `"subtype":"success","is_error":false,"usage":{"inputTokens":5},"result":"`+text+`"`)
	}
	delta := func(text string) string { return newText(text, `,"timestamp_ms":1`) }
	shell := func(result string) string { return newCall("shell", `{"command":"x"}`, result) }
	ok := shell(`{"success":{}}`)
	dialecttest.CheckStories(t, "-", dialecttest.Cases{
		{"ends on a call", start + newText("A", "") + ok + result("A"), `cursor; text A; shell(x) ok; stopped ""; 5`},
		{"ends in deltas", start + delta("A") + delta("B") + result("AB"), `cursor; text AB; succeeded "AB"; 5`},
		{
			"a last text that repeats all",
			start + delta("A") + ok + delta("B") + newText("AB", "") + result("AB"),
			`cursor; text A; shell(x) ok; text B; succeeded "B"; 5`,
		},
		{
			"a whole text after its call",
			start + delta("A") + ok + newText("A", "") + result("A"),
			`cursor; text A; shell(x) ok; stopped ""; 5`,
		},
		{"no usage", start + newText("A", "") + newRecord("result", `"subtype":"success","result":"A"`), `cursor; text A; succeeded "A"; >0`},
		{
			"an error",
			newRecord("result", `"subtype":"success","is_error":true,"request_id":"r","result":"Connection lost"`),
			`cursor; failed for now ""; >0`,
		},
		{"a new way to end", newRecord("result", `"subtype":"aborted","request_id":"r"`), `cursor; stopped ""; >0`},
		{"without its start", prompt + newText("A", "") + ok, "cursor; prompt Go; text A; shell(x) ok; >0"},
		{
			"given away by its result",
			newText("B", "") + result("AB"),
			`cursor; text B; succeeded "B"; 5`,
		},
		{
			"outcomes",
			start + shell(`{"isBackground":false,"timeout":{}}`) + newCall("read", `{"path":"/p/a"}`, `{"permissionDenied":{}}`) +
				newCall("mcp", `{"args":{"q":1}}`, `{"success":{"isError":true}}`) + newCall("ls", `{"path":"b"}`, "null"),
			"cursor; shell(x) error; read(a) denied; mcp(q=1) error; list(b) unfinished; >0",
		},
		{
			"changes",
			start + newCall("edit", `{"path":"/p/a"}`, `{"success":{"diffString":"--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x"}}`) +
				newCall("delete", `{"path":"b"}`, `{"success":{"prevContent":"x\ny\n"}}`) +
				newCall("write", `{"path":"c","fileText":"x"}`, `{"success":{}}`),
			"cursor; edit(a) ok [added a +1 -0]; edit(b) ok [deleted b +0 -2]; write(c) ok [written c +1 -0]; >0",
		},
		{
			"a function",
			start + newRecord("tool_call", `"subtype":"started","tool_call":{"function":{"name":"run","arguments":"{\"command\":\"x\"}"}}`),
			"cursor; shell(x) unfinished; >0",
		},
		{"a call of a new shape", start + newRecord("tool_call", `"subtype":"started","tool_call":{"run":{}}`), "cursor; may hide a call; >0"},
		{
			"a subagent",
			start + newCall("task", `{"description":"one"}`, `{"success":{}}`) + newText("A", "") + result("A"),
			`cursor; agent(one) ok; text A; succeeded "A"; one of main completed; >5`,
		},
	})
}
