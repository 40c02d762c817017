package ndjson

import (
	"slices"
	"sync"
)

// spares are long buffers that wait for the next long record. Any goroutine may use them.
type spares struct {
	lock    sync.Mutex
	buffers [][]byte
	idle    int // batches since the last long one
}

// offer is told of the data of each batch that has been used, and reports
// whether it has taken the buffer. The spares are dropped once long records
// have stopped coming.
func (s *spares) offer(data []byte) bool {
	const patience = 64
	s.lock.Lock()
	defer s.lock.Unlock()
	taken := cap(data) > longSize
	if taken {
		s.buffers = append(s.buffers, data)
	}
	s.idle++
	if len(data) > longSize/2 {
		s.idle = 0
	}
	if s.idle > patience {
		s.buffers = nil
	}
	return taken
}

// take returns an empty buffer of at least the given capacity, or nil. It drops
// the smaller ones that it comes across.
func (s *spares) take(capacity int) []byte {
	s.lock.Lock()
	defer s.lock.Unlock()
	for len(s.buffers) > 0 {
		buffer := s.buffers[0]
		s.buffers = slices.Delete(s.buffers, 0, 1)
		if cap(buffer) >= capacity {
			return buffer[:0]
		}
	}
	return nil
}
