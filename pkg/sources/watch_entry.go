package sources

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

const (
	// restAfter is how long a file is kept open without a change, also if it was deleted.
	restAfter = 10 * time.Minute
	// settleTime is the coarsest clock of a file system. A folder that changes twice
	// within it may show only the first change.
	settleTime = 2 * time.Second
	// judgedSize is how far a file may grow without looking like a log, and still become one.
	judgedSize = 1 << 20
)

// An entry is a file or a folder that is watched. It keeps to the file, not to its name.
type entry struct {
	root *root
	// path is the last that led to it, and info what was last seen there.
	path string
	info os.FileInfo
	id   fileID
	// changed is when that last differed.
	changed time.Time
	// isAdrift is true if the path no longer leads to it, and isGone once it is given up.
	isAdrift, isGone bool
	// awaitsRoot is true for an entry that only looks for its root to appear, or to come back.
	awaitsRoot bool

	// skipped holds the names in a folder that are of no interest.
	skipped map[string]bool
	// hasFailed is true once a folder was reported as closed.
	hasFailed bool

	// family is nil unless the file is known to be a log.
	family *family
	// isCopy is true if it was made to rotate a log that is being read.
	isCopy bool
	// parent is the session or subagent that started this one, and keys are its own names as such.
	parent *entry
	keys   []conversation
	// tail is nil until the log is read, and old is how far it went when it was left out.
	tail *tail
	old  *position
	// isWhole is true for a log that cannot be read in parts, and isRead once it was read as it is now.
	isWhole, isRead bool
}

func (e *entry) isFile() bool  { return e.info != nil && e.info.Mode().IsRegular() }
func (e *entry) isNamed() bool { return e.root.kind == namedRoot && e.root.path == e.path }

func (e *entry) folderSuffix() folderSuffix {
	return folderSuffix{filepath.Dir(e.path), parseName(filepath.Base(e.path)).suffix}
}

func (w *Watcher) findRoot(r *root) {
	if w.byPath[r.path] != nil {
		return
	}
	if _, err := os.Stat(r.path); err == nil {
		w.add(r.search.stat(r.path), r)
	}
}

// add watches a path, and reports whether it is of interest.
func (w *Watcher) add(f *file, r *root) bool {
	if !f.isFolder() && !f.isRegular() || f.isNoLog && f.path != r.path {
		return false
	}
	id := identify(f)
	if known := w.byID[id]; known != nil {
		// A file that was moved may not have been missed yet.
		w.stat(known)
		if !known.isAdrift && !known.isGone {
			return false
		}
		if known.isAdrift && known.isSameLog(f) {
			w.attach(known, f.path)
			w.check(known)
			return true
		}
	}
	if f.isRegular() && f.path != r.path && !r.mayHold(f) {
		return false
	}
	e := &entry{root: r, info: f.info, id: id, changed: f.info.ModTime()}
	w.attach(e, f.path)
	if w.hasBegun {
		w.noteChange(e)
	}
	if f.isFolder() {
		w.folders.add(e)
		w.list(e)
	} else {
		w.files.add(e)
		w.judge(e, f)
	}
	return true
}

func (w *Watcher) attach(e *entry, path string) {
	e.path = path
	e.isAdrift = false
	w.byPath[path] = e
	w.byID[e.id] = e
}

// mayHold reports whether a file is, or may become, one of the root's logs.
func (r *root) mayHold(f *file) bool {
	suffix := f.name.suffix
	return len(f.places) > 0 || isLogSuffix(suffix) || r.kind == namedRoot && isTextSuffix(suffix)
}

// judge admits a file if it can be seen to be a log.
func (w *Watcher) judge(e *entry, f *file) {
	e.isCopy = w.hasBegun && f.name.rotation != "" && w.isRotatedCopy(e.path, f.name)
	switch {
	case e.isNamed():
	case f.isPreface():
		w.notePreface(e, f)
		return
	case f.isEmpty(), e.isCopy, e.root.kind == subagentRoot && w.parentOf(f) == nil:
		return
	case len(f.places) > 0:
	case e.root.kind != namedRoot:
		return
	case !w.logSuffixes[e.folderSuffix()] && !w.search.isLog(f):
		return
	}
	if !e.isNamed() {
		w.logSuffixes[e.folderSuffix()] = true
	}
	w.join(e, f)
}

func (w *Watcher) admit(e *entry) {
	if f := e.root.search.stat(e.path); f.isRegular() && !f.isPreface() && e.root.kind == namedRoot {
		w.join(e, f)
	}
}

func (f *file) isPreface() bool { return len(f.places) > 0 && f.places[0].Role == events.Preface }

// list adds what is new in a folder. Files come before folders, as a session does
// before its subagents, and links come last, so that a file is known by its own name.
func (w *Watcher) list(folder *entry) {
	names, err := os.ReadDir(folder.path)
	if err != nil && !errors.Is(err, os.ErrNotExist) && !folder.hasFailed {
		folder.hasFailed = true
		w.fail(folder.path, err)
	}
	skipped := map[string]bool{}
	var files, folders, links []*file
	for _, name := range names {
		path := filepath.Join(folder.path, name.Name())
		switch {
		case folder.skipped[name.Name()], isSkippedFolder(name.Name()):
			skipped[name.Name()] = true
		case w.byPath[path] != nil:
		case name.Type()&os.ModeSymlink != 0:
			links = append(links, folder.root.search.stat(path))
		case name.IsDir():
			folders = append(folders, folder.root.search.stat(path))
		default:
			files = append(files, folder.root.search.stat(path))
		}
	}
	for _, found := range [][]*file{files, folders, links} {
		for _, f := range withFamiliesTogether(inNaturalOrder(found)) {
			// A link may yet get a target, or another one.
			if !w.add(f, folder.root) && !slices.Contains(links, f) {
				skipped[filepath.Base(f.path)] = true
			}
		}
	}
	folder.skipped = skipped
}

// check looks whether an entry has changed, and acts on that.
func (w *Watcher) check(e *entry) {
	switch {
	case e.isGone:
		return
	case e.awaitsRoot:
		w.findRoot(e.root)
		return
	}
	info := w.stat(e)
	hasChanged := info != nil && (info.Size() != e.info.Size() || !info.ModTime().Equal(e.info.ModTime()))
	wasJudged := e.info.Size() > judgedSize
	if hasChanged {
		e.info = info
		w.noteChange(e)
	}
	switch {
	case e.isGone:
	case !e.isFile():
		if hasChanged || w.isEnding || w.now.Sub(e.changed).Abs() < settleTime {
			w.list(e)
		}
	case e.family == nil:
		if hasChanged && !wasJudged {
			w.judge(e, e.root.search.stat(e.path))
		}
	case hasChanged:
		e.isRead = false
		e.family.changed = w.now
		w.readOn(e)
	case e.isWhole && e.family.group != 0:
		w.read(e)
	}
	if e.family != nil && w.now.Sub(e.changed) > restAfter {
		w.rest(e)
	}
}

// stat returns what an entry is like now, or nil if that cannot be seen.
func (w *Watcher) stat(e *entry) os.FileInfo {
	if !e.isAdrift {
		info, err := os.Stat(e.path)
		if err == nil && os.SameFile(info, e.info) {
			return info
		}
		w.setAdrift(e)
	}
	if e.tail == nil || e.tail.file == nil {
		return nil
	}
	info, _ := e.tail.file.Stat() // After an error it is nil.
	return info
}

// setAdrift frees an entry's path. A log is kept for a while, as it may turn up under
// another name, and as its writer may still have it open.
func (w *Watcher) setAdrift(e *entry) {
	delete(w.byPath, e.path)
	// Its identity may have gone to a new file, which no change of the folder then tells of.
	if folder := w.byPath[filepath.Dir(e.path)]; folder != nil {
		w.noteChange(folder)
	}
	if e.family == nil {
		w.giveUp(e)
		return
	}
	w.former[e.path] = e.family
	e.isAdrift = true
	e.changed = w.now
}

func (w *Watcher) giveUp(e *entry) {
	e.isGone = true
	e.isAdrift = false
	if w.byID[e.id] == e {
		delete(w.byID, e.id)
	}
	if w.byPath[e.path] == e {
		delete(w.byPath, e.path)
	}
}

// isSameLog tells a file that was moved from a new one that got a deleted one's identity.
func (e *entry) isSameLog(f *file) bool {
	if e.tail != nil && e.tail.offset > 0 {
		return e.tail.isAt(f.path)
	}
	return f.info.Size() == e.info.Size() && f.info.ModTime().Equal(e.info.ModTime())
}

func notWatchable(path string) error {
	if _, err := os.Stat(path); err != nil {
		return err
	}
	return errors.New("only files and folders can be followed together")
}
