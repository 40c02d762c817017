package sources

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// Find returns the files that paths stand for: a file itself, with the files of
// its subagents if it is a saved session, and the logs of a folder at any depth.
//
// A folder is read through links and in natural order (run-2 before run-10),
// with rotated logs oldest first. A file that several paths lead to is given
// once. A path that cannot be read is kept, so that opening it says why.
func Find(paths ...string) []string {
	var found []string
	seen := make(fileSet)
	for _, path := range paths {
		for _, f := range filesOf(path) {
			if seen.add(f) {
				found = append(found, f.path)
			}
		}
	}
	return found
}

type file struct {
	path string
	// info is nil if the path leads nowhere.
	info os.FileInfo
	// order is what the file is sorted by.
	order []name
}

func filesOf(path string) []file {
	info, _ := os.Stat(path)
	if info != nil && info.IsDir() {
		return logsIn(path)
	}
	files := []file{{path: path, info: info}}
	for _, folder := range subagentFolders(path) {
		if info, err := os.Stat(folder); err == nil && info.IsDir() {
			files = append(files, logsIn(folder)...)
		}
	}
	return files
}

func logsIn(folder string) []file {
	w := walk{seen: make(fileSet)}
	w.visit(folder)
	// Links come last, so that a file is known by its own name if it has one here.
	for i := 0; i < len(w.links); i++ {
		w.visit(w.links[i])
	}
	logs := append(chooseLogs(w.files), w.closed...)
	for i, log := range logs {
		for part := range strings.SplitSeq(sortKey(log.path), "/") {
			logs[i].order = append(logs[i].order, parseName(part))
		}
	}
	// The walk's order decides which of two names for one file is kept.
	seen := make(fileSet)
	logs = slices.DeleteFunc(logs, func(f file) bool { return !seen.add(f) })
	slices.SortFunc(logs, func(a, b file) int {
		return cmp.Or(comparePaths(a.order, b.order), cmp.Compare(a.path, b.path))
	})
	return logs
}

// A walk lists the files below a folder.
type walk struct {
	files []file
	// closed are the folders that could not be listed.
	closed []file
	links  []string
	seen   fileSet
}

func (w *walk) visit(path string) {
	info, _ := os.Stat(path)
	f := file{path: path, info: info}
	switch {
	case info == nil, info.Mode().IsRegular():
		w.files = append(w.files, f)
	case info.IsDir() && w.seen.add(f):
		w.list(f)
	}
	// Anything else is a pipe or a device, and reading it could hang.
}

func (w *walk) list(folder file) {
	entries, err := os.ReadDir(folder.path)
	if err != nil {
		w.closed = append(w.closed, folder)
	}
	for _, entry := range entries {
		path := filepath.Join(folder.path, entry.Name())
		switch {
		case slices.Contains(notLogs, entry.Name()):
		case entry.Type()&os.ModeSymlink != 0:
			w.links = append(w.links, path)
		default:
			w.visit(path)
		}
	}
}

// A fileSet holds files by what they are, not by their names.
type fileSet map[fileID]bool

// add reports whether the file is new to the set.
func (s fileSet) add(f file) bool {
	id := fileID{path: filepath.Clean(f.path)}
	if f.info != nil {
		id = identify(f)
	}
	isNew := !s[id]
	s[id] = true
	return isNew
}

// A fileID has either the numbers or the path.
type fileID struct {
	device, inode uint64
	path          string
}
