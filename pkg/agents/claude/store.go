package claude

import "github.com/streamq/streamq/pkg/events"

func store() events.Store {
	return events.Store{Variable: "CLAUDE_CONFIG_DIR", Home: ".claude", Sessions: "projects"}
}
