package sources

import (
	"bytes"
	"io"
	"os"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// savedEndsAfter is how long a saved session is silent before it is taken to have ended,
// which it never says. If it does go on, it is read again, and its rows count once.
const savedEndsAfter = time.Hour

// A family is the files that share sessions: a log and those that took its place, or
// a saved session and its subagents.
type family struct {
	members []*entry
	// group is its number in turns. It is 0 while the family is not being read.
	group   int32
	changed time.Time
	// isLog is true once it is known to be no saved session.
	isLog bool
}

func (f *family) isNamed() bool { return slices.ContainsFunc(f.members, (*entry).isNamed) }

// join makes a file a log of the family that it belongs to, and has it read.
func (w *Watcher) join(e *entry, f *file) {
	e.parent = w.parentOf(f)
	former := w.former[e.path]
	switch {
	case e.parent != nil:
		e.family = e.parent.family
	case former != nil && former.group != 0 && !w.search.firstClaim(e.path).opens:
		// A log that is rotated within a run goes on in its next file.
		e.family = former
	default:
		e.family = new(family)
		w.families = append(w.families, e.family)
	}
	delete(w.former, e.path)
	e.family.members = append(e.family.members, e)
	if former != nil {
		w.endIfGone(former)
	}
	if e.changed.After(e.family.changed) {
		e.family.changed = e.changed
	}
	for _, p := range f.places {
		e.keys = append(e.keys, conversation{p.agent, p.Key})
		w.conversations[conversation{p.agent, p.Key}] = e
	}
	if w.hasBegun {
		w.readOn(e)
	}
}

func (w *Watcher) parentOf(f *file) *entry {
	for _, p := range f.places {
		if parent := w.conversations[conversation{p.agent, p.Parent}]; p.Parent != "" && parent != nil && !parent.isGone {
			return parent
		}
	}
	return nil
}

// notePreface keeps a file to be read just before its conversation.
func (w *Watcher) notePreface(e *entry, f *file) {
	for _, p := range f.places {
		w.prefaces[conversation{p.agent, p.Key}] = e
	}
}

// leaveOut remembers how far the family's files go.
func (f *family) leaveOut() {
	for _, e := range f.members {
		e.old = endOf(e.path, e.info.Size())
	}
}

// wake has all of a family read from the start.
func (w *Watcher) wake(f *family) {
	w.groups++
	f.group = w.groups
	for _, e := range f.members {
		if e.isAdrift || e.isGone {
			continue
		}
		if e.old != nil && e.old.isAt(e.path) {
			w.earlier.Store(e.path, countLines(e.path, e.old.offset))
		}
		e.old = nil
		w.read(e)
	}
}

// readOn has what is new in a log read. A subagent's first rows come after those of
// its parent, which tell of its start, and its later ones before, as they tell of its end.
func (w *Watcher) readOn(e *entry) {
	if e.parent != nil && e.tail == nil {
		w.check(e.parent)
	}
	for _, member := range e.family.members {
		if member.parent == e && member.tail != nil && w.now.Sub(member.changed) < restAfter {
			w.check(member)
		}
	}
	if e.family.group == 0 {
		w.wake(e.family)
	} else {
		w.read(e)
	}
}

// read gives a log a turn.
func (w *Watcher) read(e *entry) {
	if e.tail == nil && !e.isWhole {
		if e.info.Size() == 0 {
			return
		}
		e.isWhole = isCompressed(e.path)
		w.readPreface(e)
	}
	if e.isWhole {
		w.readWhole(e)
		return
	}
	if e.tail == nil {
		e.tail = w.newTail(e)
	}
	w.due = append(w.due, ndjson.Turn{Source: &e.tail.source, Group: e.family.group})
}

func (w *Watcher) readPreface(e *entry) {
	for _, key := range e.keys {
		if preface := w.prefaces[key]; preface != nil && !preface.isGone {
			w.due = append(w.due, ndjson.Turn{Source: new(File(preface.path)), Group: e.family.group})
			return
		}
	}
}

// readWhole has a compressed log read, once its writer seems to be done.
func (w *Watcher) readWhole(e *entry) {
	if !e.isRead && !e.isAdrift && (w.isEnding || w.now.Sub(e.changed).Abs() > settleTime) {
		e.isRead = true
		w.due = append(w.due, ndjson.Turn{Source: new(File(e.path, w.options.Taps...)), Group: e.family.group})
	}
}

// rest lets go of what a log that has long been silent holds.
func (w *Watcher) rest(e *entry) {
	if !e.isAdrift {
		e.tail.closeFile()
		w.endIfSaved(e.family)
		return
	}
	w.giveUp(e)
	w.endTail(e)
	w.endIfGone(e.family)
	if w.former[e.path] == e.family {
		delete(w.former, e.path)
	}
}

// endIfSaved ends a saved session that has been silent for long enough.
func (w *Watcher) endIfSaved(f *family) {
	if f.group == 0 || f.isLog || w.now.Sub(f.changed) < savedEndsAfter || f.isNamed() {
		return
	}
	f.isLog = !w.search.firstClaim(f.members[0].path).isSaved
	if !f.isLog {
		w.end(f)
	}
}

// endIfGone ends and forgets a family that has no file left.
func (w *Watcher) endIfGone(f *family) {
	if !slices.ContainsFunc(f.members, func(member *entry) bool { return !member.isGone }) {
		w.end(f)
		w.families = slices.DeleteFunc(w.families, func(other *family) bool { return other == f })
	}
}

// end gives a family its last turns.
func (w *Watcher) end(f *family) {
	if f.group == 0 {
		return
	}
	for _, e := range f.members {
		w.endTail(e)
	}
	last := ndjson.From(f.members[0].path, bytes.NewReader(nil))
	w.due = append(w.due, ndjson.Turn{Source: &last[0], Group: f.group, EndsGroup: true})
	f.group = 0
}

// endTail ends a log's source, so that a last line that is unfinished is seen.
func (w *Watcher) endTail(e *entry) {
	if e.tail != nil && !e.tail.hasEnded {
		e.tail.isClosing = true
		w.due = append(w.due, ndjson.Turn{Source: &e.tail.source, Group: e.family.group})
	}
	e.tail = nil
	e.isRead = false
}

// fail reports a path that cannot be read.
func (w *Watcher) fail(path string, err error) {
	w.groups++
	source := &ndjson.Source{Name: path, Open: func() (io.ReadCloser, error) { return nil, err }}
	w.due = append(w.due, ndjson.Turn{Source: source, Group: w.groups})
}

// A claim is what a file's first record shows.
type claim struct{ opens, isSaved bool }

func (s *search) firstClaim(path string) (c claim) {
	first := firstRecord(path)
	record := &events.Record{Value: first, Type: first.Get("type").Text()}
	best := events.NoFit
	for _, dialect := range s.dialects {
		if own := dialect.Recognize(record); own.Fit > best {
			best = own.Fit
			c = claim{opens: own.Place == events.Opening, isSaved: dialect.Saved}
		}
	}
	return c
}

// countLines counts the whole lines in the first bytes of a file.
func countLines(path string, size int64) (lines int) {
	file, err := os.Open(path)
	if err != nil {
		return 0
	}
	defer file.Close()
	start := io.LimitReader(file, size)
	buffer := make([]byte, 64<<10)
	for err == nil {
		var n int
		n, err = start.Read(buffer)
		lines += bytes.Count(buffer[:n], []byte{'\n'})
	}
	return lines
}
