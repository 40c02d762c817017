package sources

import (
	"bytes"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// headSize is how much of a file is read to see whether it is a log.
const headSize = 64 << 10

// notLogs are the folders that hold other JSON. Claude Code keeps long tool
// output in tool-results.
var notLogs = []string{".git", "node_modules", "tool-results"}

// chooseLogs returns the files that are logs. A run that failed early leaves an
// empty file or a line of prose, so a file also counts if it has the suffix of a
// log beside it, or the name of a log in another folder.
func chooseLogs(files []file) []file {
	type folderSuffix struct{ folder, suffix string }
	suffixes := make(map[folderSuffix]bool)
	names := make(map[string]bool)
	for _, f := range files {
		n := parseName(filepath.Base(f.path))
		kind := folderSuffix{filepath.Dir(f.path), n.suffix}
		if !suffixes[kind] && !strings.HasSuffix(f.path, metaSuffix) {
			suffixes[kind] = isLog(f.path, n)
		}
		if suffixes[kind] {
			names[n.stem+n.suffix] = true
		}
	}
	return slices.DeleteFunc(files, func(f file) bool {
		n := parseName(filepath.Base(f.path))
		isLikeLog := suffixes[folderSuffix{filepath.Dir(f.path), n.suffix}] || names[n.stem+n.suffix]
		return !isLikeLog && !strings.HasSuffix(f.path, metaSuffix)
	})
}

// isLog goes by the name where that is clear, and else by the file's start.
func isLog(path string, n name) bool {
	switch n.suffix {
	case ".jsonl", ".ndjson":
		return true
	case ".json", ".log", ".txt", ".out", ".output", ".stdout", "":
		head, err := readHead(path)
		if err != nil || len(head) == 0 {
			return n.suffix == ".json"
		}
		head = bytes.ReplaceAll(head, []byte{0}, nil) // as in UTF-16
		return slices.ContainsFunc([]string{`"session_id"`, `"parentUuid"`, `"thread_id"`}, func(key string) bool {
			return bytes.Contains(head, []byte(key))
		})
	}
	return false
}

func readHead(path string) ([]byte, error) {
	stream, err := File(path).Open()
	if err != nil {
		return nil, err
	}
	defer stream.Close()
	return io.ReadAll(io.LimitReader(stream, headSize))
}
