package sources

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// A Watcher polls, which works on every file system. So that a thousand files cost
// little, each tick looks at what changed last, and at a share of the rest.
const (
	watchTick      = 100 * time.Millisecond
	maxBusy        = 24
	filesPerTick   = 24
	foldersPerTick = 12
)

// WatchOptions are the settings of [Finder.Watch].
type WatchOptions struct {
	// Paths are files and folders, as for [Finder.Find].
	Paths []string
	// Home, unless empty, adds the saved sessions, as for [Finder.Saved].
	Home   string
	Getenv func(string) string
	// Since leaves out the logs in folders that were last written before it, unless they grow.
	Since time.Time
	Taps  []Tap
}

// A Watcher follows many logs at once, and finds new ones. Each keeps its own name
// and line numbers, also when it is rotated, moved or deleted.
type Watcher struct {
	ctx     context.Context
	options WatchOptions
	search  *search
	roots   []*root
	now     time.Time
	// hasBegun is false during the first look, and isEnding true from the last ones on.
	hasBegun, isEnding bool

	byPath         map[string]*entry
	byID           map[fileID]*entry
	files, folders ring
	// busy holds the entries that changed last, the latest first.
	busy []*entry
	// logSuffixes holds those of the logs in each folder.
	logSuffixes map[folderSuffix]bool
	// former holds the family of the log that a path led to before.
	former                  map[string]*family
	conversations, prefaces map[conversation]*entry

	families  []*family
	groups    int32
	openFiles int
	due       []ndjson.Turn
	// earlier holds, by name, how many lines a log had when it was left out.
	earlier sync.Map
}

// A root is a path that the watching starts from.
type root struct {
	path string
	// search knows the agents that may have written there.
	search *search
	kind   rootKind
}

type rootKind uint8

const (
	namedRoot    rootKind = iota // holds logs
	savedRoot                    // holds only saved sessions, and may not exist yet
	subagentRoot                 // holds only the subagents of a session that was named
)

// Watch looks at what there is, and returns a watcher. Once ctx has ended, its turns
// end as soon as all that the logs hold has been given.
func (f Finder) Watch(ctx context.Context, options WatchOptions) *Watcher {
	w := &Watcher{
		ctx:           ctx,
		options:       options,
		search:        f.newSearch(),
		now:           time.Now(),
		byPath:        map[string]*entry{},
		byID:          map[fileID]*entry{},
		logSuffixes:   map[folderSuffix]bool{},
		former:        map[string]*family{},
		conversations: map[conversation]*entry{},
		prefaces:      map[conversation]*entry{},
	}
	w.addNamed(options.Paths)
	if options.Home != "" {
		w.addSaved()
	}
	w.begin()
	return w
}

// IsSavedSession reports whether a file is one, and so may get files of subagents beside it.
func (f Finder) IsSavedSession(path string) bool {
	s := f.newSearch()
	return s.stat(path).isRegular() && s.firstClaim(path).isSaved
}

// addNamed takes the files first, so that one that is also in a folder counts as named.
func (w *Watcher) addNamed(paths []string) {
	var folders []string
	var files []*file
	for _, path := range paths {
		switch named := w.search.stat(path); {
		case named.isFolder():
			folders = append(folders, filepath.Clean(path))
		case named.isRegular():
			files = append(files, named)
		default:
			w.fail(path, notWatchable(path))
		}
	}
	for _, named := range withFamiliesTogether(files) {
		w.addRoot(&root{named.path, w.search, namedRoot})
	}
	for _, folder := range folders {
		w.addRoot(&root{folder, w.search, namedRoot})
	}
	for _, named := range files {
		if !w.search.firstClaim(named.path).isSaved {
			continue
		}
		for _, folder := range w.search.subagentFolders(named) {
			w.addRoot(&root{folder, w.search, subagentRoot})
		}
	}
}

func (w *Watcher) addSaved() {
	for _, agent := range w.search.agents {
		own := *w.search
		own.agents = []*events.Agent{agent}
		for _, folder := range agent.Store.Folders(w.options.Home, w.options.Getenv) {
			w.addRoot(&root{folder, &own, savedRoot})
		}
	}
}

func (w *Watcher) addRoot(r *root) {
	w.roots = append(w.roots, r)
	w.folders.add(&entry{root: r, awaitsRoot: true})
	w.findRoot(r)
}

// begin leaves out the families that are at rest, and has the others read.
func (w *Watcher) begin() {
	// A log may have shown its suffix after another file with it was looked at.
	for _, e := range w.files.entries {
		if e.family == nil && w.logSuffixes[e.folderSuffix()] {
			w.admit(e)
		}
	}
	w.hasBegun = true
	for _, f := range w.families {
		if f.changed.Before(w.options.Since) && !f.isNamed() {
			f.leaveOut()
			continue
		}
		w.wake(f)
		w.endIfSaved(f)
	}
	byChange := slices.Concat(w.files.entries, w.folders.entries)
	slices.SortFunc(byChange, func(a, b *entry) int { return b.changed.Compare(a.changed) })
	w.busy = slices.Clone(byChange[:min(len(byChange), maxBusy)])
}

// Paths returns the files that have been found. Call it before the first turn.
func (w *Watcher) Paths() (paths []string) {
	for _, e := range w.files.entries {
		if e.family != nil {
			paths = append(paths, e.path)
		}
	}
	return paths
}

// LeftOut counts the logs that are too old to read. Call it before the first turn.
func (w *Watcher) LeftOut() (logs int) {
	for _, f := range w.families {
		if f.members[0].old != nil {
			logs++
		}
	}
	return logs
}

// IsEarlier reports whether a line was already in a log when that was left out. It
// is given all the same if the log grows, since what follows builds on it. It can
// be called from any goroutine.
func (w *Watcher) IsEarlier(source string, line int) bool {
	lines, ok := w.earlier.Load(source)
	return ok && line <= lines.(int)
}

// Next waits for a log to have more, and returns its turn, for [ndjson.MapTurns].
// The source of the turn before must have been read up to its pause or its end.
func (w *Watcher) Next() (ndjson.Turn, bool) {
	for len(w.due) == 0 {
		if w.ctx.Err() != nil {
			w.now = time.Now()
			w.sweep()
			if len(w.due) == 0 {
				return ndjson.Turn{}, false
			}
			break
		}
		select {
		case <-w.ctx.Done():
		case w.now = <-time.After(watchTick):
			w.poll()
		}
	}
	turn := w.due[0]
	w.due[0] = ndjson.Turn{}
	w.due = w.due[1:]
	return turn, true
}

func (w *Watcher) poll() {
	w.busy = slices.DeleteFunc(w.busy, func(e *entry) bool { return e.isGone || w.now.Sub(e.changed) > restAfter })
	for _, e := range slices.Concat(w.busy, w.folders.take(foldersPerTick), w.files.take(filesPerTick)) {
		w.check(e)
	}
}

// noteChange has an entry looked at on every tick, until others have changed since.
func (w *Watcher) noteChange(e *entry) {
	e.changed = w.now
	w.busy = slices.DeleteFunc(w.busy, func(other *entry) bool { return other == e })
	w.busy = slices.Insert(w.busy[:min(len(w.busy), maxBusy-1)], 0, e)
}

// sweep looks at everything. When that finds nothing more, it ends every log.
func (w *Watcher) sweep() {
	isFirst := !w.isEnding
	w.isEnding = true
	for _, e := range slices.Concat(w.files.entries, w.folders.entries) {
		w.check(e)
	}
	if isFirst {
		w.admitTheRest()
	}
	if len(w.due) > 0 {
		return
	}
	for _, f := range w.families {
		w.end(f)
	}
	w.families = nil
	w.files = ring{}
	w.folders = ring{}
}

// admitTheRest takes the files that only [Finder.Find] counts as logs, such as an
// empty one. While its writer ran, it was too early to tell.
func (w *Watcher) admitTheRest() {
	isUndecided := func(e *entry) bool { return e.family == nil && !e.isCopy && !e.changed.Before(w.options.Since) }
	if !slices.ContainsFunc(w.files.entries, isUndecided) {
		return
	}
	for _, r := range w.roots {
		if info, err := os.Stat(r.path); r.kind != namedRoot || err != nil || !info.IsDir() {
			continue
		}
		for _, f := range w.search.logsIn(r.path) {
			if e := w.byPath[f.path]; e != nil && e.isFile() && isUndecided(e) && w.former[e.path] == nil {
				w.admit(e)
			}
		}
	}
}

// A ring gives its entries in turn.
type ring struct {
	entries []*entry
	next    int
}

func (r *ring) add(e *entry) { r.entries = append(r.entries, e) }

func (r *ring) take(count int) []*entry {
	if r.next >= len(r.entries) {
		r.entries = slices.DeleteFunc(r.entries, func(e *entry) bool { return e.isGone })
		r.next = 0
	}
	start := r.next
	r.next = min(start+count, len(r.entries))
	return r.entries[start:r.next]
}
