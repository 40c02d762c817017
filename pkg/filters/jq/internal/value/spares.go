package value

// Go's maps come in these sizes, in entries. Few objects are larger.
const (
	smallMap  = 8
	mediumMap = 28
)

// maxSpares keeps one huge record from pinning its memory.
const maxSpares = 1024

// spares are the maps and layouts that a decoder lends out for one record.
type spares struct {
	small, medium shelf[Object]
	layouts       shelf[*Layout]
}

func (s *spares) object(size int) Object {
	var object Object
	switch {
	case size <= smallMap:
		object = s.small.lend(func() Object { return make(Object, smallMap) })
	case size <= mediumMap:
		object = s.medium.lend(func() Object { return make(Object, mediumMap) })
	default:
		return make(Object, size)
	}
	clear(object)
	return object
}

func (s *spares) layout() *Layout {
	return s.layouts.lend(func() *Layout { return NewLayout() })
}

func (s *spares) reclaim() { s.small.lent, s.medium.lent, s.layouts.lent = 0, 0, 0 }

type shelf[T any] struct {
	items []T
	lent  int
}

func (s *shelf[T]) lend(create func() T) T {
	if s.lent == maxSpares {
		return create()
	}
	if s.lent == len(s.items) {
		s.items = append(s.items, create())
	}
	s.lent++
	return s.items[s.lent-1]
}
