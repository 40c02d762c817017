// Streamq shows, judges and adds up the JSON that headless coding agents print,
// and is a fast jq. Run streamq --help for its commands.
package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/streamq/streamq/internal/host"
)

func main() {
	if os.Getenv("GOGC") == "" {
		host.PaceCollector()
	}
	// run has an agent to end first. A short command does not pay for the handler.
	if len(os.Args) < 2 || os.Args[1] != "run" {
		time.AfterFunc(50*time.Millisecond, quitWithoutDump)
	}
	w := &host.World{Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Environ: os.Environ()}
	os.Exit(execute(context.Background(), os.Args, w))
}

// quitWithoutDump ends the program on Ctrl-\, which Go would answer with all of its goroutines.
func quitWithoutDump() {
	quit := make(chan os.Signal, 1)
	signal.Notify(quit, syscall.SIGQUIT)
	<-quit
	os.Exit(128 + int(syscall.SIGQUIT))
}
