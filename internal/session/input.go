package session

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/internal/live"
	"github.com/streamq/streamq/internal/supervise"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runlog"
	"github.com/streamq/streamq/pkg/sources"
)

// stdinPath stands for standard input among the files.
const stdinPath = "-"

func (s *session) findInput() error {
	switch {
	case s.Agent != nil:
		s.isLive = true
	case s.Follow && (slices.Contains(s.Files, stdinPath) || len(s.Files) == 0 && !s.Saved):
		return errors.New("--follow takes files or folders, or --saved")
	case s.followsMany():
		return s.findMany()
	case s.Saved:
		return s.findSaved()
	case len(s.Files) == 0 && host.IsTerminal(s.Stdin):
		return errors.New("there is no input: pipe an agent in, or name a file")
	case len(s.Files) == 0:
		s.paths = []string{stdinPath}
		s.isLive = s.isPipe(stdinPath)
	case s.Follow:
		s.paths = s.Files
		s.isLive = true
	default:
		s.paths = s.finder().Find(s.Files...)
		s.isLive = len(s.Files) == 1 && len(s.paths) == 1 && s.isPipe(s.paths[0])
	}
	s.isLive = s.isLive || s.ReplaySpeed > 0
	return nil
}

func (s *session) home() (string, error) {
	home := cmp.Or(s.Getenv("HOME"), s.Getenv("USERPROFILE"))
	if home == "" {
		return "", errors.New("--saved needs the home folder, and HOME is not set")
	}
	return home, nil
}

func (s *session) findSaved() error {
	home, err := s.home()
	if err != nil {
		return err
	}
	finder := s.finder()
	saved, folders := finder.Saved(home, s.Getenv)
	switch {
	case len(s.Files) > 0:
		s.paths = finder.Find(slices.Concat(s.Files, saved)...)
	case len(folders) == 0:
		return fmt.Errorf("the saved sessions of %s cannot be read", s.AgentName)
	case len(saved) == 0:
		return errors.New("there are no saved sessions in " + strings.Join(folders, ", "))
	default:
		s.paths = saved
	}
	return nil
}

func (s *session) openInput(stopReading func()) error {
	var taps []sources.Tap
	if s.Tee != "" {
		file, err := s.create(s.Tee, 0, input.Private)
		if err != nil {
			return err
		}
		s.tee = input.NewTee(file)
		s.atInputEnd = append(s.atInputEnd, func() error { return s.tee.Close(s.missingInputs) })
		if len(s.paths) <= 1 {
			taps = append(taps, s.tee.Tap)
		}
	}
	if s.supervisor.KeepsTime() {
		taps = append(taps, s.supervisor.Tap)
	}
	if s.Agent != nil {
		return s.prepareRun(taps)
	}
	if progress, ok := s.errSink.(*live.Progress); ok {
		taps = append(taps, s.countBytes(progress))
	}

	var ender supervise.Ender
	s.supervisor.Begin(supervise.Input{Stop: stopReading, Finish: func() {
		s.stopFollowing()
		ender.End()
	}})
	release := s.supervisor.CatchInterrupts(s.Follow)
	s.atClose = append(s.atClose, func() error { release(); return nil })
	if s.watcher != nil {
		s.noteLeftOut()
		return nil
	}
	for _, path := range s.paths {
		source := s.source(path, taps)
		if s.tee != nil && len(s.paths) > 1 {
			source = s.tee.Text(source)
		}
		if (s.Grace > 0 || s.Follow) && s.isPipe(path) {
			source = ender.Endable(source)
		}
		s.sources = append(s.sources, source)
	}
	return nil
}

// noteMissing keeps, for the copy of several inputs, a record of each that had no events.
// Reading the copy would otherwise pass where reading them failed.
func (s *session) noteMissing(end *events.Event) {
	if s.tee == nil || len(s.paths) < 2 || end.Dialect != nil && end.Fault == nil {
		return
	}
	failed := events.Failed{Check: string(filters.NoEvents), Message: "no agent events came from " + end.Source}
	if end.Fault != nil {
		failed = events.Failed{Check: string(filters.Unreadable), Message: end.Source + ": " + end.Fault.Cause}
	}
	record := runlog.Record{Event: runlog.End, ID: runlog.NewID(), Exit: &events.Exit{Failures: []events.Failed{failed}}}
	s.missingInputs = append(s.missingInputs, record.Line()...)
}

func (s *session) source(path string, taps []sources.Tap) ndjson.Source {
	switch {
	case path == stdinPath:
		return sources.Reader(input.StdinName, s.Stdin, taps...)
	case s.Follow:
		return sources.Follow(s.following, path, taps...)
	}
	return sources.File(path, taps...)
}

// isPipe reports whether an input is anything but a regular file.
func (s *session) isPipe(path string) bool {
	if path == stdinPath {
		return !host.IsRegularFile(s.Stdin)
	}
	return !host.IsRegularPath(path)
}

// create opens an output file for writing, with further flags, unless the session reads it.
func (s *session) create(path string, flags int, mode os.FileMode) (*os.File, error) {
	if err := input.CheckOutput(path, slices.Concat(s.paths, s.Settings), s.Stdin); err != nil {
		return nil, err
	}
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|flags, mode)
}

// wantsProgress is true if a terminal would wait for files with nothing to show.
func (s *session) wantsProgress() bool {
	return !s.isLive && !slices.Contains(s.paths, stdinPath) && host.IsTerminal(s.Stderr) && s.Getenv("TERM") != "dumb" &&
		(s.PrintsAtEnd || !host.IsTerminal(s.Stdout))
}

// countBytes starts the progress bar, and returns the tap that feeds it.
func (s *session) countBytes(progress *live.Progress) sources.Tap {
	var done atomic.Int64
	total := sync.OnceValue(func() (total int64) {
		for _, path := range s.paths {
			if info, err := os.Stat(path); err == nil {
				total += info.Size()
			}
		}
		return total
	})
	progress.Start(func() string { return s.errStyle.ProgressBar(done.Load(), total()) })
	s.atInputEnd = append(s.atInputEnd, progress.Stop)
	return func(r io.Reader) io.Reader { return input.Observed(r, func(n int) { done.Add(int64(n)) }) }
}
