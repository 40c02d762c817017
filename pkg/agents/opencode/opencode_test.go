package opencode_test

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/streamq/streamq/internal/dialecttest"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
)

func record(kind, fields string) string {
	return fmt.Sprintf(`{"type":%q,"timestamp":1800000000000,"sessionID":"ses_a",%s}`+"\n", kind, fields)
}

func start(id string) string  { return record("step_start", fmt.Sprintf(`"part":{"id":%q}`, id)) }
func say(text string) string  { return record("text", fmt.Sprintf(`"part":{"text":%q}`, text)) }
func fail(body string) string { return record("error", `"error":`+body) }

func finish(reason string) string {
	return record("step_finish", fmt.Sprintf(`"part":{"reason":%q,"tokens":{"input":7,"output":2,"reasoning":1}}`, reason))
}

func call(tool, state string) string {
	return record("tool_use", fmt.Sprintf(`"part":{"callID":"c","tool":%q,"state":{"status":"completed",%s}}`, tool, state))
}

func refuse(tool, why string) string {
	return call(tool, `"status":"error","input":{},"error":`+strconv.Quote(why))
}

func answer(text string) string      { return start(text) + say(text) + finish("stop") }
func ofAnother(stream string) string { return strings.ReplaceAll(stream, "ses_a", "ses_b") }

func TestStreams(t *testing.T) {
	ls := call("bash", `"input":{"command":"ls"}`)
	overflow := fail(`{"name":"ContextOverflowError","data":{"message":"too long"}}`)
	lost := fail(`{"type":"provider.transport","message":"gone","status":200}`)
	works := func(calls string) string { return start("1") + calls + finish("tool-calls") + answer("a") }
	dialecttest.Check(t, dialecttest.Cases{
		{"no last step_finish", start("1") + say("a"), "fail no-result [] 1/0/>0"},
		{"a reply that broke off", start("1") + say("a") + finish("unknown"), "fail no-result [] 1/0/>10"},
		{"a new reason", start("1") + say("a") + finish("content-filter"), "fail stopped-early [a] 1/0/10"},
		{"stop with calls", start("1") + ls + say("a") + finish("stop"), "fail stopped-early [] 1/1/10"},
		{"stop with calls, and an answer", start("1") + ls + finish("stop") + answer("a"), "pass [a] 1/1/20"},
		{
			"text after a call is no answer",
			start("1") + ls + say("a") + finish("tool-calls") + start("2") + finish("stop"),
			"pass empty-answer [] 1/1/20",
		},
		{"a step after the answer", answer("a") + start("2"), "fail no-result [] 1/0/>10"},
		{"an error after the answer", answer("a") + fail(`{"name":"MessageAbortedError"}`), "fail run-error [] 1/0/10"},
		{
			"an error in a step that finishes",
			start("1") + say("a") + fail(`"no"`) + finish("stop"),
			"fail run-error [] 1/0/10",
		},
		{"only the summary after an overflow", overflow + answer("summary"), "fail no-result [] 1/0/>10"},
		{"a lost connection", start("1") + lost, "retry run-error [] 1/0/0"},
		{
			"a used-up quota",
			fail(`{"data":{"message":"no","statusCode":429,"responseBody":"insufficient_quota"}}`),
			"fail run-error [] 1/0/0",
		},
		{
			"a wrong model",
			fail(`{"name":"UnknownError","data":{"message":"Unexpected server error."}}`),
			"fail run-error [] 1/0/0",
		},
		{"a resumed session", answer("a") + answer("b"), "pass [b] 1/0/20"},
		{"two sessions", answer("a") + ofAnother(answer("b")), "pass [b] 2/0/20"},
		{"another begins before a retry", start("1") + lost + ofAnother(answer("b")) + answer("a"), "pass [b] 2/0/20"},
		{"a path that may not be read", works(refuse("read", "Permission denied: /root/a")), "pass [a] 1/1/20"},
		{
			"a denial in a subagent",
			works(refuse("task", "Subagent failed (task_id: s): The user rejected permission")),
			"fail subagent-failed denied [a] 1/1/>20",
		},
	})
}

func TestPoliciesSeeEachKindOfCall(t *testing.T) {
	for pattern, made := range map[string]string{
		"Bash(git push*)":   call("shell", `"input":{"command":"git push"}`),
		"Edit(b.go)":        call("apply_patch", `"input":{"patchText":"*** Begin Patch\n*** Delete File: a.go\n*** Delete File: b.go"}`),
		"mcp__docs__lookup": call("execute", `"metadata":{"metadata":{"toolCalls":[{"tool":"docs.lookup","status":"completed"}]}}`),
	} {
		input := start("1") + made + finish("tool-calls") + answer("a")
		if v, _ := dialecttest.Read(t, input, filters.Policy{RequireTools: []string{pattern}}, 0); v.Outcome != filters.Pass {
			t.Errorf("%s: %+v", pattern, v.Findings)
		}
	}
}

func TestADiffThatMayHaveLostItsIndentationIsNotUsed(t *testing.T) {
	edit := call("edit", `"input":{"filePath":"a","oldString":"  x","newString":"  y"},"metadata":{"diff":"@@ -9 +9 @@\n-x\n+y"}`)
	_, run := dialecttest.Read(t, start("1")+edit, filters.Policy{}, events.WantAll)
	if got := fmt.Sprintf("%q", run.Changes()[0].Hunks[0].Lines); got != `["-  x" "+  y"]` {
		t.Error(got)
	}
}
