// Package agent starts a coding agent so that it streams, and sees it to its end.
package agent

import (
	"path/filepath"
	"slices"
	"strings"
)

// Name returns the name of the agent that a command starts, such as "claude".
func Name(command []string) string {
	name := strings.ToLower(filepath.Base(command[0]))
	return strings.TrimSuffix(name, filepath.Ext(name))
}

// Streaming returns the command with the flags that make a known agent stream,
// unless it names a format already. No flag here may widen permissions.
func Streaming(command []string) []string {
	options := command[1:]
	if end := slices.Index(options, "--"); end >= 0 {
		options = options[:end]
	}
	has := func(flags ...string) bool {
		return slices.ContainsFunc(options, func(option string) bool {
			name, _, _ := strings.Cut(option, "=")
			return slices.Contains(flags, name)
		})
	}
	// The flags go first: at the end, a flag that takes a list would swallow them.
	at, added := 1, []string(nil)
	switch name := Name(command); {
	case name == "codex":
		if exec := slices.IndexFunc(options, func(o string) bool { return o == "exec" || o == "e" }); exec >= 0 {
			at, added = exec+2, []string{"--json"}
		}
	case has("--output-format", "-o"):
	case name == "claude":
		added = []string{"--verbose", "--include-partial-messages", "--output-format=stream-json"}
		if !has("-p", "--print") {
			added = append(added, "--print")
		}
	case name == "qwen":
		added = []string{"--include-partial-messages", "--output-format=stream-json"}
	case name == "gemini":
		added = []string{"--output-format=stream-json"}
	}
	var flags []string
	for _, flag := range added {
		if !has(flag) {
			flags = append(flags, strings.Split(flag, "=")...)
		}
	}
	return slices.Concat(command[:at], flags, command[at:])
}
