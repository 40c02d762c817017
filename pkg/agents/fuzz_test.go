package agents_test

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
)

// Whatever the input, asking for more of it changes neither whether it passes nor its tokens.
func FuzzWhatIsWantedChangesNothing(f *testing.F) {
	for _, pattern := range []string{"*/*coding.jsonl", "transcripts/*/*coding.jsonl"} {
		paths, _ := filepath.Glob("../../fixtures/" + pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				f.Fatal(err)
			}
			// Short seeds are changed in more ways. Each has the head, which names the agent.
			lines := slices.Collect(bytes.Lines(text))
			for some := range slices.Chunk(lines[1:], 6) {
				f.Add(slices.Concat(lines[0], slices.Concat(some...)))
			}
		}
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		least, most := read(t, 0, text).verdict, read(t, events.WantAll|events.WantStory, text).verdict
		if (least.Outcome == filters.Pass) != (most.Outcome == filters.Pass) || least.Totals.Tokens != most.Totals.Tokens {
			t.Errorf("%s with %v, but with all parts %s with %v",
				least.Outcome, least.Totals.Tokens, most.Outcome, most.Totals.Tokens)
		}
	})
}
