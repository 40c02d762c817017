package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/workload"
)

// BenchmarkWorkloads runs the commands in this process, where they can be profiled. default.pgo is its profile.
func BenchmarkWorkloads(b *testing.B) {
	host.PaceCollector()
	inputs := &workload.Inputs{Fixtures: "../../fixtures", Folder: b.TempDir(), Size: 32e6, Seed: 2}
	for _, w := range workload.All() {
		b.Run(w.Name, func(b *testing.B) {
			path, size, err := inputs.Build(w.Input)
			if err != nil {
				b.Fatal(err)
			}
			b.SetBytes(int64(size))
			b.ReportAllocs()
			argv := slices.Concat([]string{"streamq"}, w.Args, []string{path})
			for b.Loop() {
				world := &host.World{Stdin: strings.NewReader(""), Stdout: io.Discard, Stderr: io.Discard}
				if execute(b.Context(), argv, world) == int(exitTrouble) {
					b.Fatal("streamq could not do its job")
				}
			}
		})
	}
}
