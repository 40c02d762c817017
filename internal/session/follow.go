package session

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"time"

	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/sources"
)

// isParallel reports whether the input may hold several logs.
func (s *session) isParallel() bool {
	if s.Saved || len(s.Files) != 1 {
		return true
	}
	info, err := os.Stat(s.Files[0])
	return err == nil && info.IsDir()
}

// followsMany reports whether the job follows more than one file, or may come to.
func (s *session) followsMany() bool {
	return s.Follow && (s.isParallel() || s.Tee == "" && s.finder().IsSavedSession(s.Files[0]))
}

func (s *session) finder() sources.Finder { return sources.Finder{Dialects: s.options.Dialects} }

// findMany starts to watch the files, the folders and the saved sessions.
func (s *session) findMany() error {
	if s.Tee != "" {
		return errors.New("--tee cannot save several files that are followed at once")
	}
	options := sources.WatchOptions{Paths: s.Files, Getenv: s.Getenv}
	if s.Saved {
		var err error
		if options.Home, err = s.home(); err != nil {
			return err
		}
	}
	for _, path := range s.Files {
		if _, err := os.Stat(path); err != nil {
			return fmt.Errorf("%s: %w", path, input.Cause(err))
		}
	}
	if s.Recent > 0 {
		options.Since = time.Now().Add(-s.Recent)
	}
	if s.supervisor.KeepsTime() {
		options.Taps = []sources.Tap{s.supervisor.Tap}
	}
	s.watcher = s.finder().Watch(s.following, options)
	s.paths = s.watcher.Paths()
	s.isLive = true
	return nil
}

// noteLeftOut says which logs are not part of the input.
func (s *session) noteLeftOut() {
	if logs := s.watcher.LeftOut(); logs > 0 {
		s.output.Notes.LeftOut(logs, s.Recent)
		s.flushNotes()
	}
}

// scan returns the events of the files or the pipe.
func (s *session) scan(ctx context.Context) iter.Seq2[*events.Event, error] {
	if s.watcher != nil {
		return agents.ScanTurns(ctx, s.watcher.Next, s.options.Options)
	}
	return agents.Scan(ctx, s.sources, s.options.Options)
}
