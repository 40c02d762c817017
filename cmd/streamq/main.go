// Streamq shows, judges and adds up the JSON that headless coding agents print,
// and is a fast jq. Run streamq --help for its commands.
package main

import (
	"context"
	"os"
	"runtime/debug"
)

func main() {
	// The live heap is a few buffers, which the default would collect around too often.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(200)
	}
	os.Exit(execute(context.Background(), os.Args, &world{os.Stdin, os.Stdout, os.Stderr, os.Environ()}))
}
