package tools

import (
	"fmt"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
)

func TestDiff(t *testing.T) {
	for text, want := range map[string]string{
		"--- a\n+++ a\n@@ -1,2 +1,2 @@ func\n a\n--- b\n+++ c\n":      `+1 -1 [{1 1 [ a --- b +++ c]}]`,
		"```diff\n@@ -2 +2 @@\n-a\n+b\n\\ No newline\n```":            `+1 -1 [{2 2 [-a +b \ No newline]}]`,
		"@@ -0,0 +1,1 @@\n+a\n@@ -5,2 +6,1 @@\n\n-b\n- not in a hunk": `+1 -1 [{0 1 [+a]} {5 6 [  -b]}]`,
		"-a\n+b": `+0 -0 []`,
	} {
		change := Diff(text, events.WantAll)
		if got := fmt.Sprintf("+%d -%d %v", change.Added, change.Removed, change.Hunks); got != want {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestPatch(t *testing.T) {
	for patch, want := range map[string]string{
		"*** Add File: a\n+x\n+y":                           `added a +2 -0 "x\ny\n"`,
		"  *** Delete File: a b\r":                          `deleted a b +0 -0`,
		"*** Update File: a\n*** Move to: b\n@@\n-x\n+y":    `deleted a +0 -0; added b +0 -0`,
		"*** Update File: a\n@@ f\n k\n-x\n@@\n@@ g\n\n+y":  `modified a +1 -1 "k\nx\n">"k\n" "\n">"\ny\n"`,
		"*** Update File: a\n *** Delete File: b\n-x":       `modified a +0 -1 "*** Delete File: b\nx\n">"*** Delete File: b\n"`,
		"*** Update File: a\n-x\n*** End of File\n*** Junk": `modified a +0 -1 "x\n">""`,
	} {
		var call events.Call
		DescribePatch(&call, "*** Begin Patch\n"+patch+"\n*** End Patch\n", events.WantAll)
		var all []string
		for _, change := range call.Changes {
			text := fmt.Sprintf("%s %s +%d -%d", change.Action, change.Path, change.Added, change.Removed)
			for _, r := range change.Replacements {
				text += fmt.Sprintf(" %q>%q", r.Old, r.New)
			}
			if change.After != nil {
				text += fmt.Sprintf(" %q", *change.After)
			}
			all = append(all, text)
		}
		if got := strings.Join(all, "; "); got != want {
			t.Errorf("%q:\n got %s\nwant %s", patch, got, want)
		}
	}
}

// What is counted must not depend on whether the hunks are kept, and must be what they hold.
func FuzzCountsMatchHunks(f *testing.F) {
	f.Add("@@ -1,2 +1 @@\n a\n-b\n")
	f.Add("*** Update File: a\n@@\n-x\n\n+y\n*** Add File: b\n+z")
	f.Fuzz(func(t *testing.T, text string) {
		read := func(want events.Want) []events.Change {
			var call events.Call
			DescribePatch(&call, text, want)
			return append(call.Changes, Diff(text, want))
		}
		counted := read(events.WantOutcomes)
		for i, change := range read(events.WantAll) {
			signs := map[byte]int{}
			for _, hunk := range change.Hunks {
				for _, line := range hunk.Lines {
					signs[line[0]]++
				}
			}
			if change.Counted && (signs['+'] != counted[i].Added || signs['-'] != counted[i].Removed) {
				t.Errorf("counted %+v, but kept %+v", counted[i], change)
			}
		}
	})
}
