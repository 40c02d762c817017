package sources

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
)

const (
	// pollEvery is how often a followed file is looked at. Polling works on every
	// file system, which notifications do not.
	pollEvery = 50 * time.Millisecond
	// sampleSize is enough to hold an id or a time, which tells one log from another.
	sampleSize = 1024
)

// Follow returns the source that reads a growing file. Once ctx has ended, the
// source ends as soon as it has given all that the file holds: a reader that has
// not seen that end has left input unread.
//
// When the log is rotated, by renaming it or by copying and truncating it, what
// was not yet read is taken from the rotated files beside it.
func Follow(ctx context.Context, path string, taps ...Tap) ndjson.Source {
	return source(path, func() (io.ReadCloser, error) {
		rotated := newRotations(path)
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
			return file, nil // A pipe waits by itself.
		}
		return &follower{ctx: ctx, path: path, current: &position{file: file}, rotated: rotated}, nil
	}, taps)
}

type follower struct {
	ctx     context.Context
	path    string
	current *position
	// previous is the file that had the name before. A writer may still have it open.
	previous *position
	rotated  *rotations
	// missed is what was rotated away before it was read, oldest first.
	missed []io.ReadCloser
	// midLine is true if the last read ended within a line of the current file.
	midLine bool
}

func (f *follower) Read(p []byte) (int, error) {
	for {
		// Asked first, so that what was written before the end is still found.
		isLastTry := f.ctx.Err() != nil
		n, err := f.readReady(p)
		switch {
		case n > 0 || err != nil:
			return n, err
		case isLastTry:
			return 0, io.EOF
		}
		select {
		case <-f.ctx.Done():
		case <-time.After(pollEvery):
		}
	}
}

// readReady returns 0 and no error if there is nothing to read just now.
func (f *follower) readReady(p []byte) (int, error) {
	if f.previous != nil && !f.midLine {
		if n, err := f.previous.read(p); n > 0 {
			return n, err
		}
	}
	if n, err := f.readMissed(p); n > 0 || err != nil {
		return n, err
	}
	n, err := f.current.read(p)
	switch {
	case errors.Is(err, errRewritten):
		f.missed = f.rotated.since(f.current, f.previous)
		f.current = &position{file: f.current.file}
	case n > 0:
		f.midLine = p[n-1] != '\n'
		return n, nil
	case err != nil:
		return 0, err
	default:
		if replaced, err := f.takeReplacement(); !replaced {
			return 0, err
		}
	}
	f.midLine = false
	return f.readReady(p)
}

func (f *follower) readMissed(p []byte) (int, error) {
	for len(f.missed) > 0 {
		n, err := f.missed[0].Read(p)
		if n > 0 {
			return n, nil
		}
		if !errors.Is(err, io.EOF) {
			return 0, err
		}
		_ = f.missed[0].Close() // It was only read.
		f.missed = f.missed[1:]
	}
	return 0, nil
}

// takeReplacement moves on to another file under the same name, if there is one.
func (f *follower) takeReplacement() (bool, error) {
	named, err := os.Stat(f.path)
	if err != nil || f.current.isIn(named) {
		return false, nil
	}
	file, err := os.Open(f.path)
	if errors.Is(err, os.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	next := &position{file: file}
	f.missed = f.rotated.since(f.current, f.previous, next)
	if f.previous != nil {
		_ = f.previous.file.Close() // It was only read.
	}
	f.previous, f.current = f.current, next
	return true, nil
}

func (f *follower) Close() error {
	err := f.current.file.Close()
	if f.previous != nil {
		err = errors.Join(err, f.previous.file.Close())
	}
	for _, stream := range f.missed {
		err = errors.Join(err, stream.Close())
	}
	return err
}

// A position is how far a file has been read.
type position struct {
	file   *os.File
	offset int64
	// head holds the first bytes read, by which a copy of the file is known.
	head []byte
	// tail holds the last bytes read. A file that no longer has them there was
	// rewritten, even if it has grown past its old length since.
	tail []byte
}

var errRewritten = errors.New("the file was rewritten")

// read returns 0 and no error at the file's end.
func (at *position) read(p []byte) (int, error) {
	n, err := at.file.ReadAt(p, at.offset)
	if err != nil && !errors.Is(err, io.EOF) {
		return 0, err
	}
	// Checked after the read, which may already have seen the new text.
	there := make([]byte, len(at.tail))
	found, _ := at.file.ReadAt(there, at.offset-int64(len(there))) // A short read is a difference.
	if !bytes.Equal(there[:found], at.tail) {
		return 0, errRewritten
	}
	at.head = append(at.head, p[:min(n, sampleSize-len(at.head))]...)
	at.offset += int64(n)
	at.tail = append(at.tail, p[max(n-sampleSize, 0):n]...)
	at.tail = at.tail[max(len(at.tail)-sampleSize, 0):]
	return n, nil
}

// isIn reports whether this is a position in that file. A nil one is in none.
func (at *position) isIn(file os.FileInfo) bool {
	if at == nil {
		return false
	}
	open, err := at.file.Stat()
	return err == nil && os.SameFile(open, file)
}
