package filters_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// Judge a run by the default checks and a limit on its cost.
func Example() {
	stream, err := os.Open("../../fixtures/claude/subagent-background-nested.jsonl")
	if err != nil {
		log.Fatal(err)
	}
	judge, err := filters.NewJudge(filters.Policy{MaxCost: new(0.05)})
	if err != nil {
		log.Fatal(err)
	}
	var options runs.Options
	options.Want = judge.Want()
	for update, err := range runs.Follow(context.Background(), ndjson.From("run", stream), options) {
		if err != nil {
			log.Fatal(err)
		}
		judge.Observe(update)
	}
	verdict := judge.Verdict()
	fmt.Println(verdict.Outcome)
	for _, finding := range verdict.Findings {
		fmt.Println(finding.Check, "-", finding.Message)
	}
	// Output:
	// fail
	// denied - Write in subagent review was denied
	// max-cost - the cost of $0.0881664 is over the limit of $0.05
}
