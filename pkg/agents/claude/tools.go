package claude

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/tools"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

const wakeupTool = "ScheduleWakeup"

func toolTable() map[string]events.Tool {
	shell := tools.Shell("run_in_background")
	keys := tools.EditKeys{Old: "old_string", New: "new_string", All: "replace_all", List: "edits"}
	edit := tools.Edit(keys, "file_path", "notebook_path")
	agent := tools.Agent("subagent_type", "description", "prompt")
	workflow := events.Tool{Kind: events.AgentTool, Subject: []string{"name", "scriptPath"}, Describe: describeWorkflow}
	return map[string]events.Tool{
		"Bash":             shell,
		"PowerShell":       shell,
		"Monitor":          shell,
		"Read":             tools.Of(events.ReadTool, "file_path", "path"),
		"NotebookRead":     tools.Of(events.ReadTool, "notebook_path"),
		"Write":            tools.Write("content", "file_path"),
		"Edit":             edit,
		"MultiEdit":        edit,
		"NotebookEdit":     edit,
		"Grep":             tools.Of(events.GrepTool, "pattern"),
		"Glob":             tools.Of(events.GlobTool, "pattern"),
		"LS":               tools.Of(events.ListTool, "path"),
		"WebFetch":         tools.Of(events.FetchTool, "url"),
		"WebSearch":        tools.Of(events.WebSearchTool, "query"),
		"Agent":            agent,
		"Task":             agent,
		"Workflow":         workflow,
		"TodoWrite":        tools.Plan(),
		"TaskCreate":       tools.Plan(),
		"TaskUpdate":       tools.Plan(),
		"StructuredOutput": tools.Of(events.PayloadTool),
		"AskUserQuestion":  {Kind: events.OtherTool, Describe: describeQuestions},
		wakeupTool:         {Kind: events.OtherTool, Subject: []string{"reason"}, Describe: describeWakeup},
		"Skill":            tools.Of(events.OtherTool, "skill", "command"),
		"SlashCommand":     tools.Of(events.OtherTool, "command"),
		"ToolSearch":       tools.Of(events.OtherTool, "query"),
		"TaskOutput":       tools.Of(events.OtherTool, "task_id"),
		"TaskStop":         tools.Of(events.OtherTool, "task_id"),
		"BashOutput":       tools.Of(events.OtherTool, "bash_id"),
		"KillShell":        tools.Of(events.OtherTool, "shell_id"),
		"EnterPlanMode":    tools.Of(events.OtherTool),
		"ExitPlanMode":     tools.Of(events.OtherTool, "plan"),
	}
}

// describeWorkflow takes the subject from the meta object that a script starts with.
func describeWorkflow(call *events.Call, input ndjson.Value, _ events.Want) {
	script := input.Get("script").Text()
	call.AgentType = "workflow"
	call.Subject = cmp.Or(literalAfter(script, "description:"), literalAfter(script, "name:"), call.Subject)
}

// literalAfter returns the text of the JavaScript string that follows key.
func literalAfter(script, key string) string {
	_, rest, _ := strings.Cut(script, key)
	rest = strings.TrimLeft(rest, " ")
	if rest == "" || !strings.ContainsAny(rest[:1], "'\"`") {
		return ""
	}
	text, _, _ := strings.Cut(rest[1:], rest[:1])
	return text
}

func describeQuestions(call *events.Call, input ndjson.Value, _ events.Want) {
	var questions []string
	for entry := range input.Get("questions").Elements() {
		questions = append(questions, entry.Get("question").Text())
	}
	call.Subject = strings.Join(questions, " ")
}

// describeWakeup marks the call as going on until the next turn.
func describeWakeup(call *events.Call, input ndjson.Value, _ events.Want) {
	call.Background = !input.Get("stop").True()
}
