package ndjson

import (
	"bytes"
	"os"
	"testing"
)

func benchmarkInputs(b *testing.B, run func(b *testing.B, input []byte)) {
	b.Helper()
	for _, name := range []string{"claude/coding", "claude/coding-partial", "gemini/coding", "codex/coding"} {
		log, err := os.ReadFile("../../fixtures/" + name + ".jsonl")
		if err != nil {
			b.Fatal(err)
		}
		input := bytes.Repeat(log, 8<<20/len(log))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(input)))
			run(b, input)
		})
	}
}

func benchmarkRead(b *testing.B, options Options, look func(Value)) {
	b.Helper()
	options.Workers = 1
	work := func(batch *Batch, _ *struct{}) {
		for record := range batch.Records() {
			look(record.Value)
		}
	}
	benchmarkInputs(b, func(b *testing.B, input []byte) {
		b.Helper()
		for b.Loop() {
			for batch := range Map(b.Context(), From("input", bytes.NewReader(input)), options, work) {
				if batch.Err != nil {
					b.Fatal(batch.Err)
				}
			}
		}
	})
}

func BenchmarkCheck(b *testing.B)  { benchmarkRead(b, values, func(Value) {}) }
func BenchmarkStream(b *testing.B) { benchmarkRead(b, stream, func(Value) {}) }

// BenchmarkLookUp makes the calls that a dialect makes of each record.
func BenchmarkLookUp(b *testing.B) {
	benchmarkRead(b, elements, func(v Value) {
		v.Get("type").Is("assistant")
		v.Get("session_id").Text()
		v.Get("timestamp").Exists()
		v.Get("parent_tool_use_id").Exists()
		v.Get("event").Get("delta").Get("text").Text()
		v.Get("item").Get("status").Is("completed")
		message := v.Get("message")
		message.Get("usage").Get("output_tokens").Int()
		for block := range message.Get("content").Elements() {
			block.Get("type").Is("text")
			block.Get("text").Text()
		}
	})
}
