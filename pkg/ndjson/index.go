package ndjson

// The index of a record takes a few times the room of its text at most. A long
// record of tiny values would need more, so its index overflows: it is checked
// all the same, but only the ends of its large containers are kept. What they
// hold is indexed again, a piece at a time, when it is asked for, and each
// piece lasts as long as a Value points into it.
const (
	// largeSize is the length from which a container is large.
	largeSize = 64 << 10
	// pieceNodes is how many nodes a piece has before the next one is begun.
	pieceNodes = 4 << 10
	// An index may have a node for every bytesPerNode bytes of data, within these
	// bounds. The lower one is more than a piece can need.
	bytesPerNode       = 8
	minNodes, maxNodes = 4 * largeSize, 8 << 20
)

// An index says where the values of one record are.
type index struct {
	// nodes are in the order of the text, so a container's first child follows it.
	nodes []node
	// large leads from the start of each large container to its end.
	large map[int]int
	// scratch is for decoding strings.
	scratch []byte

	overflowed, escapedKeys, looseNumbers bool
}

// A node locates a value in the data.
type node struct {
	keyStart, keyLength int32 // without the quotes
	start, end          int32
	next                int32 // the next sibling, 0 if there is none, or nextUnindexed
	kind                Kind
	children            children
}

const nextUnindexed = -1

// children says where a container's values are.
type children uint8

const (
	none children = iota
	indexed
	unindexed
)

func (x *index) reset() {
	x.nodes, x.large = x.nodes[:0], nil
	x.overflowed, x.escapedKeys, x.looseNumbers = false, false, false
}

// node also reaches the nodes that an overflow has dropped, which the parser
// still writes to.
func (x *index) node(at int) *node { return &x.nodes[:cap(x.nodes)][at] }

// newNode adds a node, which is not cleared, and returns its position.
func (p *parser) newNode() int {
	if len(p.nodes) == cap(p.nodes) {
		p.makeRoom()
	}
	p.nodes = p.nodes[:len(p.nodes)+1]
	return len(p.nodes) - 1
}

func (p *parser) makeRoom() {
	limit := min(max(len(p.data)/bytesPerNode, minNodes), maxNodes)
	if len(p.nodes) >= limit {
		p.nodes, p.overflowed = p.nodes[:0], true
		return
	}
	size := min(max(4*len(p.nodes), 16), limit)
	p.nodes = append(make([]node, 0, size), p.nodes...)
}

func (x *index) noteLarge(start, end int) {
	if x.large == nil {
		x.large = map[int]int{}
	}
	x.large[start] = end
}

func largeNode(data []byte, start, end int) node {
	n := node{start: int32(start), end: int32(end), kind: Array, children: unindexed}
	if data[start] == '{' {
		n.kind = Object
	}
	return n
}

// first returns the first value inside a container of the given kind.
func (v Value) first(kind Kind) Value {
	if v.x == nil {
		return Value{}
	}
	switch n := &v.x.nodes[v.at]; {
	case n.kind != kind || n.children == none:
		return Value{}
	case n.children == indexed:
		return Value{v.x, v.at + 1}
	default:
		return v.x.newPiece().child(int(n.start), kind)
	}
}

// next returns the value after v in a container of the given kind.
func (v Value) next(kind Kind) Value {
	switch n := &v.x.nodes[v.at]; {
	case n.next > 0:
		return Value{v.x, n.next}
	case n.next == 0:
		return Value{}
	case len(v.x.nodes) < pieceNodes:
		return v.x.child(skipSpace(v.x.data, int(n.end)), kind)
	default:
		return v.x.newPiece().child(skipSpace(v.x.data, int(n.end)), kind)
	}
}

func (p *parser) newPiece() *parser {
	piece := &parser{index: index{large: p.large, looseNumbers: p.looseNumbers}}
	if len(p.nodes) >= pieceNodes {
		// One full piece is likely to be followed by another.
		piece.nodes = make([]node, 0, pieceNodes+pieceNodes/8)
	}
	piece.scanner.reset(p.data)
	return piece
}

// child indexes the value that follows the bracket or comma at data[i], in a
// container of the given kind that has been checked.
func (p *parser) child(i int, kind Kind) Value {
	if isCloser(p.data[i]) {
		return Value{}
	}
	i = skipSpace(p.data, i+1)
	if isCloser(p.data[i]) {
		return Value{}
	}
	var member node
	if kind == Object {
		i = p.key(&member, i)
	}
	at := len(p.nodes)
	if isOpener(p.data[i]) && p.large[i] > 0 {
		p.nodes = append(p.nodes, largeNode(p.data, i, p.large[i]))
	} else {
		p.value(i, 0)
	}
	n := &p.nodes[at]
	n.keyStart, n.keyLength, n.next = member.keyStart, member.keyLength, nextUnindexed
	return Value{p, int32(at)}
}
