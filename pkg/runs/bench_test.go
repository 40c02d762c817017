package runs

import (
	"bytes"
	"iter"
	"os"
	"testing"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// BenchmarkStages times the library up to each stage: the reader, the decoder and the fold.
func BenchmarkStages(b *testing.B) {
	for _, name := range []string{"claude/coding", "claude/rich-partial", "qwen/coding"} {
		run, err := os.ReadFile("../../fixtures/" + name + ".jsonl")
		if err != nil {
			b.Fatal(err)
		}
		input := bytes.Repeat(run, 32<<20/len(run))
		stage := func(stage string, read func([]ndjson.Source)) {
			b.Run(name+"/"+stage, func(b *testing.B) {
				b.SetBytes(int64(len(input)))
				b.ReportAllocs()
				for b.Loop() {
					read(ndjson.From("input", bytes.NewReader(input)))
				}
			})
		}
		stage("reader", func(sources []ndjson.Source) {
			drain(ndjson.Map(b.Context(), sources, ndjson.Options{}, func(batch *ndjson.Batch, count *int) {
				for range batch.Records() {
					*count++
				}
			}))
		})
		stage("decoder", func(sources []ndjson.Source) { drain(agents.Scan(b.Context(), sources, agents.Options{})) })
		stage("decoder-all", func(sources []ndjson.Source) {
			drain(agents.Scan(b.Context(), sources, agents.Options{Want: events.WantAll}))
		})
		stage("fold", func(sources []ndjson.Source) { drain(Follow(b.Context(), sources, Options{})) })
	}
}

func drain[K, V any](sequence iter.Seq2[K, V]) { sequence(func(K, V) bool { return true }) }
