package runs_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

func ExampleFollow() {
	stream, err := os.Open("../../fixtures/claude/subagent-one.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	for update, err := range runs.Follow(context.Background(), ndjson.From("run", stream), runs.Options{}) {
		switch {
		case err != nil:
			log.Fatal(err)
		case update.Kind == runs.CallEnded:
			fmt.Println(update.Agent.Label, update.Call.Tool, update.Call.Outcome.Status)
		case update.Kind == runs.RunEnded:
			fmt.Printf("$%.4f\n", update.Run.Usage.Cost.USD)
		}
	}
	// Output:
	// map Read ok
	// map Bash ok
	// main Agent ok
	// $0.0241
}
