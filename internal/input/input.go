// Package input holds what the commands share in handling their files.
package input

import (
	"context"
	"errors"
	"io"
	"io/fs"

	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/sources"
)

// StdinName stands for standard input in messages.
const StdinName = "<stdin>"

// Tap is [sources.Tap].
type Tap = sources.Tap

// Expand is [sources.Find].
func Expand(paths []string) []string { return sources.Find(paths...) }

// File is [sources.File].
func File(path string, taps ...Tap) ndjson.Source { return sources.File(path, taps...) }

// Follow is [sources.Follow].
func Follow(ctx context.Context, path string, taps ...Tap) ndjson.Source {
	return sources.Follow(ctx, path, taps...)
}

// Stdin returns the source that reads r, decompressed if need be.
func Stdin(r io.Reader, taps ...Tap) ndjson.Source { return sources.Reader(StdinName, r, taps...) }

// Observed returns r, with onRead told the size of each read.
func Observed(r io.Reader, onRead func(n int)) io.Reader { return observed{r, onRead} }

type observed struct {
	io.Reader
	onRead func(int)
}

func (o observed) Read(p []byte) (int, error) {
	n, err := o.Reader.Read(p)
	o.onRead(n)
	return n, err
}

// Cause strips the path from an error that is shown next to it anyway.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
