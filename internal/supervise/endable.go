package supervise

import (
	"io"
	"sync/atomic"

	"github.com/streamq/streamq/pkg/ndjson"
)

// An Ender ends a source that stays open, as if its writer had closed it. A last
// line that is cut is then seen, and the next source is still read.
type Ender struct{ current atomic.Pointer[io.PipeWriter] }

// Endable returns the source, made so that End can end it while it is being read.
func (e *Ender) Endable(source ndjson.Source) ndjson.Source {
	return ndjson.Source{Name: source.Name, Open: func() (io.ReadCloser, error) {
		stream, err := source.Open()
		if err != nil {
			return nil, err
		}
		r, w := io.Pipe()
		e.current.Store(w)
		go func() {
			defer stream.Close()
			_, err := io.CopyBuffer(w, struct{ io.Reader }{stream}, make([]byte, 256<<10))
			w.CloseWithError(err)
		}()
		return r, nil
	}}
}

// End ends the source that is being read, if it is an endable one.
func (e *Ender) End() {
	if w := e.current.Load(); w != nil {
		_ = w.Close() // It cannot fail.
	}
}
