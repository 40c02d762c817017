package tools

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Patch returns a tool that takes a patch in the form that OpenAI's models write,
// from "*** Begin Patch" on. The patch is under one of the keys, or is the whole input.
func Patch(keys ...string) events.Tool {
	describe := func(call *events.Call, input ndjson.Value, want events.Want) {
		DescribePatch(call, field.Either(field.First(input, keys...), input).Text(), want)
	}
	return events.Tool{Kind: events.EditTool, Describe: describe}
}

// DescribePatch gives a call the paths and the changes of such a patch.
func DescribePatch(call *events.Call, patch string, want events.Want) {
	var paths []string
	for _, file := range splitPatch(patch) {
		changes := []events.Change{file.change(want)}
		if file.movedTo != "" {
			changes = Moved(file.path, file.movedTo)
		}
		for _, change := range changes {
			paths = append(paths, change.Path)
			call.Creates = call.Creates || change.Action == events.FileAdded
		}
		if want.Has(events.WantOutcomes) {
			call.Changes = append(call.Changes, changes...)
		}
	}
	call.Subject = strings.Join(paths, "\n")
}

// A patchedFile is one file's part of a patch.
type patchedFile struct {
	path, movedTo string
	action        events.ChangeAction
	lines         []string
}

func splitPatch(patch string) (files []patchedFile) {
	for line := range strings.SplitSeq(strings.TrimSpace(patch), "\n") {
		last := len(files) - 1
		// A header may be indented, but not among an update's lines, where that makes it context.
		header := line
		if last < 0 || files[last].action != events.FileModified {
			header = strings.TrimSpace(line)
		}
		header, isHeader := strings.CutPrefix(header, "*** ")
		verb, path, _ := strings.Cut(header, ":")
		path = strings.TrimSpace(path)
		switch {
		case isHeader && verb == "Add File":
			files = append(files, patchedFile{path: path, action: events.FileAdded})
		case isHeader && verb == "Update File":
			files = append(files, patchedFile{path: path, action: events.FileModified})
		case isHeader && verb == "Delete File":
			files = append(files, patchedFile{path: path, action: events.FileDeleted})
		case last < 0:
		case isHeader && verb == "Move to":
			files[last].movedTo = path
		case !isHeader:
			files[last].lines = append(files[last].lines, line)
		}
	}
	return files
}

func (f patchedFile) change(want events.Want) events.Change {
	change := events.Change{Path: f.path, Action: f.action, Counted: f.action != events.FileDeleted}
	for _, line := range f.lines {
		if strings.HasPrefix(line, "+") {
			change.Added++
		} else if strings.HasPrefix(line, "-") {
			change.Removed++
		}
	}
	if !change.Counted || !want.Has(events.WantOutputs) {
		return change
	}
	change.Hunks = f.hunks()
	for _, hunk := range change.Hunks {
		replacement := events.Replacement{Old: side(hunk, '+'), New: side(hunk, '-')}
		change.Replacements = append(change.Replacements, replacement)
	}
	if f.action == events.FileAdded && len(change.Hunks) == 1 {
		change.Hunks[0].NewStart = 1
		change.After = &change.Replacements[0].New
		change.Replacements = nil
	}
	return change
}

// hunks have no line numbers, as such a patch finds its places by their context.
func (f patchedFile) hunks() (hunks []events.Hunk) {
	isAtStart := true
	for _, line := range f.lines {
		if strings.HasPrefix(line, "@@") {
			isAtStart = true
			continue
		}
		if isAtStart {
			hunks = append(hunks, events.Hunk{})
			isAtStart = false
		}
		addLine(hunks, line)
	}
	return hunks
}

// side returns the text of a hunk without the lines that have a sign.
func side(hunk events.Hunk, without byte) string {
	var text strings.Builder
	for _, line := range hunk.Lines {
		if line[0] != without {
			text.WriteString(line[1:] + "\n")
		}
	}
	return text.String()
}
