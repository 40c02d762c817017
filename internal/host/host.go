// Package host looks at the environment and the streams that the program was given.
package host

import (
	"os"
	"slices"
	"strings"

	"golang.org/x/term"
)

// Getenv is [os.Getenv] for an environment that is given as a list.
func Getenv(environ []string, name string) string {
	for _, entry := range slices.Backward(environ) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

// IsTerminal reports whether a reader or writer is a terminal.
func IsTerminal(stream any) bool {
	width, _ := TerminalSize(stream)
	return width > 0
}

// TerminalSize returns zeros for a stream that is no terminal.
func TerminalSize(stream any) (width, height int) {
	file, ok := stream.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0, 0
	}
	if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 && height > 0 {
		return width, height
	}
	return 80, 24
}
