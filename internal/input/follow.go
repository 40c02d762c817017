package input

import (
	"bytes"
	"context"
	"errors"
	"io"
	"os"
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
)

// pollEvery is how often a followed file is looked at. Polling works on every
// file system, which notifications do not.
const pollEvery = 50 * time.Millisecond

// Follow returns the source that reads a growing file until ctx ends. If the
// file is truncated or replaced, it goes on from the new start.
func Follow(ctx context.Context, path string, taps ...Tap) ndjson.Source {
	return source(path, func() (io.ReadCloser, error) {
		file, err := os.Open(path)
		return &follower{ctx: ctx, path: path, file: file}, err
	}, taps)
}

type follower struct {
	ctx    context.Context
	path   string
	file   *os.File
	offset int64
	// tail holds the last bytes read. A file that no longer has them there was
	// rewritten, even if it has grown past its old length since.
	tail []byte
}

func (f *follower) Read(p []byte) (int, error) {
	for {
		if f.wasRewritten() {
			f.offset, f.tail = 0, nil
		}
		n, err := f.file.ReadAt(p, f.offset)
		if n > 0 || !errors.Is(err, io.EOF) {
			const tailSize = 1024
			f.offset += int64(n)
			f.tail = append(f.tail, p[max(n-tailSize, 0):n]...)
			f.tail = f.tail[max(len(f.tail)-tailSize, 0):]
			if n > 0 {
				err = nil
			}
			return n, err
		}
		if f.takeReplacement() {
			continue
		}
		select {
		case <-f.ctx.Done():
			return 0, io.EOF
		case <-time.After(pollEvery):
		}
	}
}

func (f *follower) wasRewritten() bool {
	there := make([]byte, len(f.tail))
	n, _ := f.file.ReadAt(there, f.offset-int64(len(there))) // The next read meets the same error.
	return !bytes.Equal(there[:n], f.tail)
}

// takeReplacement moves on to another file under the same name, if there is one.
func (f *follower) takeReplacement() bool {
	named, err := os.Stat(f.path)
	if err != nil {
		return false
	}
	if open, err := f.file.Stat(); err != nil || os.SameFile(open, named) || open.Size() > f.offset {
		return false
	}
	file, err := os.Open(f.path)
	if err != nil {
		return false
	}
	_ = f.file.Close() // It was only read.
	f.file, f.offset, f.tail = file, 0, nil
	return true
}

func (f *follower) Close() error { return f.file.Close() }
