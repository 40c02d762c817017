package term

import (
	"bufio"
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewChanges returns the view of the changed files, a line for each.
func NewChanges(w *bufio.Writer, style Style, set *changes.Set) render.View {
	return &changesView{printer: printer{style, w}, set: set}
}

type changesView struct {
	render.Base
	printer
	set *changes.Set
}

func (v *changesView) Want() render.Want      { return render.Want{Events: v.set.Want()} }
func (v *changesView) Observe(u *runs.Update) { v.set.Observe(u) }

func (v *changesView) Finish(verdict filters.Verdict) {
	if verdict.Totals.Runs == 0 {
		return
	}
	summary := v.set.Summary()
	v.printFiles(summary.Files)
	v.println(changeTotals(summary))
	if more := phrase.MoreChanges(summary); more != "" {
		v.printWrapped("", "", faint, sentence(more))
	}
}

func (v *changesView) printFiles(files []changes.File) {
	const besidePath = 36 // the other columns, with a short bar
	t := &table{align: "llrrl"}
	most := 1
	for _, f := range files {
		most = max(most, f.Added+f.Removed)
		name := cmp.Or(v.Detail(f.Path, 1000), "…")
		added, removed := "?", ""
		if f.Counted {
			added, removed, _ = strings.Cut(phrase.ChangedLines(f.Added, f.Removed), " ")
		}
		t.add(v.paint(statusInk(f.Status), string(f.Status)), keepEnd(name, max(v.columns()-besidePath, 20)),
			v.paint(green, added), v.paint(red, removed), "")
	}
	room := min(v.columns()-t.width()-2, 40)
	for i, f := range files {
		added := strings.Repeat("+", barLength(f.Added, most, room))
		removed := strings.Repeat("-", barLength(f.Removed, most, room))
		t.rows[i][4] = v.paint(green, added) + v.paint(red, removed)
	}
	v.printTable(t)
}

// barLength scales a count of lines so that the most fit in room. It rounds up, and so
// leaves a cell to spare for a bar that has both signs.
func barLength(lines, most, room int) int {
	if most <= room {
		return lines
	}
	return (lines*max(room-1, 0) + most - 1) / most
}

// keepEnd cuts the start of a path, since its end tells most.
func keepEnd(path string, width int) string {
	for cut := path; cells.Width(path) > width; path = "…/" + cut {
		var found bool
		if _, cut, found = strings.Cut(cut, "/"); !found {
			break
		}
	}
	return path
}

func statusInk(status events.ChangeAction) ink {
	switch status {
	case events.FileDeleted:
		return red
	case events.FileModified:
		return yellow
	default:
		return green
	}
}

func changeTotals(s changes.Summary) string {
	if len(s.Files) == 0 {
		return "No file was edited."
	}
	uncounted := 0
	for _, f := range s.Files {
		if !f.Counted {
			uncounted++
		}
	}
	text := phrase.Plural(len(s.Files), "file") + " changed"
	switch uncounted {
	case 0:
		return text + ", " + phrase.ChangedLines(s.Lines())
	case len(s.Files):
		return text + "; the input does not give the lines"
	default:
		return text + ", " + phrase.ChangedLines(s.Lines()) + " where the input gives the lines"
	}
}
