// Package layout holds what agents share in how they name the files of their sessions.
package layout

import (
	"path"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// Identify knows NAME.jsonl, which may be compressed, as a conversation, and
// NAME.meta.json as its preface. The key of both is their path up to NAME.
func Identify(file string) events.SavedFile {
	file = strings.TrimSuffix(strings.TrimSuffix(file, ".gz"), ".zst")
	if key, ok := strings.CutSuffix(file, ".jsonl"); ok {
		return events.SavedFile{Role: events.Conversation, Key: key}
	}
	if key, ok := strings.CutSuffix(file, ".meta.json"); ok && strings.HasPrefix(path.Base(key), "agent-") {
		return events.SavedFile{Role: events.Preface, Key: key}
	}
	return events.SavedFile{}
}

// CutSubagents splits a path around its last folder named subagents.
func CutSubagents(file string) (before, after string, found bool) {
	const folder = "/subagents/"
	i := strings.LastIndex(file, folder)
	if i < 0 {
		return file, "", false
	}
	return file[:i], file[i+len(folder):], true
}
