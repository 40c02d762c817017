package phrase

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/render/safe"
)

// MoreChanges says what may have changed files besides the edits, if anything may have.
func MoreChanges(s changes.Summary) string {
	var hidden string
	if s.HiddenCalls {
		hidden = "calls that the input does not show"
	}
	causes := Join(" and ", PluralIfAny(s.Commands, "shell command"), hidden)
	if causes == "" {
		return ""
	}
	if len(s.Files) == 0 {
		return causes + " may have changed files"
	}
	return causes + " may have changed more"
}

// ChangedLines writes the lines added and removed.
func ChangedLines(added, removed int) string {
	return "+" + strconv.Itoa(added) + " −" + strconv.Itoa(removed)
}

// ChangedFiles names the files that a run has changed, in about width cells. It is
// empty for none.
func ChangedFiles(g safe.Guard, paths []string, width int) string {
	if len(paths) == 0 {
		return ""
	}
	count := "Changed " + Plural(len(paths), "file")
	if g.NamesOnly {
		return count
	}
	var names []string
	for _, path := range paths {
		name := g.Line(path, 200)
		width -= len(name) + len(", ")
		if width < 0 && len(names) > 0 {
			return count + ": " + strings.Join(names, ", ") + " and " + Grouped(int64(len(paths)-len(names))) + " more"
		}
		names = append(names, name)
	}
	return count + ": " + strings.Join(names, ", ")
}
