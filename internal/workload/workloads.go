// Package workload holds the command lines that streamq is timed and profiled on, and makes their inputs.
package workload

import (
	"slices"
	"strings"
)

// A Workload is a command line on one of the inputs.
type Workload struct {
	Name, Input string
	Args        []string
	// PeerArgs does the same job in jq, or the nearest to it. It may be nil.
	PeerArgs []string
}

// IsFilter reports whether it is a command line of jq's, whose output must be the same.
func (w Workload) IsFilter() bool { return slices.Equal(w.Args, w.PeerArgs) }

const (
	textFilter  = `select(.type == "stream_event" and .event.delta.type? == "text_delta") | .event.delta.text`
	traceFilter = `select(.type == "assistant") | .message.content[]? | select(.type == "tool_use") | "\(.name) \(.input | tostring | .[0:80])"`
	costFilter  = `select(.type == "result") | {cost: .total_cost_usd, turns: .num_turns}`
)

// All returns the workloads.
func All() (all []Workload) {
	command := func(line, input string, peerArgs ...string) {
		all = append(all, Workload{line + " < " + input, input, strings.Fields(line), peerArgs})
	}
	command("text", "partial", "-j", textFilter)
	command("trace", "claude", "-r", traceFilter)
	command("stats", "claude", "-c", costFilter)
	for _, line := range []string{
		"watch", "watch -v", "text", "result", "trace --json", "tree", "tree --calls", "tree --json", "gate", "gate --json",
		"stats --by run", "stats --by tool", "events", "report", "report --markdown",
		"runs", "explain", "changes", "stats --run 1", "gate --forbid-tool Bash(curl*)",
	} {
		command(line, "claude")
	}
	for _, input := range []string{
		"partial", "qwen", "gemini", "codex", "opencode", "copilot", "pi", "cursor", "amp",
		"saved", "qwen-saved", "codex-saved", "gemini-saved", "copilot-saved",
		"array", "indented", "gzip", "zstd", "files", "record", "calls",
	} {
		command("stats", input)
		command("trace", input)
	}
	for _, f := range [][]string{
		{"field", "-r", ".type"},
		{"compact", "-c", "."},
		{"pretty", "."},
		{"select", "-c", `select(.type == "assistant")`},
		{"cost", "-c", costFilter},
		{"trace", "-r", traceFilter},
		{"sum", "-n", `reduce inputs as $e (0; . + ($e.message.usage.output_tokens // 0))`},
		{"or", "-c", `select(.type == "result" or .subtype == "init") | .session_id`},
		{"alternative", "-r", `.subtype // .type`},
		{"tsv", "-r", `[.type, .subtype, .session_id] | @tsv`},
		{"csv", "-r", `select(.type == "result") | [.num_turns, .result] | @csv`},
		{"test", "-r", `.uuid | strings | select(test("^[0-7].*a$"))`},
		{"gsub", "-r", `select(.type == "result") | .result // "" | gsub("\\s+"; " ")`},
		{"capture", "-c", `.timestamp | strings | capture("(?<day>.*)T(?<hour>\\d+)")`},
		{"del", "-c", `del(.uuid, .tool_use_result)`},
		{"update", "-c", `.session_id |= ascii_upcase`},
		{"merge", "-c", `. + {seen: true}`},
		{"keys", "-c", `keys`},
		{"entries", "-c", `with_entries(select(.value | type == "string"))`},
		{"recurse", "-c", `[.. | numbers] | add`},
		{"paths", "-c", `[paths] | length`},
		{"walk", "-c", `walk(if type == "string" then .[0:8] else . end)`},
		{"sort-keys", "-cS", `.`},
		{"tojson", "-r", `.message | tojson | length`},
		{"slurp", "-s", `length`},
		{"group", "-sc", `group_by(.type) | map({type: .[0].type, count: length})`},
		{"raw", "-Rr", `fromjson? | .type`},
	} {
		all = append(all, Workload{"jq " + f[0], "claude", f[1:], f[1:]})
	}
	for _, f := range [][]string{{"array", ".[].type"}, {"indented", ".type"}, {"record", ".type"}} {
		all = append(all, Workload{"jq field < " + f[0], f[0], f[1:], f[1:]})
	}
	return all
}
