package agents_test

import (
	"fmt"
	"testing"
)

func geminiHeader(id, kind string) string {
	return fmt.Sprintf(`{"sessionId":%q,"projectHash":"h","startTime":"2027-01-02T10:00:00Z","kind":%q}`+"\n", id, kind)
}

func geminiMessage(id, kind, members string) string {
	return fmt.Sprintf(`{"id":%q,"timestamp":"2027-01-02T10:00:01Z","type":%q,%s}`+"\n", id, kind, members)
}

func geminiCall(name, args, status, response, more string) string {
	const call = `"content":"","toolCalls":[{"id":"c","name":%q,"args":%s,"status":%q,"result":[{"functionResponse":{"response":%s}}]%s}]`
	return geminiMessage(name, "gemini", fmt.Sprintf(call, name, args, status, response, more))
}

func TestSavedGemini(t *testing.T) {
	t.Parallel()
	header := geminiHeader("a", "main")
	reply := geminiMessage("r", "gemini", `"content":"Hi","tokens":{"input":5,"total":7}`)
	shell := func(status, response, more string) string {
		return header + geminiCall("run_shell_command", `{"command":"x"}`, status, response, more)
	}
	agent := func(status, response, more string) string {
		return header + geminiCall("invoke_agent", `{"prompt":"one"}`, status, response, more) + geminiHeader("b", "subagent") + reply
	}
	testStories(t, "-", []storyTest{
		{"tokens that come later", header + geminiMessage("r", "gemini", `"content":"Hi"`) + reply, "gemini; text Hi; 7"},
		{"a checkpoint of all messages", header + reply + `{"$set":{"messages":[` + reply + `]}}`, "gemini; text Hi; 7"},
		{"a rewind", header + reply + `{"$rewindTo":"r"}` + "\n" + `{"$set":{"summary":"Title"}}`, "gemini; text Hi; 7"},
		{"a document and its copy", `{"sessionId":"a","projectHash":"h","messages":[` + reply + "]}\n" + header + reply, "gemini; text Hi; 7"},
		{"without its header", geminiMessage("p", "user", `"content":"Go"`) + reply + reply, "gemini; prompt Go; text Hi; 7"},
		{"an error", header + geminiMessage("e", "error", `"content":"no"`), "gemini; failure no; 0"},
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
			header + geminiMessage("s", "user", `"content":[{"text":"<state_snapshot></state_snapshot>"}]`) +
				geminiMessage("p", "user", `"content":"Old"`) + `{"$patch":{}}` + geminiMessage("q", "user", `"content":"New"`),
			"gemini; compaction; prompt New; >0",
		},
	})

	testStories(t, "chats/3aa91cf8-3009-41ff-834b-72b63d4656a7/b.jsonl", []storyTest{{
		"a subagent whose parent is missing",
		header + reply + geminiHeader("b", "subagent") + reply + `{"$set":{"summary":"Done"}}`,
		"gemini; text Hi; 7 | gemini; agent: text Hi; agent of main completed; 7",
	}})
}
