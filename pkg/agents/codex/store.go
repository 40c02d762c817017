package codex

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Each thread is in sessions/YYYY/MM/DD/rollout-TIME-ID.jsonl. A subagent's is
// under the day on which it started, and its first row names its parent.
func store() events.Store {
	return events.Store{
		Folders: func(home string, getenv func(string) string) []string {
			folder := cmp.Or(getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
			return []string{filepath.Join(folder, "sessions"), filepath.Join(folder, "archived_sessions")}
		},
		Identify:        identify,
		SubagentFolders: subagentFolders,
	}
}

func identify(file string, first func() ndjson.Value) events.SavedFile {
	switch name := path.Base(file); {
	case name == "history.jsonl" && first().Get("ts").Exists() && first().Get("session_id").Exists(),
		name == "session_index.jsonl" && first().Get("thread_name").Exists():
		return events.SavedFile{Role: events.NoLog}
	case !strings.HasPrefix(name, "rollout-") || !strings.Contains(name, ".jsonl"):
		return events.SavedFile{}
	}
	meta := first().Get("payload")
	key := cmp.Or(meta.Get("id").Text(), file)
	return events.SavedFile{Role: events.Conversation, Key: key, Parent: parentThread(meta).Text()}
}

// threadInName returns the id in the name of a thread's file, or "".
func threadInName(file string) string {
	const start, idLength = len("rollout-2006-01-02T15-04-05-"), 36
	name, _, _ := strings.Cut(filepath.Base(file), ".")
	if !strings.HasPrefix(name, "rollout-") || len(name) != start+idLength {
		return ""
	}
	return name[start:]
}

// subagentFolders returns those of the days from a thread's start to its last change.
func subagentFolders(file string) []string {
	const layout, mostDays = "2006/01/02", 366
	folder := path.Dir(file)
	folders := []string{folder}
	split := max(len(folder)-len(layout), 0)
	day, err := time.Parse(layout, folder[split:])
	if err != nil {
		return folders
	}
	info, err := os.Stat(file)
	if err != nil {
		return folders
	}
	// The folders go by local time, so one day more covers any zone.
	for day.Before(info.ModTime()) && len(folders) < mostDays {
		day = day.AddDate(0, 0, 1)
		folders = append(folders, folder[:split]+day.Format(layout))
	}
	return folders
}
