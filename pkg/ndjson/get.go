package ndjson

import "unsafe"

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
		if n.hasKey(x.data, key) {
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
		if n.hasKey(x.data, key) {
			found = Value{x, at}
		}
		at = n.next
	}
	return found
}

// hasKey compares the key of a member of data. It makes no slice, whose checks would take as long as the rest.
func (n *node) hasKey(data []byte, key string) bool {
	return int(n.keyLength) == len(key) && unsafe.String(&data[n.keyStart], len(key)) == key
}
