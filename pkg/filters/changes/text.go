package changes

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/streamq/streamq/pkg/events"
)

// apply returns a text after a change, if the change says enough and fits the text.
func apply(change events.Change, text string) (after string, ok bool) {
	switch {
	case change.Action == events.FileDeleted:
		return "", true
	case change.After != nil:
		return *change.After, true
	}
	// What the agent reports comes first, as it may not have done quite what was asked.
	if after, ok := applyHunks(change.Hunks, text); ok || len(change.Replacements) == 0 {
		return after, ok
	}
	for _, r := range change.Replacements {
		matches := strings.Count(text, r.Old)
		if r.Old == "" || matches == 0 || matches > 1 && !r.All {
			return "", false
		}
		text = strings.ReplaceAll(text, r.Old, r.New)
	}
	return text, true
}

// applyHunks applies hunks that know their place to all of a file.
func applyHunks(hunks []events.Hunk, text string) (after string, ok bool) {
	if !isPlaced(hunks) {
		return "", false
	}
	lines := slices.AppendSeq(make([]string, 0, strings.Count(text, "\n")+1), strings.Lines(text))
	out := make([]string, 0, len(lines))
	at := 0
	for _, hunk := range hunks {
		before, after := sides(hunk)
		start := max(hunk.OldStart-1, 0)
		if len(before) == 0 && text != "" {
			start = hunk.OldStart
		}
		if start < at || start > len(lines)-len(before) || !slices.Equal(lines[start:start+len(before)], before) {
			return "", false
		}
		out = append(out, lines[at:start]...)
		out = append(out, after...)
		at = start + len(before)
	}
	return strings.Join(append(out, lines[at:]...), ""), true
}

// sides returns a hunk's lines before and after it, each with its newline if it has one.
func sides(hunk events.Hunk) (before, after []string) {
	for i, line := range hunk.Lines {
		if strings.HasPrefix(line, `\`) {
			continue
		}
		text := line[min(1, len(line)):]
		if i+1 == len(hunk.Lines) || !strings.HasPrefix(hunk.Lines[i+1], `\`) {
			text += "\n"
		}
		if !strings.HasPrefix(line, "+") {
			before = append(before, text)
		}
		if !strings.HasPrefix(line, "-") {
			after = append(after, text)
		}
	}
	return before, after
}

// isPlaced reports whether hunks have line numbers in the old file, and so whole lines.
func isPlaced(hunks []events.Hunk) bool {
	return len(hunks) > 0 && !slices.ContainsFunc(hunks, func(h events.Hunk) bool { return h.OldStart == 0 })
}

// withoutPartialLines turns one replacement into a hunk that git can find by its context.
// Its first and last lines may be parts of lines, so it must be able to spare them.
func withoutPartialLines(change events.Change) ([]events.Hunk, bool) {
	if len(change.Replacements) != 1 || change.Replacements[0].All || len(change.Hunks) != 1 {
		return nil, false
	}
	lines := change.Hunks[0].Lines
	isChanged := func(line string) bool { return !strings.HasPrefix(line, " ") }
	if len(lines) < 5 || slices.ContainsFunc(slices.Concat(lines[:2], lines[len(lines)-2:]), isChanged) {
		return nil, false
	}
	return []events.Hunk{{Lines: lines[1 : len(lines)-1]}}, true
}

const noNewline = `\ No newline at end of file`

func hunksBetween(before, after string, skipped int) []events.Hunk {
	const context = 3
	diff, err := udiff.ToUnifiedDiff("", "", before, udiff.Lines(before, after), context)
	if err != nil {
		return nil // The edits come from the text itself, and always fit it.
	}
	signs := map[udiff.OpKind]string{udiff.Delete: "-", udiff.Insert: "+", udiff.Equal: " "}
	hunks := make([]events.Hunk, len(diff.Hunks))
	grown := 0
	for i, h := range diff.Hunks {
		hunk := &hunks[i]
		hunk.OldStart = h.FromLine + skipped
		hunk.NewStart = hunk.OldStart + grown
		for _, line := range h.Lines {
			text, ended := strings.CutSuffix(line.Content, "\n")
			hunk.Lines = append(hunk.Lines, signs[line.Kind]+text)
			if !ended {
				hunk.Lines = append(hunk.Lines, noNewline)
			}
		}
		added, removed := countLines(hunks[i : i+1])
		grown += added - removed
	}
	return hunks
}

func countLines(hunks []events.Hunk) (added, removed int) {
	for _, hunk := range hunks {
		for _, line := range hunk.Lines {
			if strings.HasPrefix(line, "+") {
				added++
			} else if strings.HasPrefix(line, "-") {
				removed++
			}
		}
	}
	return added, removed
}
