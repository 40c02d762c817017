package jq_test

import (
	"bytes"
	"context"
	"io"
	"os"
	"testing"

	"github.com/streamq/streamq/pkg/filters/jq"
	"github.com/streamq/streamq/pkg/ndjson"
)

func BenchmarkRun(b *testing.B) {
	recording, err := os.ReadFile("../../../fixtures/claude/coding-partial.jsonl")
	if err != nil {
		b.Fatal(err)
	}
	input := bytes.Repeat(recording, 8<<20/len(recording))
	for _, c := range []struct {
		name, filter string
		job          jq.Job
	}{
		{"copy", ".", jq.Job{}},
		{"indent", ".", jq.Job{Format: jq.Format{Pretty: true, Indent: "  "}}},
		{"route", "deltas", jq.Job{Format: jq.Format{Raw: true}}},
		{"project", "{type, id: .message.id}", jq.Job{}},
		{"edit", "del(.uuid) | .seen = true", jq.Job{}},
		{"decode", `.. | strings | select(test("error"; "i"))`, jq.Job{}},
		{"reduce", "reduce inputs as $e ({}; .[$e.uuid] += 1) | length", jq.Job{NullInput: true}},
		{"slurp", "group_by(.type) | map(length)", jq.Job{Slurp: true}},
	} {
		b.Run(c.name, func(b *testing.B) {
			program := compile(b, c.filter)
			b.SetBytes(int64(len(input)))
			b.ReportAllocs()
			for b.Loop() {
				c.job.Sources, c.job.Output = ndjson.From("in", bytes.NewReader(input)), io.Discard
				if _, err := program.Run(context.Background(), c.job); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkCompile(b *testing.B) {
	b.ReportAllocs()
	for b.Loop() {
		compile(b, `select(.type == "result") | {cost: .total_cost_usd}`)
	}
}
