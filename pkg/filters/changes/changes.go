// Package changes works out what runs did to files: one entry for each file,
// however often it was edited, with a diff as far as the input has the text.
package changes

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Summary is what became of the files.
type Summary struct {
	// Files are sorted by path. One that ended as it began is left out.
	Files []File
	// Commands counts the shell commands that may have changed more.
	Commands int
	// HiddenCalls is true if the input does not show every call.
	HiddenCalls bool
}

// Lines adds up the lines of the files that are counted.
func (s Summary) Lines() (added, removed int) {
	for _, f := range s.Files {
		added += f.Added
		removed += f.Removed
	}
	return added, removed
}

// A File is the sum of the changes to one file.
type File struct {
	// Path is relative to the working directory, where that is known and holds it.
	Path   string
	Status events.ChangeAction
	// Added and Removed count lines, if Counted. They are net where the input has the
	// file's text, and else the sum over the edits.
	Added, Removed int
	Counted        bool
	// Edits counts the calls that changed it.
	Edits int
	// Diffs, one after the other, make the change. Most files need only one.
	Diffs []Diff
	// Exact is true if the Diffs have whole lines and lack nothing, so that they can be applied.
	Exact bool
}

// A Diff is one pass over a file.
type Diff struct {
	Action events.ChangeAction
	Hunks  []events.Hunk
}

// Want is what must be decoded for all of a [Summary].
const Want = events.WantOutcomes | events.WantOutputs

// Of returns the changes in the story of one run.
func Of(r *runs.Run) Summary {
	var s Set
	if r.Story != nil {
		for _, c := range r.Story.Calls {
			s.addCall(r, c)
		}
	}
	s.endRun(r)
	return s.Summary()
}

// A Set collects the changes of any number of runs. The zero value is ready to use.
type Set struct {
	files map[place]*history
	// seen holds the latest text that each open run has read of a file.
	seen     map[*runs.Run]map[place]excerpt
	commands int
	hidden   bool
}

// A place is a path, within a directory unless that is empty.
type place struct{ dir, path string }

// Want implements [runs.Observer].
func (*Set) Want() events.Want { return Want }

// Observe implements [runs.Observer].
func (s *Set) Observe(u *runs.Update) {
	switch u.Kind {
	case runs.CallEnded:
		s.addCall(u.Run, u.Call)
	case runs.RunEnded:
		s.endRun(u.Run)
	}
}

func (s *Set) endRun(r *runs.Run) {
	delete(s.seen, r)
	s.hidden = s.hidden || !r.ShowsSteps() || slices.ContainsFunc(r.Subagents, (*runs.Agent).HidesCalls)
}

func (s *Set) addCall(r *runs.Run, c *runs.Call) {
	if MayWrite(c) {
		s.commands++
	}
	if c.Outcome.Status != events.CallOK {
		return
	}
	if s.files == nil {
		s.files = map[place]*history{}
		s.seen = map[*runs.Run]map[place]excerpt{}
	}
	if name, text, ok := readBy(c); ok {
		if s.seen[r] == nil {
			s.seen[r] = map[place]excerpt{}
		}
		s.seen[r][placeOf(r, name)] = text
	}
	changes := c.Changes
	if len(changes) == 0 {
		for name := range Paths(c) {
			changes = append(changes, events.Change{Path: r.Relative(name), Action: events.FileModified})
		}
	}
	for _, change := range changes {
		at := placeOf(r, change.Path)
		e := &edit{Change: change, run: r.Number, started: c.Started}
		if text, ok := s.seen[r][at]; ok {
			e.seen = &text
			delete(s.seen[r], at)
		}
		if s.files[at] == nil {
			s.files[at] = new(history)
		}
		s.files[at].add(e)
	}
}

func placeOf(r *runs.Run, name string) place {
	dir := r.BaseDir()
	if strings.Contains(dir+name, `:\`) {
		dir = strings.ReplaceAll(dir, `\`, "/")
		name = strings.ReplaceAll(name, `\`, "/")
	}
	name = path.Clean(name)
	if !isAbsolute(name) {
		return place{dir, name}
	}
	if rest, ok := strings.CutPrefix(name, strings.TrimSuffix(dir, "/")+"/"); ok && dir != "" {
		return place{dir, rest}
	}
	return place{path: name}
}

func isAbsolute(name string) bool { return path.IsAbs(name) || len(name) > 2 && name[1:3] == ":/" }

// Summary returns the changes so far.
func (s *Set) Summary() Summary {
	summary := Summary{Commands: s.commands, HiddenCalls: s.hidden}
	uses := map[string]int{}
	for at := range s.files {
		uses[at.path]++
	}
	for at, h := range s.files {
		f, changed := combine(h.inOrder())
		f.Path = at.path
		if uses[at.path] > 1 {
			f.Path = path.Join(at.dir, at.path) // two projects have a file of this name
		}
		if changed {
			summary.Files = append(summary.Files, f)
		}
	}
	slices.SortFunc(summary.Files, func(a, b File) int { return cmp.Compare(a.Path, b.Path) })
	return summary
}
