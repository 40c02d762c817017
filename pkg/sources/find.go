package sources

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Open is [Finder.Open] for the built-in dialects.
func Open(paths ...string) []ndjson.Source { return Finder{}.Open(paths...) }

// Find is [Finder.Find] for the built-in dialects.
func Find(paths ...string) []string { return Finder{}.Find(paths...) }

// A Finder finds logs. The zero value is ready to use.
type Finder struct {
	// Dialects say what a log looks like, and how sessions are saved. Nil means the built-in ones.
	Dialects []*events.Dialect
}

// Open returns a source for each of the files that Find gives. A file is opened
// only when its turn comes, and fails then if it cannot be read.
func (f Finder) Open(paths ...string) []ndjson.Source {
	var list []ndjson.Source
	for _, path := range f.Find(paths...) {
		list = append(list, File(path))
	}
	return list
}

// Find returns the files that paths stand for: a file itself, with the files of
// its subagents if it is a saved session, and the logs of a folder at any depth.
//
// A folder is read through links and in natural order (run-2 before run-10),
// with rotated logs oldest first. A file that several paths lead to is given
// once. A path that cannot be read is kept, so that opening it says why.
func (f Finder) Find(paths ...string) []string {
	s := f.newSearch()
	var files []*file
	for _, path := range paths {
		if named := s.stat(path); named.isFolder() {
			files = append(files, s.logsIn(path)...)
		} else {
			files = append(files, s.withSubagents(named)...)
		}
	}
	return pathsOf(withFamiliesTogether(distinct(files)))
}

// Saved returns the files of all the sessions that the agents have saved for a
// user, and the folders that it looked in.
func (f Finder) Saved(home string, getenv func(string) string) (paths, folders []string) {
	var files []*file
	for _, agent := range f.newSearch().agents {
		s := f.newSearch()
		s.agents = []*events.Agent{agent}
		own := agent.Store.Folders(home, getenv)
		folders = append(folders, own...)
		for _, folder := range own {
			if !s.stat(folder).isFolder() {
				continue
			}
			found, closed := s.walk(folder)
			// An agent that was started and left at once may leave an empty file.
			found = slices.DeleteFunc(found, func(f *file) bool { return len(f.places) == 0 || f.isEmpty() })
			files = append(files, inNaturalOrder(append(found, closed...))...)
		}
	}
	return pathsOf(withFamiliesTogether(distinct(files))), folders
}

// A search is one use of a Finder.
type search struct {
	dialects []*events.Dialect
	// agents are those that save sessions.
	agents []*events.Agent
	here   string
}

func (f Finder) newSearch() *search {
	s := &search{dialects: f.Dialects}
	if s.dialects == nil {
		s.dialects = agents.Dialects()
	}
	for _, dialect := range s.dialects {
		if dialect.Store.Identify != nil && !slices.Contains(s.agents, dialect.Agent) {
			s.agents = append(s.agents, dialect.Agent)
		}
	}
	s.here, _ = os.Getwd() // Without it, a relative path tells less.
	return s
}

type file struct {
	path string
	// folder and name are the parts of the path.
	folder string
	name   name
	// info is nil if the path leads nowhere.
	info os.FileInfo
	// places are those that it has among the saved sessions of each agent.
	places []place
	// isNoLog is true if an agent says so.
	isNoLog bool
}

func (f *file) isFolder() bool  { return f.info != nil && f.info.IsDir() }
func (f *file) isRegular() bool { return f.info != nil && f.info.Mode().IsRegular() }
func (f *file) isEmpty() bool   { return f.isRegular() && f.info.Size() == 0 }

// stat looks at a path, and asks each agent what it is.
func (s *search) stat(path string) *file {
	folder, base := filepath.Split(path)
	f := &file{path: path, folder: folder, name: parseName(base)}
	f.info, _ = os.Stat(path) // Opening it will give the error.
	full := s.fullPath(path)
	if f.isFolder() {
		full += "/"
	} else if !f.isRegular() {
		return f
	}
	first := func() ndjson.Value { return firstRecord(path) }
	for _, agent := range s.agents {
		switch saved := agent.Store.Identify(full, first); saved.Role {
		case events.NoLog:
			f.isNoLog = true
		case events.Conversation, events.Preface:
			f.places = append(f.places, place{agent, saved})
		}
	}
	return f
}

func (s *search) fullPath(path string) string {
	if !filepath.IsAbs(path) {
		path = filepath.Join(s.here, path)
	}
	return filepath.ToSlash(filepath.Clean(path))
}

func (s *search) logsIn(folder string) []*file {
	files, closed := s.walk(folder)
	// The walk's order decides which of two names for one file is kept.
	return inNaturalOrder(distinct(append(s.chooseLogs(files), closed...)))
}

// withSubagents returns a file that was named, and those of its subagents.
func (s *search) withSubagents(named *file) []*file {
	var near []*file
	for _, folder := range s.subagentFolders(named) {
		files, _ := s.walk(folder)
		near = append(near, files...)
	}
	if len(near) == 0 {
		return []*file{named}
	}
	files := distinct(append([]*file{named}, inNaturalOrder(near)...))
	return newFamilies(files).appendFamily(nil, named)
}

// subagentFolders returns where the subagents of a file's session may be.
func (s *search) subagentFolders(named *file) (folders []string) {
	for _, p := range named.places {
		if p.agent.Store.SubagentFolders == nil {
			continue
		}
		for _, folder := range p.agent.Store.SubagentFolders(s.fullPath(named.path)) {
			folders = append(folders, s.spelledLike(named.path, filepath.FromSlash(folder)))
		}
	}
	return folders
}

// spelledLike returns an absolute path as a relative one, if the model is relative.
func (s *search) spelledLike(model, path string) string {
	if relative, err := filepath.Rel(s.here, path); err == nil && !filepath.IsAbs(model) {
		return relative
	}
	return path
}

func pathsOf(files []*file) []string {
	paths := make([]string, len(files))
	for i, f := range files {
		paths[i] = f.path
	}
	return paths
}
