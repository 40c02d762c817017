// Streamq shows, judges and adds up the JSON that headless coding agents print,
// and is a fast jq. Run streamq --help for its commands.
package main

import (
	"context"
	"os"
)

func main() {
	os.Exit(execute(context.Background(), os.Args, &world{os.Stdin, os.Stdout, os.Stderr, os.Environ()}))
}
