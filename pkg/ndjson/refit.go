package ndjson

import (
	"encoding/binary"
	"math/bits"
)

// Logs repeat themselves: a short record is very often the one before it with a
// few other values. Comparing the two is several times faster than parsing.
const (
	maxRefit   = 1024 // bytes; trying costs too much on a longer record
	maxChanges = 10
)

// refit is load for a record that differs from the last one only in values that
// are not indexed inside. It returns -1 for any other, and then changes nothing.
func (x *index) refit(data []byte) int {
	type change struct{ node, oldEnd, shift int32 }
	var changes [maxChanges]change
	nodes := x.nodes
	old, count, at, shift := x.data[:nodes[0].end], 0, 0, 0
	for leaf := 1; ; leaf++ {
		if at += commonPrefix(old[at:], data[at+shift:]); at == len(old) {
			break
		}
		for leaf < len(nodes) && (int(nodes[leaf].end) < at || nodes[leaf].table != 0) {
			leaf++
		}
		if leaf == len(nodes) || int(nodes[leaf].start) > at || count == maxChanges {
			return -1
		}
		end := endOfValue(data, int(nodes[leaf].start)+shift)
		if end < 0 {
			return -1
		}
		at = int(nodes[leaf].end)
		if end-at != shift {
			shift = end - at
			changes[count] = change{int32(leaf), int32(at), int32(shift)}
			count++
		}
	}
	x.data = data
	// From the last change back, so that the ends to compare with are still the old ones.
	for k := count - 1; k >= 0; k-- {
		c := changes[k]
		if k > 0 {
			c.shift -= changes[k-1].shift
		}
		for i := range nodes[:c.node+1] {
			if nodes[i].end >= c.oldEnd {
				nodes[i].end += c.shift
			}
		}
		for i := range nodes[c.node+1:] {
			n := &nodes[int(c.node)+1+i]
			n.keyStart, n.keyEnd, n.start, n.end = n.keyStart+c.shift, n.keyEnd+c.shift, n.start+c.shift, n.end+c.shift
		}
	}
	return len(old) + shift
}

func commonPrefix(a, b []byte) int {
	n := min(len(a), len(b))
	a, b = a[:n], b[:n]
	i := 0
	for ; i+8 <= n; i += 8 {
		if differing := binary.LittleEndian.Uint64(a[i:]) ^ binary.LittleEndian.Uint64(b[i:]); differing != 0 {
			return i + bits.TrailingZeros64(differing)/8
		}
	}
	for i < n && a[i] == b[i] {
		i++
	}
	return i
}
