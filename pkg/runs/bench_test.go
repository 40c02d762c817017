package runs

import (
	"bytes"
	"fmt"
	"iter"
	"os"
	"testing"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// BenchmarkStages times the library up to each stage: the reader, the decoder, and the fold in its three forms.
func BenchmarkStages(b *testing.B) {
	for _, name := range []string{"claude/coding", "claude/rich-partial", "qwen/coding"} {
		run, err := os.ReadFile("../../fixtures/" + name + ".jsonl")
		if err != nil {
			b.Fatal(err)
		}
		input := manyRuns(run, 32<<20)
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
		stage("fold", func(sources []ndjson.Source) { _ = Observe(b.Context(), sources, Options{}) })
		stage("follow", func(sources []ndjson.Source) { drain(Follow(b.Context(), sources, Options{})) })
		stage("read-all", func(sources []ndjson.Source) { _, _ = ReadAll(b.Context(), sources, Options{}) })
	}
}

// manyRuns repeats a run under new session ids, as the fold would pass over mere copies.
func manyRuns(run []byte, size int) (input []byte) {
	const key = `"session_id":"`
	for n := 0; len(input) < size; n++ {
		input = append(input, bytes.ReplaceAll(run, []byte(key), fmt.Appendf(nil, "%s%d-", key, n))...)
	}
	return input
}

func drain[K, V any](sequence iter.Seq2[K, V]) { sequence(func(K, V) bool { return true }) }
