package input

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Expand returns the files that paths stand for, each once and in a stable
// order: a folder's logs at any depth, and after a saved session its subagents.
// A path that cannot be read is kept, so that opening it says why.
func Expand(paths []string) []string {
	var files []string
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			files = append(files, logsIn(path)...)
		} else {
			files = append(files, path)
			for _, folder := range subagentFolders(path) {
				if info, err := os.Stat(folder); err == nil && info.IsDir() {
					files = append(files, logsIn(folder)...)
				}
			}
		}
	}
	here, _ := os.Getwd() // Without it, only the same spelling counts as the same file.
	seen := make(map[string]bool, len(files))
	return slices.DeleteFunc(files, func(file string) bool {
		if !filepath.IsAbs(file) {
			file = filepath.Join(here, file)
		}
		repeated := seen[file]
		seen[file] = true
		return repeated
	})
}

func logsIn(folder string) []string {
	type entry struct{ key, path string }
	var entries []entry
	var walk func(string)
	walk = func(folder string) {
		list, err := os.ReadDir(folder)
		if err != nil {
			entries = append(entries, entry{folder, folder})
		}
		for _, item := range list {
			switch path := filepath.Join(folder, item.Name()); {
			case item.IsDir() && !slices.Contains(notLogs, item.Name()):
				walk(path)
			case !item.IsDir() && isLog(path, item):
				entries = append(entries, entry{sortKey(path), path})
			}
		}
	}
	walk(folder)
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.path, b.path)) })
	paths := make([]string, len(entries))
	for i, e := range entries {
		paths[i] = e.path
	}
	return paths
}

// notLogs are the folders that hold other JSON. Claude Code keeps long tool
// output in tool-results.
var notLogs = []string{".git", "node_modules", "tool-results"}

// isLog goes by the name where that is clear, and else by the file's start.
func isLog(path string, entry os.DirEntry) bool {
	if !entry.Type().IsRegular() {
		// A link may lead to a log, but reading a pipe or a device could hang.
		if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
			return false
		}
	}
	switch filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(path, ".gz"), ".zst")) {
	case ".jsonl", ".ndjson":
		return true
	case ".json":
		return strings.HasSuffix(path, metaSuffix) || startsLikeLog(path)
	case ".log", ".txt", ".out", "":
		return startsLikeLog(path)
	default:
		return false
	}
}

// startsLikeLog looks for the session id that every agent gives early on. An
// empty or unreadable JSON file counts too, as it is what a failed run leaves.
func startsLikeLog(path string) bool {
	var head []byte
	stream, err := File(path).Open()
	if err == nil {
		defer stream.Close()
		head, err = io.ReadAll(io.LimitReader(stream, 64<<10))
	}
	if err != nil || len(head) == 0 {
		return strings.Contains(filepath.Base(path), ".json")
	}
	head = bytes.ReplaceAll(head, []byte{0}, nil) // as in UTF-16
	return slices.ContainsFunc([]string{`"session_id"`, `"parentUuid"`, `"thread_id"`}, func(key string) bool {
		return bytes.Contains(head, []byte(key))
	})
}
