package agents_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func ExampleRead() {
	stream, err := os.Open("../../fixtures/qwen/schema-ok.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	for event, err := range agents.Read(context.Background(), ndjson.From("run", stream), agents.Options{}) {
		switch {
		case err != nil:
			log.Fatal(err)
		case event.Kind == events.ToolCall:
			fmt.Println(event.Dialect.Title, "calls", event.Call.Tool)
		case event.Kind == events.Result:
			fmt.Println(string(event.Report.Payload))
		}
	}
	// Output:
	// Qwen Code calls read_file
	// Qwen Code calls structured_output
	// {"summary":"add() subtracts","risk_level":"high"}
}
