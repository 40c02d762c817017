package session

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/internal/live"
)

// stdinPath stands for standard input among the files.
const stdinPath = "-"

func (s *session) findInput() error {
	switch {
	case s.Agent != nil:
		s.isLive = true
	case s.Follow && (len(s.Files) != 1 || s.Files[0] == stdinPath):
		return errors.New("--follow takes one file")
	case len(s.Files) == 0 && host.IsTerminal(s.Stdin):
		return errors.New("there is no input: pipe an agent in, or name a file")
	case len(s.Files) == 0:
		s.paths, s.isLive = []string{stdinPath}, !host.IsRegularFile(s.Stdin)
	case s.Follow:
		s.paths, s.isLive = s.Files, true
	default:
		s.paths = input.Expand(s.Files)
		s.isLive = len(s.Files) == 1 && len(s.paths) == 1 && !host.IsRegularPath(s.paths[0])
	}
	s.isLive = s.isLive || s.ReplaySpeed > 0
	return nil
}

func (s *session) openInput(ctx context.Context) error {
	var taps []input.Tap
	if s.Tee != "" {
		// A log holds all that the agent saw, secrets included.
		file, err := s.create(s.Tee, 0o600)
		if err != nil {
			return err
		}
		tee := input.NewTee(file)
		taps, s.atInputEnd = append(taps, tee.Tap), append(s.atInputEnd, tee.Close)
	}
	if s.IdleTimeout > 0 {
		taps = append(taps, s.supervisor.Tap)
	}
	if s.Agent != nil {
		return s.startAgent(taps)
	}
	s.atClose = append(s.atClose, s.supervisor.CatchInterrupts(s.Follow))
	if progress, ok := s.errSink.(*live.Progress); ok {
		taps = append(taps, s.countBytes(progress))
	}
	for _, path := range s.paths {
		switch {
		case path == stdinPath:
			s.sources = append(s.sources, input.Stdin(s.Stdin, taps...))
		case s.Follow:
			s.sources = append(s.sources, input.Follow(ctx, path, taps...))
		default:
			s.sources = append(s.sources, input.File(path, taps...))
		}
	}
	return nil
}

// create creates an output file, unless the session reads it.
func (s *session) create(path string, mode os.FileMode) (*os.File, error) {
	return input.Create(path, mode, slices.Concat(s.paths, s.Settings), s.Stdin)
}

// wantsProgress is true if a terminal would wait for files with nothing to show.
func (s *session) wantsProgress() bool {
	return !s.isLive && !slices.Contains(s.paths, stdinPath) && host.IsTerminal(s.Stderr) && s.Getenv("TERM") != "dumb" &&
		(s.PrintsAtEnd || !host.IsTerminal(s.Stdout))
}

// countBytes starts the progress bar, and returns the tap that feeds it.
func (s *session) countBytes(progress *live.Progress) input.Tap {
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
