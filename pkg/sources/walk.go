package sources

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
)

// walk returns the files below a folder, and the folders that could not be listed.
func (s *search) walk(folder string) (files, closed []*file) {
	w := walker{search: s, seen: make(fileSet)}
	if root := s.stat(folder); root.isFolder() && w.seen.add(root) {
		w.list(root)
	}
	// Links come last, so that a file is known by its own name if it has one here.
	for len(w.links) > 0 {
		link := w.links[0]
		w.links = w.links[1:]
		w.visit(link)
	}
	return w.files, w.closed
}

type walker struct {
	*search
	files, closed []*file
	links         []string
	seen          fileSet
}

func (w *walker) visit(path string) {
	switch f := w.stat(path); {
	case f.isNoLog:
	case f.info == nil, f.isRegular():
		w.files = append(w.files, f)
	case f.isFolder() && w.seen.add(f):
		w.list(f)
	}
	// Anything else is a pipe or a device, and reading it could hang.
}

func (w *walker) list(folder *file) {
	entries, err := os.ReadDir(folder.path)
	if err != nil {
		w.closed = append(w.closed, folder)
	}
	for _, entry := range entries {
		path := filepath.Join(folder.path, entry.Name())
		switch {
		case isSkippedFolder(entry.Name()):
		case entry.Type()&os.ModeSymlink != 0:
			w.links = append(w.links, path)
		default:
			w.visit(path)
		}
	}
}

func isSkippedFolder(name string) bool { return name == ".git" || name == "node_modules" }

// inNaturalOrder sorts files, folder by folder.
func inNaturalOrder(files []*file) []*file {
	slices.SortFunc(files, func(a, b *file) int {
		if a.folder == b.folder {
			return cmp.Or(compareNames(a.name, b.name), cmp.Compare(a.path, b.path))
		}
		return cmp.Or(comparePaths(filepath.ToSlash(a.path), filepath.ToSlash(b.path)), cmp.Compare(a.path, b.path))
	})
	return files
}

// distinct keeps the first path to each file.
func distinct(files []*file) []*file {
	seen := make(fileSet, len(files))
	return slices.DeleteFunc(files, func(f *file) bool { return !seen.add(f) })
}

// A fileSet holds files by what they are, not by their names.
type fileSet map[fileID]bool

// add reports whether the file is new to the set.
func (s fileSet) add(f *file) bool {
	var id fileID
	if f.info != nil {
		id = identify(f)
	} else {
		id.path = filepath.Clean(f.path)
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
