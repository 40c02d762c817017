package events

import "github.com/streamq/streamq/pkg/ndjson"

// Store says where and how an agent saves its sessions. It is zero if none can be read.
// The paths that its functions are given are absolute, and written with slashes.
type Store struct {
	// Folders returns those that hold its sessions, at any depth. They need not exist.
	Folders func(home string, getenv func(string) string) []string
	// Identify says what a file is, or a folder, whose path then ends in a slash.
	// It is asked about everything in any folder that is read, so it should call
	// first, which reads the file's first record, only for a path that fits.
	Identify func(path string, first func() ndjson.Value) SavedFile
	// SubagentFolders returns where to look for the subagents of a session whose file
	// was named by itself. What does not descend from it is left out. It may be nil.
	SubagentFolders func(path string) []string
}

// A SavedFile is a file's place among an agent's saved sessions. A subagent's files
// are read right after those of its parent.
type SavedFile struct {
	Role Role
	// Key names the conversation, and Parent the one that started it, if any. They can
	// be ids or paths, as they are only compared with those of the same [Store].
	Key, Parent string
}

// Role is what a file is for.
type Role uint8

// The roles of a file.
const (
	NoRole       Role = iota // the agent does not write it
	Conversation             // of a session or a subagent
	Preface                  // is read just before the conversation with its Key
	NoLog                    // may look like a log, but is none; a folder is skipped whole
)
