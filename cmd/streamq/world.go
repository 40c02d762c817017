package main

import (
	"io"
	"os"
	"slices"

	"github.com/streamq/streamq/internal/host"
)

// A world is all that the program is given beside its arguments.
type world struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	environ        []string
}

func (w *world) getenv(name string) string { return host.Getenv(w.environ, name) }

func (w *world) inGitHub() bool { return w.getenv("GITHUB_ACTIONS") == "true" }

// reachesRunner reports whether a CI runner may read what is written to stream.
func (w *world) reachesRunner(stream io.Writer) bool {
	inCI := slices.ContainsFunc([]string{"CI", "GITHUB_ACTIONS", "TF_BUILD", "TEAMCITY_VERSION"}, func(name string) bool {
		return w.getenv(name) != "" && w.getenv(name) != "false"
	})
	return inCI && !isRegularFile(stream)
}

// colors resolves --color for a stream.
func (w *world) colors(stream io.Writer, choice string) bool {
	return choice == "always" || choice == "auto" && host.IsTerminal(stream) && w.getenv("NO_COLOR") == "" && w.getenv("TERM") != "dumb"
}

// fileInfo returns nil for a stream that is no open file.
func fileInfo(stream any) os.FileInfo {
	if file, ok := stream.(*os.File); ok {
		if info, err := file.Stat(); err == nil {
			return info
		}
	}
	return nil
}

func isRegularFile(stream any) bool {
	info := fileInfo(stream)
	return info != nil && info.Mode().IsRegular()
}

// isSharedStream reports whether two writers lead to one terminal, pipe or file.
func isSharedStream(a, b io.Writer) bool {
	info := fileInfo(a)
	return os.SameFile(info, fileInfo(b)) && (info.Mode()&os.ModeDevice == 0 || host.IsTerminal(a))
}

func isRegularPath(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
