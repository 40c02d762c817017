// Package tools builds the entries of an agent's table of tools, from the names
// that the agent has for their arguments.
package tools

import (
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Of returns a tool of a kind, whose subject is the first of the arguments that a call has.
func Of(kind events.ToolKind, subject ...string) events.Tool {
	return events.Tool{Kind: kind, Subject: subject}
}

// Agent returns a tool that starts a subagent of the type in typeKey.
func Agent(typeKey string, subject ...string) events.Tool {
	describe := func(call *events.Call, input ndjson.Value, want events.Want) {
		call.AgentType = input.Get(typeKey).Text()
		if want.Has(events.WantPrompts) {
			call.Prompt = field.First(input, "prompt", "message").Text()
		}
	}
	return events.Tool{Kind: events.AgentTool, Subject: subject, Describe: describe}
}

// Shell returns a tool that runs its command, in the background if backgroundKey is true.
func Shell(backgroundKey string) events.Tool {
	describe := func(call *events.Call, input ndjson.Value, _ events.Want) {
		call.Background = input.Get(backgroundKey).True()
	}
	return events.Tool{Kind: events.ShellTool, Subject: []string{"command"}, Describe: describe}
}
