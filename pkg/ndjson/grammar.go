package ndjson

import "strconv"

// A grammar takes well-formed tokens one at a time, checks their order, and
// writes either the values that they make or jq's events for them.
type grammar struct {
	events bool
	// out[:whole] holds whole records. The rest is dropped if a fault comes first.
	out   []byte
	whole int

	expect expectation
	open   []level
	// path is the text of the current value's path, without its brackets.
	path []byte
}

// A level is a container that is open.
type level struct {
	closer byte
	count  int // values begun
	// outer is the length of the container's own path.
	outer int
}

type expectation uint8

const (
	expectValue expectation = iota
	expectKey
	expectColon
	expectComma
)

// isOpen reports whether a top-level value has begun but not ended.
func (g *grammar) isOpen() bool { return len(g.open) > 0 }

// mistake returns what is wrong with a token that take refused.
func (g *grammar) mistake() mistake {
	return [...]mistake{expectValue: noValue, expectKey: noKey, expectColon: noColon, expectComma: noComma}[g.expect]
}

// drop forgets the value that is being read.
func (g *grammar) drop() {
	g.out, g.expect, g.open, g.path = g.out[:g.whole], expectValue, g.open[:0], g.path[:0]
}

func (g *grammar) space(c byte) {
	between := g.whole == len(g.out)
	if c == '\n' || !g.events && !between {
		g.out = append(g.out, c)
	}
	if between {
		g.whole = len(g.out)
	}
}

// take reports whether token may come next, and if so takes it.
func (g *grammar) take(token []byte) bool {
	c := token[0]
	switch {
	case isCloser(c):
		if !g.closeLevel(c) {
			return false
		}
	case c == ',' && g.expect == expectComma:
		g.expect = expectValue
		if g.top().closer == '}' {
			g.expect = expectKey
		}
		g.confirmLeaf()
	case c == ':' && g.expect == expectColon:
		g.expect = expectValue
	case c == '"' && g.expect == expectKey:
		g.path = append(g.nextStep(), token...)
		g.expect = expectColon
	case c == ',' || c == ':' || g.expect != expectValue:
		return false
	default:
		g.value(token)
	}
	if !g.events {
		g.out = append(g.out, token...)
	}
	if !g.isOpen() {
		g.expect = expectValue
		g.out = append(g.out, ' ')
		g.whole = len(g.out)
	}
	return true
}

func (g *grammar) top() *level { return &g.open[len(g.open)-1] }

// nextStep begins a value in the innermost container, and returns the path up to its last step.
func (g *grammar) nextStep() []byte {
	top := g.top()
	top.count++
	if top.outer == 0 {
		return g.path[:0]
	}
	return append(g.path[:top.outer], ',')
}

func (g *grammar) value(token []byte) {
	if g.isOpen() && g.top().closer == ']' {
		index := int64(g.top().count)
		g.path = strconv.AppendInt(g.nextStep(), index, 10)
	}
	if !isOpener(token[0]) {
		g.event(token)
		g.expect = expectComma
		return
	}
	g.open = append(g.open, level{closer: closerOf(token[0]), outer: len(g.path)})
	if token[0] == '{' {
		g.expect = expectKey
	}
}

func (g *grammar) closeLevel(closer byte) bool {
	if !g.isOpen() || g.top().closer != closer || g.top().count > 0 && g.expect != expectComma {
		return false
	}
	switch top := g.top(); {
	case top.count > 0:
		g.event(nil)
	case closer == '}':
		g.event([]byte("{}"))
	default:
		g.event([]byte("[]"))
	}
	g.confirmLeaf()
	g.path = g.path[:g.top().outer]
	g.open, g.expect = g.open[:len(g.open)-1], expectComma
	return true
}

// event writes an event for the current path, with a leaf if there is one.
func (g *grammar) event(leaf []byte) {
	if !g.events {
		return
	}
	g.out = append(g.out, "[["...)
	g.out = append(append(g.out, g.path...), ']')
	if leaf != nil {
		g.out = append(append(g.out, ','), leaf...)
	}
	g.out = append(g.out, ']')
}

// confirmLeaf releases the events so far. jq gives a leaf only once it has seen
// the comma or bracket after it.
func (g *grammar) confirmLeaf() {
	if g.events {
		g.whole = len(g.out)
	}
}
