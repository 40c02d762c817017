package gemini_test

import (
	"fmt"
	"testing"

	"github.com/streamq/streamq/internal/dialecttest"
)

func newHeader(id, kind string) string {
	return fmt.Sprintf(`{"sessionId":%q,"projectHash":"h","startTime":"2027-01-02T10:00:00Z","kind":%q}`+"\n", id, kind)
}

func newMessage(id, kind, members string) string {
	return fmt.Sprintf(`{"id":%q,"timestamp":"2027-01-02T10:00:01Z","type":%q,%s}`+"\n", id, kind, members)
}

func newCall(name, args, status, response, more string) string {
	const call = `"content":"","toolCalls":[{"id":"c","name":%q,"args":%s,"status":%q,"result":[{"functionResponse":{"response":%s}}]%s}]`
	return newMessage(name, "gemini", fmt.Sprintf(call, name, args, status, response, more))
}

func TestSavedSessions(t *testing.T) {
	t.Parallel()
	header := newHeader("a", "main")
	reply := newMessage("r", "gemini", `"content":"Hi","tokens":{"input":5,"total":7}`)
	shell := func(status, response, more string) string {
		return header + newCall("run_shell_command", `{"command":"x"}`, status, response, more)
	}
	agent := func(status, response, more string) string {
		return header + newCall("invoke_agent", `{"prompt":"one"}`, status, response, more) + newHeader("b", "subagent") + reply
	}
	dialecttest.CheckStories(t, "-", dialecttest.Cases{
		{"tokens that come later", header + newMessage("r", "gemini", `"content":"Hi"`) + reply, "gemini; text Hi; 7"},
		{"a checkpoint of all messages", header + reply + `{"$set":{"messages":[` + reply + `]}}`, "gemini; text Hi; 7"},
		{"a rewind", header + reply + `{"$rewindTo":"r"}` + "\n" + `{"$set":{"summary":"Title"}}`, "gemini; text Hi; 7"},
		{"a document and its copy", `{"sessionId":"a","projectHash":"h","messages":[` + reply + "]}\n" + header + reply, "gemini; text Hi; 7"},
		{"without its header", newMessage("p", "user", `"content":"Go"`) + reply + reply, "gemini; prompt Go; text Hi; 7"},
		{"an error", header + newMessage("e", "error", `"content":"no"`), "gemini; failure no; 0"},
		{"a call that never ends", shell("executing", `{}`, ""), "gemini; shell(x) unfinished; 0"},
		{"a policy", shell("error", `{"error":"Tool execution denied by policy."}`, ""), "gemini; shell(x) denied; 0"},
		{"a refusal", shell("cancelled", `{"error":"[Operation Cancelled] Reason: User denied execution."}`, ""), "gemini; shell(x) denied; 0"},
		{"an interrupt", shell("cancelled", `{}`, ""), "gemini; shell(x) skipped; 0"},
		{
			"output that quotes an exit code",
			shell("success", `{"output":"Output: a\nExit Code: 1\nProcess Group PGID: 1"}`, `,"resultDisplay":"a\nExit Code: 1"`),
			"gemini; shell(x) ok; 0",
		},
		{"a subagent that never returns", agent("scheduled", `{}`, ""), "gemini; agent(one) unfinished; one: text Hi; one of main unfinished; >7"},
		{
			"a subagent at its limit",
			agent("success", `{"output":"Termination Reason: MAX_TURNS\nResult:\n"}`, `,"agentId":"b"`),
			"gemini; agent(one) ok; one: text Hi; one of main failed; 7",
		},
		{
			"prompts that a compaction copies",
			header + newMessage("s", "user", `"content":[{"text":"<state_snapshot></state_snapshot>"}]`) +
				newMessage("p", "user", `"content":"Old"`) + `{"$patch":{}}` + newMessage("q", "user", `"content":"New"`),
			"gemini; compaction; prompt New; >0",
		},
	})

	dialecttest.CheckStories(t, "chats/3aa91cf8-3009-41ff-834b-72b63d4656a7/b.jsonl", dialecttest.Cases{{
		"a subagent whose parent is missing",
		header + reply + newHeader("b", "subagent") + reply + `{"$set":{"summary":"Done"}}`,
		"gemini; text Hi; 7 | gemini; agent: text Hi; agent of main completed; 7",
	}})
}
