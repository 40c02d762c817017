package runs_test

import (
	"context"
	"fmt"
	"log"

	"github.com/streamq/streamq/pkg/runs"
	"github.com/streamq/streamq/pkg/sources"
)

// Read files and folders into whole runs, which are yours to keep.
func ExampleReadAll() {
	logs := sources.Open("../../fixtures/claude/coding.jsonl", "../../fixtures/transcripts/qwen/coding")
	all, err := runs.ReadAll(context.Background(), logs, runs.Options{})
	if err != nil {
		log.Fatal(err)
	}
	for _, run := range all {
		fmt.Printf("%s: %d replies, %d calls\n", run.Dialect.Title, len(run.Story.Replies), len(run.Story.Calls))
		for _, change := range run.Changes() {
			fmt.Printf("  %s %s +%d -%d\n", change.Action, change.Path, change.Added, change.Removed)
		}
	}
	// Output:
	// Claude Code: 7 replies, 14 calls
	//   modified src/cart.py +1 -1
	//   added CHANGELOG.md +3 -0
	// Qwen Code: 7 replies, 10 calls
	//   modified src/calc.py +1 -1
	//   added CHANGELOG.md +3 -0
}
