package ndjson_test

import (
	"context"
	"fmt"
	"strings"

	"github.com/streamq/streamq/pkg/ndjson"
)

// Add up a field in parallel, past a record that was cut.
func ExampleMap() {
	input := strings.NewReader("{\"n\":1}\n{\"n\":\n{\"n\":41}\n")
	add := func(batch *ndjson.Batch, sum *int64) {
		*sum = 0
		for record := range batch.Records() {
			*sum += record.Value.Get("n").Int()
		}
	}
	var total int64
	for _, sum := range ndjson.Map(context.Background(), ndjson.From("input", input), ndjson.Options{}, add) {
		total += *sum
	}
	fmt.Println(total)
	// Output: 42
}
