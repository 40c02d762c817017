package pick

import (
	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/pattern"
	"github.com/streamq/streamq/pkg/runs"
)

// Patterns parses tool patterns, in which the name of any built-in agent's tool
// stands for that kind of tool.
func Patterns(texts ...string) ([]pattern.Pattern, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	tools := agents.ToolKinds()
	patterns := make([]pattern.Pattern, len(texts))
	for i, text := range texts {
		var err error
		if patterns[i], err = pattern.Parse(text, tools); err != nil {
			return nil, err
		}
	}
	return patterns, nil
}

// ForPattern returns what a pattern needs to know of a call.
func ForPattern(r *runs.Run, c *runs.Call) pattern.Call {
	return pattern.Call{
		Tool:      c.Tool,
		Kind:      c.Kind,
		Subject:   c.Subject,
		AgentType: c.AgentType,
		Dir:       r.Dir(),
		Creates:   c.Creates,
		Unseen:    c.Hidden && c.Subject == "",
		Failed:    c.Outcome.Status != events.CallOK,
		ExitCode:  c.Outcome.ExitCode,
		Output:    c.Outcome.Output,
	}
}
