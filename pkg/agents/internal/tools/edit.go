package tools

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Write returns a tool that gives a file the whole text in contentKey.
func Write(contentKey string, pathKeys ...string) events.Tool {
	describe := func(call *events.Call, input ndjson.Value, want events.Want) {
		if want.Has(events.WantOutcomes) {
			call.Changes = []events.Change{Written(call.Subject, input.Get(contentKey), want)}
		}
	}
	return events.Tool{Kind: events.WriteTool, Subject: pathKeys, Describe: describe}
}

// Written returns the change that gives a file a whole text.
func Written(path string, content ndjson.Value, want events.Want) events.Change {
	change := events.Change{Path: path, Action: events.FileWritten, Counted: content.Kind() == ndjson.String}
	if !change.Counted || !want.Has(events.WantOutputs) {
		change.Added = ndjson.CountLines(content.Quoted())
		return change
	}
	change.After = new(content.Text())
	lines := splitLines(*change.After)
	change.Added = len(lines)
	change.Hunks = []events.Hunk{{NewStart: 1, Lines: signed(nil, "+", lines)}}
	return change
}

// EditKeys are an agent's names for the arguments of an edit.
type EditKeys struct {
	Old, New string
	// All is true to replace every match, and List holds several edits.
	All, List string
}

// Edit returns a tool that replaces text in a file.
func Edit(keys EditKeys, pathKeys ...string) events.Tool {
	describe := func(call *events.Call, input ndjson.Value, want events.Want) {
		old := input.Get(keys.Old)
		// Replacing nothing is how these tools make a new file.
		call.Creates = old.Kind() == ndjson.String && len(old.Quoted()) == 0
		if !want.Has(events.WantOutcomes) {
			return
		}
		change := events.Change{Path: call.Subject, Action: events.FileModified}
		keys.addEdit(&change, input, want)
		for edit := range input.Get(keys.List).Elements() {
			keys.addEdit(&change, edit, want)
		}
		if call.Creates {
			change = Written(call.Subject, input.Get(keys.New), want)
			change.Action = events.FileAdded
		}
		call.Changes = []events.Change{change}
	}
	return events.Tool{Kind: events.EditTool, Subject: pathKeys, Describe: describe}
}

func (k EditKeys) addEdit(change *events.Change, edit ndjson.Value, want events.Want) {
	if !edit.Get(k.New).Exists() {
		return
	}
	replacement := events.Replacement{
		Old: edit.Get(k.Old).Text(),
		New: edit.Get(k.New).Text(),
		All: edit.Get(k.All).True(),
	}
	before, after := splitLines(replacement.Old), splitLines(replacement.New)
	diffs := differences(before, after)
	change.Counted = true
	for _, diff := range diffs {
		change.Removed += diff.End - diff.Start
		change.Added += diff.ReplEnd - diff.ReplStart
	}
	if !want.Has(events.WantOutputs) {
		return
	}
	var lines []string
	at := 0
	for _, diff := range diffs {
		lines = signed(lines, " ", before[at:diff.Start])
		lines = signed(lines, "-", before[diff.Start:diff.End])
		lines = signed(lines, "+", after[diff.ReplStart:diff.ReplEnd])
		at = diff.End
	}
	change.Hunks = append(change.Hunks, events.Hunk{Lines: signed(lines, " ", before[at:])})
	change.Replacements = append(change.Replacements, replacement)
}

// differences spares the search for common lines where one short run of lines
// is replaced, as in most edits.
func differences(before, after []string) []lcs.Diff {
	const short = 8
	d := lcs.Diff{End: len(before), ReplEnd: len(after)}
	for d.Start < min(d.End, d.ReplEnd) && before[d.Start] == after[d.Start] {
		d.Start++
	}
	for d.Start < min(d.End, d.ReplEnd) && before[d.End-1] == after[d.ReplEnd-1] {
		d.End--
		d.ReplEnd--
	}
	d.ReplStart = d.Start
	removed, added := before[d.Start:d.End], after[d.Start:d.ReplEnd]
	isKept := func(line string) bool { return slices.Contains(added, line) }
	if len(removed) > short || slices.ContainsFunc(removed, isKept) {
		return lcs.DiffLines(before, after)
	}
	return []lcs.Diff{d}
}

func signed(dst []string, sign string, lines []string) []string {
	dst = slices.Grow(dst, len(lines))
	for _, line := range lines {
		dst = append(dst, sign+line)
	}
	return dst
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}
