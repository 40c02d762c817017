package ndjson

import (
	"bytes"
	"encoding/binary"
	"math/bits"
)

// Logs repeat themselves: a short record is very often the one before it with a
// few other values. Comparing the two is several times faster than parsing.
const (
	maxRefit   = 1024 // bytes; trying costs too much on a longer record
	maxChanges = 10
)

// A change is a value that differs from the last record's, and how far it
// moves all that follows it.
type change struct{ node, oldEnd, shift int32 }

// refit is load for a record that differs from the last one only in values that
// are not indexed inside. It returns -1 for any other.
func (x *index) refit(data []byte) int {
	nodes, guesses := x.nodes, x.changed
	old, count, at, shift := x.data[:nodes[0].end], 0, 0, 0
	for leaf := 1; ; leaf++ {
		// The values that changed last time are likely to change again.
		if guess := int(x.changes[min(count, maxChanges-1)].node); count < guesses && guess >= leaf && nodes[guess].table == 0 &&
			bytes.HasPrefix(data[at+shift:], old[at:nodes[guess].start]) {
			leaf = guess
		} else {
			if at += commonPrefix(old[at:], data[at+shift:]); at == len(old) {
				break
			}
			for leaf < len(nodes) && (int(nodes[leaf].end) < at || nodes[leaf].table != 0) {
				leaf++
			}
			if leaf == len(nodes) || int(nodes[leaf].start) > at || count == maxChanges {
				return -1
			}
		}
		end := endOfValue(data, int(nodes[leaf].start)+shift)
		if end < 0 {
			return -1
		}
		at = int(nodes[leaf].end)
		x.changes[count] = change{int32(leaf), int32(at), int32(end - at - shift)}
		shift, count = end-at, count+1
	}
	x.data, x.changed = data, count
	// From the last change back, so that the ends to compare with are still the old ones.
	for k := count - 1; k >= 0; k-- {
		if x.changes[k].shift != 0 {
			move(nodes, x.changes[k])
		}
	}
	return len(old) + shift
}

func move(nodes []node, c change) {
	before, after := nodes[:c.node+1], nodes[c.node+1:]
	for i := range before {
		if before[i].end >= c.oldEnd {
			before[i].end += c.shift
		}
	}
	for i := range after {
		n := &after[i]
		n.keyStart, n.keyEnd, n.start, n.end = n.keyStart+c.shift, n.keyEnd+c.shift, n.start+c.shift, n.end+c.shift
	}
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
