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
		{"select", "deltas", jq.Job{Format: jq.Format{Raw: true}}},
		{"project", "{type, id: .message.id}", jq.Job{}},
		{"edit", "del(.uuid) | .seen = true", jq.Job{}},
		{"decode", `.. | strings | select(test("error"; "i"))`, jq.Job{}},
		{"reduce", "reduce inputs as $e ({}; .[$e.uuid] += 1) | length", jq.Job{NullInput: true}},
		{"stream", "fromstream(inputs) | .type", jq.Job{NullInput: true, Stream: true}},
		{"lines", "fromjson | .type", jq.Job{Lines: true}},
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

func BenchmarkLoops(b *testing.B) {
	for _, c := range []struct{ name, filter string }{
		{"sum", "reduce range(1e5) as $i (0; . + $i)"},
		{"recurse", "def fib: if . < 2 then . else (. - 1 | fib) + (. - 2 | fib) end; 22 | fib"},
		{"append", "reduce range(1e5) as $i ([]; . + [$i]) | length"},
		{"insert", `{i: 0} | until(.i == 1e5; .seen["k\(.i)"] = true | .i += 1) | .i`},
		{"sort", "[range(1e5) | {n: (. * 7919 % 10007)}] | sort_by(.n) | length"},
	} {
		b.Run(c.name, func(b *testing.B) {
			program := compile(b, c.filter)
			b.ReportAllocs()
			for b.Loop() {
				for _, err := range program.Eval(context.Background(), []byte("null")) {
					if err != nil {
						b.Fatal(err)
					}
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
