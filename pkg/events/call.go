package events

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Call is an agent's request to run a tool.
type Call struct {
	ID   string
	Tool string // the agent's name for it
	Kind ToolKind
	// Subject is the argument that tells most: a path, a command, a pattern.
	// Several paths stand on a line each. Without [WantInputs], a long one ends in
	// an ellipsis after its first lines.
	Subject string
	// Creates is true for an edit that adds a file as well.
	Creates bool
	// AgentType is the kind of subagent that the call asks for.
	AgentType string
	Input     JSON
	// Change is what the call would do to a file, judged by its arguments.
	Change Change
	Plan   *Plan

	prompt string // of a saved call that starts a subagent
}

// ToolKind is what a tool does, whatever an agent calls it.
type ToolKind string

// The kinds of tool.
const (
	OtherTool     ToolKind = "other"
	ShellTool     ToolKind = "shell"
	ReadTool      ToolKind = "read"
	WriteTool     ToolKind = "write"
	EditTool      ToolKind = "edit"
	GrepTool      ToolKind = "grep"
	GlobTool      ToolKind = "glob"
	ListTool      ToolKind = "list"
	FetchTool     ToolKind = "fetch"
	WebSearchTool ToolKind = "web_search"
	AgentTool     ToolKind = "agent"
	PlanTool      ToolKind = "plan"
	PayloadTool   ToolKind = "payload" // submits structured output
	MCPTool       ToolKind = "mcp"
)

// KindOf returns the kind of the tool that any of the agents calls name.
func KindOf(name string) ToolKind {
	switch name {
	case "Bash", "PowerShell", "run_shell_command", "command_execution":
		return ShellTool
	case "Read", "NotebookRead", "read_file", "read_many_files":
		return ReadTool
	case "Write", "write_file":
		return WriteTool
	case "Edit", "MultiEdit", "NotebookEdit", "edit", "replace", "file_change":
		return EditTool
	case "Grep", "grep_search", "search_file_content":
		return GrepTool
	case "Glob", "glob":
		return GlobTool
	case "LS", "list_directory":
		return ListTool
	case "WebFetch", "web_fetch":
		return FetchTool
	case "WebSearch", "web_search", "google_web_search":
		return WebSearchTool
	case "Agent", "Task", "agent", "task", "invoke_agent", "spawn_agent":
		return AgentTool
	case "TodoWrite", "TaskCreate", "TaskUpdate", "todo_write", "write_todos":
		return PlanTool
	case "StructuredOutput", "structured_output":
		return PayloadTool
	}
	if strings.HasPrefix(name, "mcp_") {
		return MCPTool
	}
	return OtherTool
}

// TakesPath reports whether the subject of such a tool is a path.
func (k ToolKind) TakesPath() bool {
	return k == ReadTool || k == WriteTool || k == EditTool || k == ListTool
}

func (d *decoder) toolCall(id ndjson.Value, tool string, input ndjson.Value) *Event {
	call := keep(&d.calls, d.call(id, tool, input))
	e := d.add(ToolCall)
	e.Call = call
	d.identify(e, id.Quoted(), 0)
	return e
}

func (d *decoder) call(id ndjson.Value, tool string, input ndjson.Value) Call {
	tool, input = unwrapQwenCall(tool, input)
	call := Call{ID: id.Text(), Tool: tool, Kind: KindOf(tool)}
	if isRedacted(input) {
		call.Subject = "(arguments redacted by the agent)"
	} else if call.Subject = d.subjectText(subject(call.Kind, input)); call.Subject == "" && call.Kind != PlanTool {
		call.Subject = listArguments(input)
	}
	if call.Kind == AgentTool {
		call.AgentType = either(input.Get("subagent_type"), input.Get("agent_name")).Text()
		if d.base.Dialect.Saved {
			call.prompt = input.Get("prompt").Text()
		}
	}
	if d.wants(WantInputs) {
		call.Input = bytes.Clone(input.Raw())
	}
	if d.wants(WantOutcomes) {
		call.Change = d.plannedChange(call.Kind, input)
		if call.Kind == PlanTool {
			call.Plan = plan(input)
			call.Subject = call.Plan.current()
		}
	}
	return call
}

func subject(kind ToolKind, input ndjson.Value) ndjson.Value {
	switch kind {
	case ShellTool:
		return input.Get("command")
	case ReadTool, WriteTool, EditTool, ListTool:
		return firstOf(input, "file_path", "absolute_path", "notebook_path", "dir_path", "path")
	case GrepTool, GlobTool:
		return input.Get("pattern")
	case FetchTool:
		return firstOf(input, "url", "prompt")
	case WebSearchTool:
		return input.Get("query")
	case AgentTool:
		return firstOf(input, "description", "prompt")
	default:
		return ndjson.Value{}
	}
}

// subjectText cuts only at the end of a line, which no secret outlasts.
func (d *decoder) subjectText(v ndjson.Value) string {
	const enough = 400
	if quoted := v.Quoted(); len(quoted) > enough && !d.wants(WantInputs) {
		if end := bytes.Index(quoted[enough:], []byte(`\n`)) + enough; end >= enough && quoted[end-1] != '\\' {
			d.scratch, _ = ndjson.Unquote(d.scratch[:0], quoted[:end])
			return string(d.scratch) + "\n…"
		}
	}
	return v.Text()
}

func firstOf(object ndjson.Value, keys ...string) (v ndjson.Value) {
	for _, key := range keys {
		if v = object.Get(key); v.Exists() {
			break
		}
	}
	return v
}

// listArguments gives the first few arguments as key=value. No value is cut,
// since half a secret could no longer be masked.
func listArguments(input ndjson.Value) string {
	const enough = 120
	var list []byte
	for key, value := range input.Members() {
		if len(list) >= enough {
			break
		}
		if len(list) > 0 {
			list = append(list, ' ')
		}
		list = append(append(list, key...), '=')
		switch value.Kind() {
		case ndjson.String:
			list, _ = ndjson.Unquote(list, value.Quoted())
		case ndjson.Object:
			list = append(list, "{…}"...)
		case ndjson.Array:
			list = append(list, "[…]"...)
		default:
			list = append(list, value.Raw()...)
		}
	}
	return string(list)
}

func plan(input ndjson.Value) *Plan {
	list := firstOf(input, "todos", "items")
	if !list.Exists() {
		return &Plan{Items: []Todo{todo(input)}, Merge: true}
	}
	p := new(Plan)
	for item := range list.Elements() {
		p.Items = append(p.Items, todo(item))
	}
	return p
}

func todo(item ndjson.Value) Todo {
	t := Todo{
		ID:     item.Get("taskId").Text(),
		Text:   firstOf(item, "content", "subject", "text", "description").Text(),
		Status: item.Get("status").Text(),
	}
	if item.Get("completed").True() {
		t.Status = "completed"
	}
	return t
}

// current names the item that a plan is about.
func (p *Plan) current() string {
	for _, item := range p.Items {
		if p.Merge && item.ID != "" {
			return strings.TrimSpace("#" + item.ID + " " + item.Status)
		}
		if p.Merge || item.Status != "completed" {
			return item.Text
		}
	}
	return "all done"
}
