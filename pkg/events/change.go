package events

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Change is an edit to a file.
type Change struct {
	Known          bool
	Added, Removed int
	// Diff holds the lines, each behind "+", "-" or a space.
	Diff []string
}

// plannedChange reads a change from a call's arguments.
func (d *decoder) plannedChange(kind ToolKind, input ndjson.Value) (c Change) {
	switch {
	case kind == WriteTool && d.wants(WantOutputs):
		d.replace(&c, ndjson.Value{}, input.Get("content"))
	case kind == WriteTool:
		c = Change{Known: input.Get("content").Exists(), Added: countQuotedLines(input.Get("content").Quoted())}
	case kind == EditTool:
		d.replace(&c, input.Get("old_string"), input.Get("new_string"))
		for edit := range input.Get("edits").Elements() {
			d.replace(&c, edit.Get("old_string"), edit.Get("new_string"))
		}
	}
	return c
}

func (d *decoder) replace(c *Change, oldText, newText ndjson.Value) {
	if !newText.Exists() {
		return
	}
	c.Known = true
	before, after := splitLines(oldText.Text()), splitLines(newText.Text())
	at := 0
	for _, hunk := range hunks(before, after) {
		d.addLines(c, " ", before[at:hunk.Start])
		d.addLines(c, "-", before[hunk.Start:hunk.End])
		d.addLines(c, "+", after[hunk.ReplStart:hunk.ReplEnd])
		c.Removed += hunk.End - hunk.Start
		c.Added += hunk.ReplEnd - hunk.ReplStart
		at = hunk.End
	}
	d.addLines(c, " ", before[at:])
}

// hunks spares the search for common lines where one short run of lines is
// replaced, as in most edits.
func hunks(before, after []string) []lcs.Diff {
	h := lcs.Diff{End: len(before), ReplEnd: len(after)}
	for h.Start < min(h.End, h.ReplEnd) && before[h.Start] == after[h.Start] {
		h.Start++
	}
	for h.Start < min(h.End, h.ReplEnd) && before[h.End-1] == after[h.ReplEnd-1] {
		h.End, h.ReplEnd = h.End-1, h.ReplEnd-1
	}
	h.ReplStart = h.Start
	removed, added := before[h.Start:h.End], after[h.Start:h.ReplEnd]
	if len(removed) > 8 || slices.ContainsFunc(removed, func(line string) bool { return slices.Contains(added, line) }) {
		return lcs.DiffLines(before, after)
	}
	return []lcs.Diff{h}
}

func (d *decoder) addLines(c *Change, sign string, lines []string) {
	if d.wants(WantOutputs) {
		c.Diff = slices.Grow(c.Diff, len(lines))
		for _, line := range lines {
			c.Diff = append(c.Diff, sign+line)
		}
	}
}

func splitLines(text string) []string {
	if text == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(text, "\n"), "\n")
}

// patchedChange reads a change from the hunks that Claude reports.
func (d *decoder) patchedChange(patch ndjson.Value) (c Change) {
	for hunk := range patch.Elements() {
		c.Known = true
		for line := range hunk.Get("lines").Elements() {
			if hasPrefix(line, "+") {
				c.Added++
			} else if hasPrefix(line, "-") {
				c.Removed++
			}
			if d.wants(WantOutputs) {
				c.Diff = append(c.Diff, line.Text())
			}
		}
	}
	return c
}
