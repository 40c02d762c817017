package browsertest

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

type object = map[string]any

// A recording builds a log in Claude Code's format, without times.
type recording struct {
	text    strings.Builder
	session string
	calls   int
	denials []object
}

func (r *recording) add(record object) {
	record["session_id"] = r.session
	line, _ := json.Marshal(record) // Plain values cannot fail.
	r.text.Write(append(line, '\n'))
}

func (r *recording) begin(session string) {
	r.session = session
	r.denials = nil
	r.add(object{"type": "system", "subtype": "init", "cwd": "/w", "claude_code_version": "2.1.0"})
}

func (r *recording) reply(block object) {
	id := fmt.Sprint("m", r.text.Len())
	usage := object{"input_tokens": 10, "output_tokens": 5}
	r.add(object{"type": "assistant", "message": object{"id": id, "content": []object{block}, "usage": usage}})
}

// call adds a call and its result. Details, which may be nil, are what the tool tells beside its output.
func (r *recording) call(tool string, input object, output string, failed bool, details object) (id string) {
	r.calls++
	id = fmt.Sprint("t", r.calls)
	r.reply(object{"type": "tool_use", "id": id, "name": tool, "input": input})
	result := object{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
	r.add(object{"type": "user", "message": object{"content": []object{result}}, "tool_use_result": details})
	return id
}

func (r *recording) shell(command, output string, failed bool) (id string) {
	return r.call("Bash", object{"command": command}, output, failed, nil)
}

func (r *recording) deny(command string) {
	id := r.shell(command, "This command requires approval", true)
	denial := object{"tool_name": "Bash", "tool_use_id": id, "tool_input": object{"command": command}}
	r.denials = append(r.denials, denial)
}

func (r *recording) end(answer string, failed bool) {
	r.reply(object{"type": "text", "text": answer})
	r.add(object{
		"type": "result", "subtype": "success", "is_error": failed, "result": answer, "stop_reason": "end_turn",
		"num_turns": 1, "total_cost_usd": 0.5, "permission_denials": r.denials,
	})
}

func (r *recording) save(t *testing.T) (path string) {
	t.Helper()
	return write(t, "run.jsonl", r.text.String())
}

// oneRun returns the log of a run that takes some steps and then gives an answer.
func oneRun(t *testing.T, answer string, steps func(*recording)) (path string) {
	t.Helper()
	var r recording
	r.begin("s")
	steps(&r)
	r.end(answer, false)
	return r.save(t)
}
