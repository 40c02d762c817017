// Package agents reads what coding agents print into events that are the same
// for all of them.
//
// Each package below this one holds all that is known of one agent. This one
// lists them, and settles which of their dialects each session is in.
package agents

import (
	"fmt"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/agents/amp"
	"github.com/streamq/streamq/pkg/agents/claude"
	"github.com/streamq/streamq/pkg/agents/codex"
	"github.com/streamq/streamq/pkg/agents/copilot"
	"github.com/streamq/streamq/pkg/agents/cursor"
	"github.com/streamq/streamq/pkg/agents/gemini"
	"github.com/streamq/streamq/pkg/agents/opencode"
	"github.com/streamq/streamq/pkg/agents/pi"
	"github.com/streamq/streamq/pkg/agents/qwen"
	"github.com/streamq/streamq/pkg/events"
)

// Dialects returns the built-in dialects. Where several fit a record equally
// well, the first one reads it.
func Dialects() []*events.Dialect {
	return slices.Concat(
		claude.Dialects(),
		qwen.Dialects(),
		gemini.Dialects(),
		codex.Dialects(),
		opencode.Dialects(),
		copilot.Dialects(),
		pi.Dialects(),
		cursor.Dialects(),
		amp.Dialects(),
	)
}

// All returns the agents of the built-in dialects.
func All() (all []*events.Agent) {
	for _, dialect := range Dialects() {
		all = append(all, dialect.Agent)
	}
	return slices.Compact(all)
}

// Named returns the dialects of one agent, for [Options.Dialects].
func Named(name string) ([]*events.Dialect, error) {
	dialects := slices.DeleteFunc(Dialects(), func(d *events.Dialect) bool { return d.Name != name })
	if len(dialects) > 0 {
		return dialects, nil
	}
	var names []string
	for _, agent := range All() {
		names = append(names, agent.Name)
	}
	return nil, fmt.Errorf("there is no agent named %q; there are %s", name, strings.Join(names, ", "))
}

// ToolKinds returns the kind of each tool that an agent has, by its name. Where
// agents disagree on a name, the first one counts.
func ToolKinds() map[string]events.ToolKind {
	kinds := map[string]events.ToolKind{}
	for _, agent := range slices.Backward(All()) {
		for name, tool := range agent.Tools {
			kinds[name] = tool.Kind
		}
	}
	return kinds
}
