package sources_test

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/sources"
)

// A folder gives its logs, here a saved session and then its subagent.
func ExampleOpen() {
	logs := sources.Open("../../fixtures/transcripts/claude/subagent-one")
	for batch := range ndjson.Map(context.Background(), logs, ndjson.Options{}, func(*ndjson.Batch, *struct{}) {}) {
		if batch.Last {
			fmt.Println(filepath.Base(batch.Source), batch.Err)
		}
	}
	// Output:
	// e97a7425-9e80-41da-9dce-9761d99d9c89.jsonl <nil>
	// agent-ace84addcc3cf17ae.meta.json <nil>
	// agent-ace84addcc3cf17ae.jsonl <nil>
}
