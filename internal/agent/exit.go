package agent

import (
	"fmt"
	"os"
	"slices"
)

// exitReasons are the statuses that say more than the stream does.
var exitReasons = map[string]map[int]string{
	"qwen": {
		42: "its input was not valid", 44: "its sandbox failed", 52: "its settings or schema are not usable",
		53: "the turn limit was reached", 55: "the limit on tool calls or time was reached",
	},
	"gemini": {
		41: "it could not authenticate", 42: "its input was not valid", 44: "its sandbox failed", 52: "its settings are not usable",
		53: "the turn limit was reached", 54: "a tool failed fatally", 55: "the folder is not trusted",
		145: "the API answered 401",
	},
}

// shellReasons are how a shell or a launcher passes on its child's end.
var shellReasons = map[int]string{
	126: "a program could not be run", 127: "a program was not found", 129: "its terminal was closed",
	130: "it was interrupted", 137: "it was killed, perhaps for lack of memory", 143: "it was terminated",
}

// Explain says in words how an agent ended. name is as from [Name].
func Explain(name string, state *os.ProcessState) string {
	code := state.ExitCode()
	if code < 0 {
		return fmt.Sprintf("the agent was ended by a signal (%s)", state)
	}
	text := fmt.Sprintf("the agent exited with status %d", code)
	if reason, ok := exitReasons[name][code]; ok {
		return text + ": " + reason
	}
	if reason, ok := shellReasons[code]; ok {
		return text + ": " + reason
	}
	// A script may stand in front of the agent, and hide which one it is.
	if reason, ok := exitReasons["qwen"][code]; ok && !slices.Contains([]string{"claude", "gemini", "codex"}, name) {
		return text + ", which from Qwen Code means that " + reason
	}
	return text
}
