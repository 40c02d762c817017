package host

import (
	"io"
	"os"
	"slices"
)

// A World is all that the program is given beside its arguments.
type World struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	Environ        []string
}

// Getenv returns a variable of the environment.
func (w *World) Getenv(name string) string { return Getenv(w.Environ, name) }

// InGitHub reports whether this is a step of GitHub Actions.
func (w *World) InGitHub() bool { return w.Getenv("GITHUB_ACTIONS") == "true" }

// ReachesRunner reports whether a CI runner may read what is written to stream.
func (w *World) ReachesRunner(stream io.Writer) bool {
	signs := []string{"CI", "GITHUB_ACTIONS", "TF_BUILD", "TEAMCITY_VERSION"}
	inCI := slices.ContainsFunc(signs, func(name string) bool {
		return w.Getenv(name) != "" && w.Getenv(name) != "false"
	})
	return inCI && !IsRegularFile(stream)
}

// Colors resolves --color for a stream.
func (w *World) Colors(stream io.Writer, choice string) bool {
	if choice != "auto" {
		return choice == "always"
	}
	return IsTerminal(stream) && w.Getenv("NO_COLOR") == "" && w.Getenv("TERM") != "dumb"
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

// IsRegularFile reports whether a reader or writer is a regular file.
func IsRegularFile(stream any) bool {
	info := fileInfo(stream)
	return info != nil && info.Mode().IsRegular()
}

// IsSharedStream reports whether two writers lead to one terminal, pipe or file.
func IsSharedStream(a, b io.Writer) bool {
	info := fileInfo(a)
	return os.SameFile(info, fileInfo(b)) && (info.Mode()&os.ModeDevice == 0 || IsTerminal(a))
}

// IsRegularPath reports whether there is a regular file at path.
func IsRegularPath(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}
