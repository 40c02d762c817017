package qwen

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
//	chats/ID.jsonl
//	subagents/ID/agent-X.jsonl, and agent-X.meta.json, which names the call that started it
func store() events.Store {
	return events.Store{
		Folders: func(home string, getenv func(string) string) []string {
			folder := cmp.Or(getenv("QWEN_RUNTIME_DIR"), getenv("QWEN_HOME"), "~/.qwen")
			if rest, ok := strings.CutPrefix(folder, "~"); ok {
				folder = home + rest
			}
			return []string{filepath.Join(folder, "projects")}
		},
		Identify: identify,
		SubagentFolders: func(session string) []string {
			chats, id := path.Split(layout.Identify(session).Key)
			return []string{path.Join(chats, "..", "subagents", id)}
		},
	}
}

func identify(file string, _ func() ndjson.Value) events.SavedFile {
	saved := layout.Identify(file)
	if project, rest, isSubagent := layout.CutSubagents(file); isSubagent {
		saved.Parent = path.Join(project, "chats", path.Dir(rest))
	} else if path.Base(path.Dir(file)) != "chats" {
		return events.SavedFile{}
	}
	return saved
}
