package codex_test

import (
	"fmt"
	"strconv"
	"testing"

	"github.com/streamq/streamq/internal/dialecttest"
)

// newRow is written at a time in milliseconds, with the members of its payload.
func newRow(ms int, kind, payload string) string {
	return fmt.Sprintf(`{"timestamp":"2027-01-02T10:00:%02d.%03dZ","type":%q,"payload":{%s}}`+"\n", ms/1000, ms%1000, kind, payload)
}

func newMeta(id, more string) string {
	return newRow(0, "session_meta", `"cwd":"/p","id":"`+id+`"`+more)
}

func newEvent(payload string) string { return newRow(0, "event_msg", payload) }

func newCall(id, name, arguments string) string {
	return newRow(0, "response_item", fmt.Sprintf(`"type":"function_call","call_id":%q,"name":%q,"arguments":%q`, id, name, arguments))
}

func newOutput(id, output string) string {
	return newRow(0, "response_item", fmt.Sprintf(`"type":"function_call_output","call_id":%q,"output":%q`, id, output))
}

func newItem(item string) string {
	return newEvent(`"type":"item_completed","item":{` + item + `}`)
}

func newCount(ms, last, total int) string {
	const info = `"type":"token_count","info":{"last_token_usage":{"input_tokens":%d},"total_token_usage":{"input_tokens":%d}}`
	return newRow(ms, "event_msg", fmt.Sprintf(info, last, total))
}

func newChild(id, parent string, depth int) string {
	return newMeta(id, `,"source":{"subagent":{"thread_spawn":{"parent_thread_id":"`+parent+`","depth":`+strconv.Itoa(depth)+`}}}`)
}

func TestSavedSessions(t *testing.T) {
	t.Parallel()
	meta := newMeta("a", "")
	slow := meta + newCall("1", "exec_command", `{"cmd":"make"}`) +
		newOutput("1", "Wall time: 1\nProcess running with session ID 7\nOutput:\nProcess exited with code 0")
	poll := newCall("2", "write_stdin", `{"session_id":7,"chars":""}`)
	exited := newOutput("2", "Wall time: 1\nProcess exited with code 2\nOutput:\n")
	failedItem := newItem(`"type":"CommandExecution","id":"1","command":["sh","-c","make"],"status":"failed","exit_code":2`)
	const polled = "codex; shell(make) error; other(session_id=7 chars=) ok; 0"
	dialecttest.CheckStories(t, "-", dialecttest.Cases{
		{"a command that never ends", slow, "codex; shell(make) unfinished; 0"},
		{"a command that a poll finds ended", slow + poll + exited, polled},
		{"and then its item", slow + poll + exited + failedItem, polled},
		{"its item first", slow + poll + failedItem + exited, polled},
		{"typing", meta + newCall("2", "write_stdin", `{"chars":"rm x\n"}`), "codex; shell(rm x) unfinished; 0"},
		{
			"commands as words",
			meta + newCall("1", "shell", `{"command":["bash","-lc","a | b"]}`) + newOutput("1", `{"output":"","metadata":{"exit_code":1}}`) +
				newCall("2", "shell", `{"command":["git","commit","-m","a; b"]}`) + newOutput("2", "exec command rejected by user") +
				newCall("3", "shell_command", `{"command":"ls"}`) + newOutput("3", "aborted by user after 1s"),
			"codex; shell(a | b) error; shell(git commit -m 'a; b') denied; shell(ls) skipped; 0",
		},
		{
			"a patch that did not apply",
			meta + newCall("1", "shell", `{"command":["apply_patch","*** Delete File: a"]}`) + newOutput("1", "words of a new release"),
			"codex; edit(a) error [deleted a +0 -0]; 0",
		},
		{
			"a patch from a script",
			meta + newItem(`"type":"FileChange","id":"exec-1","status":"completed","changes":{"/p/a":{"type":"delete","content":"x\n"}}`),
			"codex; edit(a) ok [deleted a +0 -1]; 0",
		},
		{
			"events in place of items",
			meta + newRow(0, "response_item", `"type":"function_call","call_id":"1","namespace":"mcp__docs__","name":"find","arguments":"{\"q\":1}"`) +
				newEvent(`"type":"mcp_tool_call_end","call_id":"1","invocation":{},"result":{"Ok":{"isError":true}}`) + newOutput("1", "no") +
				newEvent(`"type":"novel_call_end","call_id":"1"`),
			"codex; mcp(q=1) error; 0",
		},
		{"a call of a new type", meta + newRow(0, "response_item", `"type":"computer_call"`), "codex; may hide a call; 0"},
		{
			"text in both forms",
			meta + newEvent(`"type":"agent_message","message":"Hi"`) +
				newRow(5, "event_msg", `"type":"item_completed","item":{"type":"AgentMessage","content":[{"text":"Hi"}]}`),
			"codex; text Hi; 0",
		},
		{"sessions that look alike", meta + newCount(1, 5, 5) + newMeta("b", "") + newCount(1, 5, 5), "codex; 5 | codex; 5"},
		{"a copy", meta + newCount(1, 5, 5) + meta + newCount(1, 5, 5), "codex; 5"},
		{
			"subagents that do not name their root",
			meta + newCall("1", "spawn_agent", `{"message":"one"}`) + newOutput("1", `{"agent_id":"b"}`) +
				newChild("b", "a", 1) + newCall("2", "spawn_agent", `{"message":"two"}`) + newOutput("2", `{"agent_id":"c"}`) +
				newChild("c", "b", 2) + newCount(1, 5, 5) + newEvent(`"type":"task_complete","error":{"message":"no"}`),
			"codex; agent(one) ok; one: agent(two) ok; two: failure no; one of main unknown; two of one failed; 5",
		},
		{
			"a subagent without its file",
			meta + newCall("1", "spawn_agent", `{"message":"one"}`) + newOutput("1", `{"agent_id":"b"}`),
			"codex; agent(one) ok; one of main unknown; >0",
		},
	})

	const fork = "01a2d73f-2f91-7861-af08-a12eccce08e4"
	dialecttest.CheckStories(t, "rollout-2027-01-02T10-00-00-"+fork+".jsonl", dialecttest.Cases{{
		"a fork that copies its origin",
		newMeta(fork, `,"forked_from_id":"a"`) + meta + newEvent(`"type":"agent_message","message":"Old"`) +
			newCount(2, 5, 5) + newCount(900, 5, 5) + newCount(2000, 7, 12),
		"codex; 7",
	}})
}
