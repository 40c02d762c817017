package sources

import (
	"path/filepath"
	"strings"
)

// Saved sessions keep each subagent in a file of its own, beside a small one
// that says which call started it:
//
//	Claude Code  ID.jsonl        ID/subagents/agent-X.jsonl  and agent-X.meta.json
//	Qwen Code    chats/ID.jsonl  subagents/ID/agent-X.jsonl  and agent-X.meta.json

const metaSuffix = ".meta.json"

// subagentFolders returns where the subagents of a session's file may be.
func subagentFolders(path string) []string {
	session, _, isSession := strings.Cut(filepath.Base(path), ".jsonl")
	if !isSession || session == "" {
		return nil
	}
	folder := filepath.Dir(path)
	return []string{filepath.Join(folder, session, "subagents"), filepath.Join(folder, "..", "subagents", session)}
}

// sortKey puts a subagent's files right after their session's, the small one first.
func sortKey(path string) string {
	slashed := "/" + filepath.ToSlash(path)
	before, after, isSubagent := strings.Cut(slashed, "/subagents/")
	if !isSubagent {
		return slashed
	}
	after = strings.Replace(after, metaSuffix, ".json", 1)
	if session, file, isQwen := strings.Cut(after, "/"); isQwen && !strings.HasPrefix(session, "workflows") {
		return before + "/chats/" + session + ".jsonl/" + file
	}
	return before + ".jsonl/" + after
}
