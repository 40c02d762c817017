package changes

import (
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// A pass is a stretch of a file's edits that makes one diff.
type pass struct {
	action events.ChangeAction

	// With hasText, the edits have turned before into after. These are all of the file
	// if isWhole, and else some lines, which skipped others precede.
	hasText, isWhole bool
	before, after    string
	skipped          int

	// Without it, the pass is one edit.
	edit  events.Change
	exact bool
}

// combine sums up the edits of one file. changed is false if they cancel out.
func combine(edits []*edit) (f File, changed bool) {
	var passes []pass
	for _, e := range edits {
		passes = addEdit(passes, *e)
	}
	f = File{Edits: len(edits), Counted: true, Exact: true}
	for _, p := range passes {
		diff := Diff{Action: p.action, Hunks: p.edit.Hunks}
		added, removed := p.edit.Added, p.edit.Removed
		if p.hasText {
			diff.Hunks = hunksBetween(p.before, p.after, p.skipped)
			added, removed = countLines(diff.Hunks)
		} else {
			f.Counted = f.Counted && p.edit.Counted
			f.Exact = f.Exact && p.exact
		}
		if p.action == "" || p.action == events.FileModified && p.hasText && p.before == p.after {
			continue
		}
		f.Added += added
		f.Removed += removed
		f.Status = then(f.Status, p.action)
		f.Diffs = append(f.Diffs, diff)
	}
	if !f.Counted {
		f.Added = 0
		f.Removed = 0
	}
	return f, f.Status != ""
}

// then returns what two actions in a row come to. "" is no change.
func then(first, next events.ChangeAction) events.ChangeAction {
	isNew := first == events.FileAdded || first == events.FileWritten
	switch {
	case first == "":
		return next
	case next == events.FileDeleted && isNew:
		return ""
	case next == events.FileDeleted:
		return next
	case isNew:
		return first
	default:
		return events.FileModified
	}
}

func addEdit(passes []pass, e edit) []pass {
	// Once the file's whole text is known again, the edits in between do not matter.
	if e.Before != nil || e.After != nil {
		at := slices.IndexFunc(passes, func(p pass) bool { return p.isWhole })
		if at >= 0 && passes[at].extend(e) {
			return passes[:at+1]
		}
	}
	if len(passes) > 0 && passes[len(passes)-1].extend(e) {
		return passes
	}
	if e.Action == events.FileWritten && (len(passes) > 0 || e.seen != nil) {
		e.Action = events.FileModified
	}
	return append(passes, newPass(e))
}

// extend adds an edit to a pass, if the pass has the text that the edit needs.
func (p *pass) extend(e edit) bool {
	if !p.hasText {
		return false
	}
	text := p.after
	replacesAll := e.After != nil || e.Action == events.FileDeleted
	switch {
	case p.isWhole && e.Before != nil:
		text = *e.Before
	case !p.isWhole && (replacesAll || e.Before != nil || e.seen != nil && !e.seen.shows(text)):
		return false // The edit brings text that serves it better.
	}
	after, ok := apply(e.Change, text)
	if ok {
		p.after = after
		p.action = then(p.action, e.Action)
	}
	return ok
}

func newPass(e edit) pass {
	p := pass{action: e.Action, hasText: true, isWhole: true}
	known := true
	switch {
	case e.Before != nil:
		p.before = *e.Before
		if e.Action == events.FileWritten {
			p.action = events.FileModified
		}
	case e.Action == events.FileAdded, e.Action == events.FileWritten:
		known = e.After != nil
	case e.seen != nil:
		p.before, p.skipped = e.seen.lines()
		// An overwritten file is taken to have been read whole. If not, git refuses the patch.
		p.isWhole = e.After != nil || e.Action == events.FileDeleted
		known = p.before != "" && (!p.isWhole || p.skipped == 0)
	default:
		known = false
	}
	if after, ok := apply(e.Change, p.before); ok && known {
		p.after = after
		return p
	}

	p = pass{action: e.Action, edit: e.Change}
	if e.Action == events.FileModified && e.After != nil && !isPlaced(e.Hunks) {
		p.edit.Counted = false // what it replaced is not known
		return p
	}
	p.exact = isPlaced(e.Hunks)
	if hunks, ok := withoutPartialLines(e.Change); ok && !p.exact {
		p.edit.Hunks = hunks
		p.exact = true
	}
	return p
}
