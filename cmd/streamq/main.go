// Streamq shows, judges and adds up the JSON that headless coding agents print,
// and is a fast jq. Run streamq --help for its commands.
package main

import (
	"context"
	"os"
	"runtime/debug"

	"github.com/streamq/streamq/internal/host"
)

func main() {
	// The live heap is a few buffers, which the default would collect around too often.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	w := &host.World{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Environ: os.Environ()}
	os.Exit(execute(context.Background(), os.Args, w))
}
