package copilot

import (
	"cmp"
	"path"
	"path/filepath"

	"github.com/streamq/streamq/pkg/agents/internal/layout"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

const sessionsFolder = "session-state"

// A session is ID/events.jsonl, subagents included. Older versions write ID.jsonl.
func store() events.Store {
	return events.Store{
		Folders: func(home string, getenv func(string) string) []string {
			own := cmp.Or(getenv("COPILOT_HOME"), filepath.Join(home, ".copilot"))
			return []string{filepath.Join(own, sessionsFolder)}
		},
		Identify: identify,
	}
}

func identify(file string, _ func() ndjson.Value) events.SavedFile {
	folder := path.Dir(path.Clean(file))
	inSession := path.Base(path.Dir(folder)) == sessionsFolder
	saved := layout.Identify(file)
	switch {
	case inSession && path.Base(saved.Key) == "events", path.Base(folder) == sessionsFolder:
		return saved
	case inSession:
		// Beside it are the agent's plans, checkpoints and files.
		return events.SavedFile{Role: events.NoLog}
	default:
		return events.SavedFile{}
	}
}
