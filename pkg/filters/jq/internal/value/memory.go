package value

import "unsafe"

// makeList is make, which asks for huge pages if the list is long. Faulting in
// small ones one by one can take longer than filling them.
func makeList[T any](length, capacity int) []T {
	list := make([]T, length, capacity)
	if size := uintptr(capacity) * unsafe.Sizeof(*new(T)); size >= hugePage {
		adviseHugePages(unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(list))), size))
	}
	return list
}

const hugePage = 2 << 20

// appendDoubling is append with fewer copies, as append grows a long list by only a quarter.
func appendDoubling[T any](list []T, item T) []T {
	if len(list) == cap(list) {
		list = doubled(list)
	}
	return append(list, item)
}

func doubled[T any](list []T) []T { return append(makeList[T](0, max(2*len(list), 4)), list...) }

// A pool hands out pieces of ever larger chunks, once it is enabled.
type pool[T any] struct {
	enabled bool
	chunk   []T
	used    int
}

// Both count items.
const (
	largestPooled = 256
	largestChunk  = 1 << 17
)

func (p *pool[T]) recycle() { p.enabled, p.used = true, 0 }

// take returns room for n items, which is not cleared.
func (p *pool[T]) take(n int) []T {
	if !p.enabled || n > largestPooled {
		return make([]T, n)
	}
	if p.used+n > len(p.chunk) {
		size := min(2*(len(p.chunk)+n), largestChunk)
		p.chunk, p.used = makeList[T](size, size), 0
	}
	p.used += n
	return p.chunk[p.used-n : p.used : p.used]
}
