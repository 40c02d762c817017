package agents_test

import (
	"fmt"
	"testing"
)

func cursorRecord(kind, members string) string {
	return fmt.Sprintf(`{"type":%q,"session_id":"s",%s}`+"\n", kind, members)
}

func cursorText(text, more string) string {
	return cursorRecord("assistant", fmt.Sprintf(`"message":{"content":[{"type":"text","text":%q}]}%s`, text, more))
}

func cursorCall(tool, args, result string) string {
	const members = `"subtype":"completed","call_id":%q,"tool_call":{"toolCallId":"c","%sToolCall":{"args":%s,"result":%s}}`
	return cursorRecord("tool_call", fmt.Sprintf(members, tool, tool, args, result))
}

func TestCursor(t *testing.T) {
	t.Parallel()
	start := cursorRecord("system", `"subtype":"init","apiKeySource":"env","cwd":"/p"`)
	prompt := cursorRecord("user", `"message":{"content":[{"type":"text","text":"Go"}]}`)
	result := func(text string) string {
		return cursorRecord("result", `"subtype":"success","is_error":false,"usage":{"inputTokens":5},"result":"`+text+`"`)
	}
	delta := func(text string) string { return cursorText(text, `,"timestamp_ms":1`) }
	shell := func(result string) string { return cursorCall("shell", `{"command":"x"}`, result) }
	ok := shell(`{"success":{}}`)
	testStories(t, "-", []storyTest{
		{"ends on a call", start + cursorText("A", "") + ok + result("A"), `cursor; text A; shell(x) ok; stopped ""; 5`},
		{"ends in deltas", start + delta("A") + delta("B") + result("AB"), `cursor; text AB; succeeded "AB"; 5`},
		{
			"a last text that repeats all",
			start + delta("A") + ok + delta("B") + cursorText("AB", "") + result("AB"),
			`cursor; text A; shell(x) ok; text B; succeeded "B"; 5`,
		},
		{
			"a whole text after its call",
			start + delta("A") + ok + cursorText("A", "") + result("A"),
			`cursor; text A; shell(x) ok; stopped ""; 5`,
		},
		{"no usage", start + cursorText("A", "") + cursorRecord("result", `"subtype":"success","result":"A"`), `cursor; text A; succeeded "A"; >0`},
		{
			"an error",
			cursorRecord("result", `"subtype":"success","is_error":true,"request_id":"r","result":"Connection lost"`),
			`cursor; failed for now ""; >0`,
		},
		{"a new way to end", cursorRecord("result", `"subtype":"aborted","request_id":"r"`), `cursor; stopped ""; >0`},
		{"without its start", prompt + cursorText("A", "") + ok, "cursor; prompt Go; text A; shell(x) ok; >0"},
		{
			"given away by its result",
			cursorText("B", "") + result("AB"),
			`cursor; text B; succeeded "B"; 5`,
		},
		{
			"outcomes",
			start + shell(`{"isBackground":false,"timeout":{}}`) + cursorCall("read", `{"path":"/p/a"}`, `{"permissionDenied":{}}`) +
				cursorCall("mcp", `{"args":{"q":1}}`, `{"success":{"isError":true}}`) + cursorCall("ls", `{"path":"b"}`, "null"),
			"cursor; shell(x) error; read(a) denied; mcp(q=1) error; list(b) unfinished; >0",
		},
		{
			"changes",
			start + cursorCall("edit", `{"path":"/p/a"}`, `{"success":{"diffString":"--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x"}}`) +
				cursorCall("delete", `{"path":"b"}`, `{"success":{"prevContent":"x\ny\n"}}`) +
				cursorCall("write", `{"path":"c","fileText":"x"}`, `{"success":{}}`),
			"cursor; edit(a) ok [added a +1 -0]; edit(b) ok [deleted b +0 -2]; write(c) ok [written c +1 -0]; >0",
		},
		{
			"a function",
			start + cursorRecord("tool_call", `"subtype":"started","tool_call":{"function":{"name":"run","arguments":"{\"command\":\"x\"}"}}`),
			"cursor; shell(x) unfinished; >0",
		},
		{"a call of a new shape", start + cursorRecord("tool_call", `"subtype":"started","tool_call":{"run":{}}`), "cursor; may hide a call; >0"},
		{
			"a subagent",
			start + cursorCall("task", `{"description":"one"}`, `{"success":{}}`) + cursorText("A", "") + result("A"),
			`cursor; agent(one) ok; text A; succeeded "A"; one of main completed; >5`,
		},
	})
}
