package data

import (
	"bufio"
	"bytes"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewChanges returns the view of an object for each changed file. note is told what
// the list may lack.
func NewChanges(w *bufio.Writer, guard safe.Guard, set *changes.Set, note func(string)) render.View {
	return &changesView{set: set, note: note, write: func(f changes.File) {
		var o object
		o.text("path", guard.Detail(f.Path, safe.MaxLineBytes))
		o.text("status", string(f.Status))
		o.numberIf("added", int64(f.Added), f.Counted)
		o.numberIf("removed", int64(f.Removed), f.Counted)
		o.number("edits", f.Edits)
		o.writeLine(w)
	}}
}

// NewPatch returns the view of a patch for git apply. If it is shown, on a terminal or in
// a log, its control characters are dropped. note is told of each file that is left out.
func NewPatch(w *bufio.Writer, set *changes.Set, shown bool, note func(string)) render.View {
	return &changesView{set: set, note: note, write: func(f changes.File) {
		switch {
		case !f.Exact:
			note(f.Path + " is left out: the input lacks its text")
		case !f.Inside():
			note(f.Path + " is left out: it is not in the project's folder")
		case shown:
			var patch bytes.Buffer
			f.WritePatch(&patch)
			_, _ = w.WriteString(safe.Clean(patch.String()))
		default:
			f.WritePatch(w)
		}
	}}
}

type changesView struct {
	render.Base
	set   *changes.Set
	write func(changes.File)
	note  func(string)
}

func (v *changesView) Want() render.Want      { return render.Want{Events: v.set.Want()} }
func (v *changesView) Observe(u *runs.Update) { v.set.Observe(u) }

func (v *changesView) Finish(filters.Verdict) {
	summary := v.set.Summary()
	for _, f := range summary.Files {
		v.write(f)
	}
	if more := phrase.MoreChanges(summary); more != "" {
		v.note(more)
	}
}
