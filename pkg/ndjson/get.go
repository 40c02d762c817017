package ndjson

import "encoding/binary"

// A keyTable finds any member of a record that has no more nodes than it has
// slots, which is nearly every record. It holds the last member in each slot,
// and the nodes lead from there to the earlier ones. A slot is a hash of the key
// plus the position of its object, so equal keys of two objects never share one.
type keyTable [256]uint8

// slotOf takes the key's length and its first and last byte.
func slotOf(object, length int, first, last byte) uint8 {
	return uint8(object+length*9) + first + last*5
}

// add enters the member n, which is node number at.
func (t *keyTable) add(slot uint8, n *node, at int) {
	n.sameSlot = t[slot]
	t[slot] = uint8(at)
}

// Get returns an object's member. Of duplicate keys the last one counts. In a
// record of many values, it takes time in proportion to the object's members.
func (v Value) Get(key string) Value {
	x := v.x
	if x == nil {
		return Value{}
	}
	if !x.hasKeyTable || key == "" {
		return v.search(key)
	}
	for at := x.keys[slotOf(int(v.at), len(key), key[0], key[len(key)-1])]; at != 0; {
		n := &x.nodes[at]
		if int(n.keyLength) == len(key) && startsWith(x.data[n.keyStart:], key) {
			return Value{x, int32(at)}
		}
		at = n.sameSlot
	}
	return Value{}
}

// search is Get without the table.
func (v Value) search(key string) (found Value) {
	first, x := v.first(Object), v.x
	if first.x != x || x.escapedKeys {
		for name, member := range v.Members() {
			if string(name) == key {
				found = member
			}
		}
		return found
	}
	for at := first.at; at != 0; {
		n := &x.nodes[at]
		if int(n.keyLength) == len(key) && startsWith(x.data[n.keyStart:], key) {
			found = Value{x, at}
		}
		at = n.next
	}
	return found
}

// startsWith compares data with a key that is no longer than it. Two
// overlapping words cover nearly every key, for less than a call to compare
// them would cost.
func startsWith(data []byte, key string) bool {
	order, k, n := binary.LittleEndian, []byte(key), len(key)
	switch {
	case 4 <= n && n <= 8:
		return order.Uint32(data) == order.Uint32(k) && order.Uint32(data[n-4:]) == order.Uint32(k[n-4:])
	case 8 < n && n <= 16:
		return order.Uint64(data) == order.Uint64(k) && order.Uint64(data[n-8:]) == order.Uint64(k[n-8:])
	default:
		return string(data[:n]) == key
	}
}
