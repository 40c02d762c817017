package changes

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// Inside reports whether the file is in the working directory, where a patch can reach it.
func (f File) Inside() bool {
	steps := strings.Split(f.Path, "/")
	return !isAbsolute(f.Path) && steps[0] != ".." && !slices.Contains(steps, ".git")
}

// WritePatch writes the file's change for git apply. It must be Exact and Inside.
func (f File) WritePatch(w io.Writer) {
	a, b := quotePath("a/"+f.Path), quotePath("b/"+f.Path)
	for _, diff := range f.Diffs {
		fmt.Fprintf(w, "diff --git %s %s\n", a, b)
		from, to := a, b
		switch diff.Action {
		case events.FileAdded, events.FileWritten:
			fmt.Fprintln(w, "new file mode 100644")
			from = "/dev/null"
		case events.FileDeleted:
			fmt.Fprintln(w, "deleted file mode 100644")
			to = "/dev/null"
		}
		if len(diff.Hunks) > 0 {
			fmt.Fprintf(w, "--- %s\n+++ %s\n", from, to)
		}
		for _, hunk := range diff.Hunks {
			before, after := sides(hunk)
			if hunk.OldStart == 0 {
				// git searches from here. At line 1 it would look nowhere else.
				hunk.OldStart = 2
				hunk.NewStart = 2
			}
			fmt.Fprintf(w, "@@ -%s +%s @@\n", span(hunk.OldStart, len(before)), span(hunk.NewStart, len(after)))
			for _, line := range hunk.Lines {
				fmt.Fprintln(w, line)
			}
		}
	}
}

// span writes a range of lines. That of an empty file starts at 0.
func span(start, count int) string {
	if count == 0 && start == 1 {
		start = 0
	}
	return fmt.Sprintf("%d,%d", start, count)
}

// quotePath quotes as git does, so that a name cannot add lines to the patch.
func quotePath(name string) string {
	needsEscape := func(r rune) bool { return r < ' ' || r == '"' || r == '\\' || r == 0x7f }
	if !strings.ContainsFunc(name, needsEscape) && !strings.Contains(name, " ") {
		return name
	}
	quoted := []byte{'"'}
	for _, c := range []byte(name) {
		if needsEscape(rune(c)) {
			quoted = fmt.Appendf(quoted, `\%03o`, c)
		} else {
			quoted = append(quoted, c)
		}
	}
	return string(quoted) + `"`
}
