package input

import (
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"sync/atomic"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Copy keeps a source that cannot be read twice in a temporary file.
type Copy struct {
	file *os.File
	// failure is what ended the first reading, unless that was the source's end.
	failure atomic.Pointer[error]
}

// NewCopy returns an empty copy, which must be closed.
func NewCopy() (*Copy, error) {
	file, err := os.CreateTemp("", "streamq-")
	if err != nil {
		return nil, fmt.Errorf("cannot keep a copy of the input: %w", Cause(err))
	}
	// Where an open file can be removed, not even a kill leaves it behind.
	_ = os.Remove(file.Name())
	return &Copy{file: file}, nil
}

// Close removes the copy.
func (c *Copy) Close() error {
	err := c.file.Close()
	_ = os.Remove(c.file.Name())
	return err
}

// Twice returns a source that fills the copy, and one that then gives the same text and the same error.
func (c *Copy) Twice(source ndjson.Source) (first, second ndjson.Source) {
	first = source
	first.Open = func() (io.ReadCloser, error) {
		r, err := source.Open()
		if err != nil {
			c.failure.Store(&err)
			return nil, err
		}
		return copyReader{io.TeeReader(r, c.file), r, c}, nil
	}
	second = source
	second.Open = func() (io.ReadCloser, error) {
		return copyReader{io.NewSectionReader(c.file, 0, math.MaxInt64), io.NopCloser(nil), c}, nil
	}
	return first, second
}

type copyReader struct {
	r io.Reader
	io.Closer
	copy *Copy
}

func (r copyReader) Read(p []byte) (int, error) {
	n, err := r.r.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		r.copy.failure.Store(&err)
	}
	if failure := r.copy.failure.Load(); err != nil && failure != nil {
		return n, *failure
	}
	return n, err
}
