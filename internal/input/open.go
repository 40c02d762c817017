// Package input turns the paths on a command line into sources of bytes.
package input

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/streamq/streamq/pkg/ndjson"
)

// StdinName stands for standard input in messages.
const StdinName = "<stdin>"

// maxWindow is the zstd tool's own limit. It bounds what a small file can make us allocate.
const maxWindow = 128 << 20

// A Tap sees the bytes of a source as they are stored, before any decompression.
type Tap func(io.Reader) io.Reader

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

// File returns the source that reads path, decompressed if need be.
func File(path string, taps ...Tap) ndjson.Source {
	return source(path, func() (io.ReadCloser, error) { return os.Open(path) }, taps)
}

// Stdin returns the source that reads r, decompressed if need be.
func Stdin(r io.Reader, taps ...Tap) ndjson.Source {
	return source(StdinName, ndjson.From(StdinName, r)[0].Open, taps)
}

func source(name string, open func() (io.ReadCloser, error), taps []Tap) ndjson.Source {
	return ndjson.Source{Name: name, Open: func() (io.ReadCloser, error) {
		stream, err := open()
		if err != nil {
			return nil, err
		}
		for _, tap := range taps {
			stream = readCloser{tap(stream), stream.Close}
		}
		return decompress(stream)
	}}
}

// Cause strips the path from an error that is shown next to it anyway.
func Cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }

// decompress takes over stream, and closes it if it fails.
func decompress(stream io.ReadCloser) (io.ReadCloser, error) {
	// Reads larger than the buffer bypass it.
	r := bufio.NewReaderSize(stream, 16)
	if _, err := r.Peek(1); err != nil && !errors.Is(err, io.EOF) {
		return nil, errors.Join(err, stream.Close())
	}
	switch {
	case startsWith(r, "\x1f\x8b"):
		unzipped, err := gzip.NewReader(bufio.NewReaderSize(r, 64<<10))
		if err != nil {
			return nil, errors.Join(err, stream.Close())
		}
		return readCloser{unzipped, stream.Close}, nil
	case startsWith(r, "\x28\xb5\x2f\xfd"):
		decoder, err := zstd.NewReader(r, zstd.WithDecoderMaxWindow(maxWindow))
		if err != nil {
			return nil, errors.Join(err, stream.Close())
		}
		return readCloser{decoder, func() error { decoder.Close(); return stream.Close() }}, nil
	}
	return readCloser{r, stream.Close}, nil
}

// startsWith waits for more bytes only if the first one fits, which that of a
// live stream of JSON never does.
func startsWith(r *bufio.Reader, magic string) bool {
	if head, _ := r.Peek(min(r.Buffered(), 1)); !bytes.Equal(head, []byte(magic[:1])) {
		return false
	}
	head, _ := r.Peek(len(magic))
	return string(head) == magic
}
