// Package sources finds the logs in files and folders, and opens them for reading.
package sources

import (
	"io"
	"os"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Tap sees the bytes of a source as they are stored, before any decompression.
type Tap func(io.Reader) io.Reader

// File returns the source that reads one file, which may be gzip or zstd.
func File(path string, taps ...Tap) ndjson.Source {
	return source(path, func() (io.ReadCloser, error) { return os.Open(path) }, taps)
}

// Reader returns the source that reads r, which may be gzip or zstd. It does not close r.
func Reader(name string, r io.Reader, taps ...Tap) ndjson.Source {
	return source(name, ndjson.From(name, r)[0].Open, taps)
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

type readCloser struct {
	io.Reader
	close func() error
}

func (r readCloser) Close() error { return r.close() }
