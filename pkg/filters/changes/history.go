package changes

import (
	"cmp"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// An edit is a change, with what is needed to put it in order and into context.
type edit struct {
	events.Change
	run     int
	started time.Time
	index   int // among the file's edits, as they were read
	seen    *excerpt
}

func byTime(a, b *edit) int { return cmp.Or(a.started.Compare(b.started), a.index-b.index) }
func byRun(a, b *edit) int  { return cmp.Or(a.run-b.run, a.index-b.index) }

// isWhole reports whether the edit gives all of the file's text, before and after it.
func (e *edit) isWhole() bool {
	if e.Before == nil {
		return e.Action == events.FileAdded && e.After != nil
	}
	_, fits := apply(e.Change, *e.Before)
	return fits && e.Action != events.FileDeleted
}

// A history is the edits of one file. Of the whole ones, only the first and the last
// decide the diff, so the others are kept without their text.
type history struct {
	edits []*edit
	// ends are the whole edits that are first or last in either order, as it is not
	// known until the end which order applies.
	ends []*edit
}

func (h *history) add(e *edit) {
	e.index = len(h.edits)
	h.edits = append(h.edits, e)
	if !e.isWhole() {
		return
	}
	whole := slices.Concat(h.ends, []*edit{e})
	h.ends = []*edit{
		slices.MinFunc(whole, byTime), slices.MaxFunc(whole, byTime),
		slices.MinFunc(whole, byRun), slices.MaxFunc(whole, byRun),
	}
	for _, other := range whole {
		if !slices.Contains(h.ends, other) {
			other.Change = events.Change{Action: other.Action, After: new("")}
			other.seen = nil
		}
	}
}

// inOrder sorts by time if every edit has one, since neither saved sessions nor their
// subagents are read in that order.
func (h *history) inOrder() []*edit {
	order := byTime
	if slices.ContainsFunc(h.edits, func(e *edit) bool { return e.started.IsZero() }) {
		order = byRun
	}
	slices.SortFunc(h.edits, order)
	return h.edits
}
