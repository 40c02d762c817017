package tools

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
)

// Diff reads the unified diff of one file. The change has no path or action, and
// is not counted if the text has no hunk.
func Diff(text string, want events.Want) (change events.Change) {
	// Only a hunk's header tells its lines from those around it, such as "--- name".
	var oldLeft, newLeft int
	for line := range strings.SplitSeq(strings.TrimSuffix(text, "\n"), "\n") {
		if header, ok := strings.CutPrefix(line, "@@ -"); ok {
			var hunk events.Hunk
			oldRange, newRange, _ := strings.Cut(header, " +")
			hunk.OldStart, oldLeft = readRange(oldRange)
			hunk.NewStart, newLeft = readRange(newRange)
			change.Counted = true
			if want.Has(events.WantOutputs) {
				change.Hunks = append(change.Hunks, hunk)
			}
			continue
		}
		switch {
		case strings.HasPrefix(line, `\`):
		case oldLeft <= 0 && newLeft <= 0:
			continue
		case strings.HasPrefix(line, "+"):
			change.Added++
			newLeft--
		case strings.HasPrefix(line, "-"):
			change.Removed++
			oldLeft--
		default:
			oldLeft--
			newLeft--
		}
		addLine(change.Hunks, line)
	}
	return change
}

// readRange reads "START,LENGTH", where a length of 1 may be left out.
func readRange(text string) (start, length int) {
	text, _, _ = strings.Cut(text, " ")
	if _, count, ok := strings.Cut(text, ","); ok {
		return field.LeadingNumber(text), field.LeadingNumber(count)
	}
	return field.LeadingNumber(text), 1
}

// addLine adds a line to the last hunk, if any are kept. An empty line has lost its sign.
func addLine(hunks []events.Hunk, line string) {
	if line == "" {
		line = " "
	}
	if last := len(hunks) - 1; last >= 0 {
		hunks[last].Lines = append(hunks[last].Lines, line)
	}
}
