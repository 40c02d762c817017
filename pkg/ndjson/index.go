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
	// An index may always have minNodes, which is more than a piece can need.
	// From there to maxNodes, it may have one for every bytesPerNode of text.
	minNodes, maxNodes = largeSize, 4 << 20
	bytesPerNode       = 8
)

// An index says where the values of one record are.
type index struct {
	// nodes are in the order of the text, so a container's first child follows it.
	nodes []node
	// large leads from the start of each large container to its end.
	large map[int]int
	// keys can be used if hasKeyTable is set.
	keys        keyTable
	hasKeyTable bool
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
	sameSlot            uint8 // see keyTable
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
	x.keys, x.hasKeyTable = keyTable{}, false
	x.overflowed, x.escapedKeys, x.looseNumbers = false, false, false
}

// node also reaches the nodes that an overflow has dropped, which the parser
// still writes to.
func (x *index) node(at int) *node { return &x.nodes[:cap(x.nodes)][at] }

func (p *parser) addNode() {
	if len(p.nodes) == cap(p.nodes) {
		p.makeRoom()
	}
	p.nodes = append(p.nodes, node{})
}

func (p *parser) makeRoom() {
	count := len(p.nodes)
	if count < minNodes {
		p.nodes = append(allocate[node](max(4*count, 16)), p.nodes...)
		return
	}
	limit := min(len(p.data)/bytesPerNode, maxNodes)
	covered := int(p.nodes[count-1].start - p.nodes[0].start)
	if p.overflowed || count >= limit || count > covered/bytesPerNode {
		p.nodes, p.overflowed = p.nodes[:0], true
		return
	}
	// Room that is never used takes no memory, but more steps would.
	p.nodes = append(allocate[node](limit), p.nodes...)
}

func (x *index) noteLarge(start, end int) {
	if x.large == nil {
		x.large = map[int]int{}
	}
	x.large[start] = end
}

// setUnindexed makes n the container at data[start:end].
func (n *node) setUnindexed(data []byte, start, end int) {
	n.start, n.end = int32(start), int32(end)
	n.kind, n.children = Array, unindexed
	if data[start] == '{' {
		n.kind = Object
	}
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
	at := len(p.nodes)
	p.addNode()
	if kind == Object {
		i = p.key(i, 0)
	}
	if isOpener(p.data[i]) && p.large[i] > 0 {
		p.nodes[at].setUnindexed(p.data, i, p.large[i])
	} else {
		p.value(i, 0)
	}
	p.nodes[at].next = nextUnindexed
	return Value{p, int32(at)}
}
