package claude

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/layout"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Each project has a folder with:
//
//	ID.jsonl
//	ID/subagents/agent-X.jsonl, and agent-X.meta.json, which names the call that started it
//	ID/subagents/workflows/W/ with the same, and a journal.jsonl
//	ID/tool-results/ with long outputs
func store() events.Store {
	return events.Store{
		Folders: func(home string, getenv func(string) string) []string {
			folder := cmp.Or(getenv("CLAUDE_CONFIG_DIR"), filepath.Join(home, ".claude"))
			return []string{filepath.Join(folder, "projects")}
		},
		Identify: identify,
		SubagentFolders: func(session string) []string {
			return []string{layout.Identify(session).Key + "/subagents"}
		},
	}
}

func identify(file string, _ func() ndjson.Value) events.SavedFile {
	session, _, isSubagent := layout.CutSubagents(file)
	if strings.HasSuffix(file, "/tool-results/") || isSubagent && path.Base(file) == "journal.jsonl" {
		return events.SavedFile{Role: events.NoLog}
	}
	saved := layout.Identify(file)
	if isSubagent {
		saved.Parent = session
	}
	return saved
}
