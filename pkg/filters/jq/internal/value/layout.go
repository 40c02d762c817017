package value

import (
	"hash/maphash"
	"math/bits"
)

// A Layout is a list of keys, which objects share. It is only ever added to, so
// each object sees as many of the keys as it has items.
type Layout struct {
	keys []string
	// table is an open hash table once there are more than a few keys. An entry
	// has the hash in its high half, and 1 + the key's last place in its low half.
	table []uint64
	// earlier leads from the place of a key that was deleted and set again to
	// its place before.
	earlier map[int]int
	// growing is set if an update made the layout, and so one goroutine has it.
	growing bool
}

var hashSeed = maphash.MakeSeed()

// NewLayout returns a layout that takes over the keys, which must all differ.
func NewLayout(keys ...string) *Layout {
	l := &Layout{keys: keys}
	if len(keys) > small {
		l.index()
	}
	return l
}

// Object returns an object with one value for each key.
func (l *Layout) Object(values ...Value) Value {
	b := l.NewObject()
	b.c.items = append(b.c.items, values...)
	return b.Value()
}

// NewObject starts an object, to which one value must be added for each key.
func (l *Layout) NewObject() Builder {
	c := newContainer(len(l.keys))
	c.layout = l
	return Builder{c}
}

// find returns the last place of key among the first n, or -1.
func (l *Layout) find(key string, n int) int {
	if n <= small {
		for place, k := range l.keys[:n] {
			if len(k) == len(key) && (len(k) == 0 || k[0] == key[0]) && k == key {
				return place
			}
		}
		return -1
	}
	entry, _ := l.probe(key)
	place := int(uint32(*entry)) - 1
	for place >= n {
		before, ok := l.earlier[place]
		if !ok {
			return -1
		}
		place = before
	}
	return place
}

// probe returns the entry that has the key or is free for it, and the key's hash.
func (l *Layout) probe(key string) (entry *uint64, hash uint64) {
	hash = maphash.String(hashSeed, key) >> 32
	mask := uint64(len(l.table) - 1)
	for i := hash; ; i++ {
		entry = &l.table[i&mask]
		if *entry == 0 || *entry>>32 == hash && l.keys[uint32(*entry)-1] == key {
			return entry, hash
		}
	}
}

// index makes the table, with room for all the keys that fit the list.
func (l *Layout) index() {
	l.table = newTable(tableSize(cap(l.keys)))
	for place := range l.keys {
		l.enter(place)
	}
}

// newTable writes to the table at once. A page that is first read has to be
// faulted in twice.
func newTable(size int) []uint64 {
	table := makeList[uint64](size, size)
	clear(table)
	return table
}

func tableSize(keys int) int { return 1 << bits.Len(uint(keys+keys/2)) }

func (l *Layout) enter(place int) {
	entry, hash := l.probe(l.keys[place])
	if *entry != 0 {
		if l.earlier == nil {
			l.earlier = map[int]int{}
		}
		l.earlier[place] = int(uint32(*entry)) - 1
	}
	*entry = hash<<32 | uint64(place+1)
}

// with returns a layout of the first n keys and then key.
func (l *Layout) with(n int, key string) *Layout {
	if !l.growing || n < len(l.keys) {
		l = &Layout{keys: append(make([]string, 0, n+2), l.keys[:n]...), growing: true}
	}
	l.keys = appendDoubling(l.keys, key)
	switch {
	case n < small:
	case l.table == nil:
		l.index()
	default:
		l.makeRoom()
		l.enter(n)
	}
	return l
}

// makeRoom keeps a third of the table free. Entries move by the hashes that
// they hold, so no key is read.
func (l *Layout) makeRoom() {
	if tableSize(len(l.keys)) <= len(l.table) {
		return
	}
	old := l.table
	l.table = newTable(2 * len(old))
	mask := uint64(len(l.table) - 1)
	for _, entry := range old {
		if entry == 0 {
			continue
		}
		i := entry >> 32
		for l.table[i&mask] != 0 {
			i++
		}
		l.table[i&mask] = entry
	}
}
