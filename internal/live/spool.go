// Package live holds the output that moves by itself: the footer on a
// terminal, the progress bar, and the spool that keeps both from holding up input.
package live

import (
	"io"
	"sync"
)

// maxSpooled is how much output may wait before a writer has to.
const maxSpooled = 32 << 20

// A Spool writes in the background, so that a slow reader does not stall the
// writer. A failure is returned by the next write, and by Close.
type Spool struct {
	mu      sync.Mutex
	changed sync.Cond
	waiting []byte
	closed  bool
	err     error
	done    chan struct{}
}

// NewSpool starts writing to w. Writes are joined, but never split.
func NewSpool(w io.Writer) *Spool {
	s := &Spool{done: make(chan struct{})}
	s.changed.L = &s.mu
	go s.drain(w)
	return s
}

func (s *Spool) Write(p []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for len(s.waiting) > maxSpooled && s.err == nil {
		s.changed.Wait()
	}
	if s.err != nil {
		return 0, s.err
	}
	s.waiting = append(s.waiting, p...)
	s.changed.Broadcast()
	return len(p), nil
}

// Close waits until everything is written.
func (s *Spool) Close() error {
	s.mu.Lock()
	s.closed = true
	s.changed.Broadcast()
	s.mu.Unlock()
	<-s.done
	return s.err
}

func (s *Spool) drain(w io.Writer) {
	defer close(s.done)
	s.mu.Lock()
	defer s.mu.Unlock()
	var taken []byte
	for s.err == nil && (!s.closed || len(s.waiting) > 0) {
		if len(s.waiting) == 0 {
			s.changed.Wait()
			continue
		}
		taken, s.waiting = s.waiting, taken[:0]
		s.mu.Unlock()
		_, err := w.Write(taken)
		s.mu.Lock()
		s.err = err
		s.changed.Broadcast()
	}
}
