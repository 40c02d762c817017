package gemini

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Each project has a folder with:
//
//	chats/session-TIME-START_OF_ID.jsonl, or in older releases .json
//	chats/ID/AGENT_ID.jsonl
//	logs.json, which repeats the prompts
func store() events.Store {
	return events.Store{
		Folders: func(home string, getenv func(string) string) []string {
			return []string{filepath.Join(cmp.Or(getenv("GEMINI_CLI_HOME"), home), ".gemini", "tmp")}
		},
		Identify:        identify,
		SubagentFolders: func(file string) []string { return []string{path.Dir(file)} },
	}
}

func identify(file string, first func() ndjson.Value) events.SavedFile {
	name, folder := path.Base(file), path.Base(path.Dir(file))
	isSubagent := isSessionID(folder)
	switch {
	case name == "logs.json" && (first().Get("messageId").Exists() || strings.Contains(file, "/.gemini/tmp/")):
		return events.SavedFile{Role: events.NoLog}
	case !strings.Contains(name, ".json"), !isSubagent && !strings.HasPrefix(name, "session-"):
		return events.SavedFile{}
	}
	header := first()
	// A document of an older release can be too long to be read for this.
	isDocument := !header.Exists() && folder == "chats"
	if !isHeader(header) && !isDocument {
		return events.SavedFile{}
	}
	saved := events.SavedFile{Role: events.Conversation, Key: cmp.Or(header.Get("sessionId").Text(), file)}
	if isSubagent && header.Get("kind").Is("subagent") {
		saved.Parent = folder
	}
	return saved
}

func isSessionID(name string) bool {
	const length, dashes = 36, 4
	return len(name) == length && strings.Count(name, "-") == dashes
}
