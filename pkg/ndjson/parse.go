package ndjson

import (
	"bytes"
	"errors"
	"fmt"
)

// MaxDepth is how deeply a record may nest. As in jq, an array counts as one
// level and an object as two.
const MaxDepth = 10000

// Parse returns a view of the one JSON value in text, which is absent if text
// holds anything else.
func Parse(text []byte) Value {
	return new(Parser).Parse(text, nil)
}

// Check returns why text is not one JSON value, or nil if it is.
func Check(text []byte) error {
	if len(text) > maxMaxRecord {
		return errors.New(tooLong(maxMaxRecord).Cause)
	}
	var p parser
	p.scanner.reset(trimSpaceRight(text))
	switch end := p.parse(skipSpace(p.data, 0)); {
	case len(p.data) == 0:
		return errors.New("there is no value")
	case end < 0:
		return errors.New(p.failure.cause(p.data))
	case end < len(p.data):
		return fmt.Errorf("expected one value, found %s after it", quoteToken(text[skipSpace(text, end):]))
	}
	return nil
}

// A Parser is [Parse] with its memory reused: each call ends the life of the
// values from the call before.
type Parser struct{ p parser }

// Parse is as the function [Parse]. The outline is not used.
func (p *Parser) Parse(text []byte, _ *Outline) Value {
	text = trimSpaceRight(text[skipSpace(text, 0):])
	p.p.scanner.reset(text)
	if len(text) > maxMaxRecord || p.p.parse(0) != len(text) {
		return Value{}
	}
	return Value{x: &p.p}
}

// A parser checks and indexes one value of its data at a time. Its methods take
// and return positions in the data; -1 means that failure has been set.
type parser struct {
	scanner
	index
	lines int // newlines inside the value
}

// parse reads the value at data[i] as a record, and returns where it ends.
func (p *parser) parse(i int) int {
	p.index.reset()
	p.lines = 0
	end := p.value(i, 0)
	if p.overflowed && end >= 0 {
		p.nodes = []node{largeNode(p.data, i, end)}
	}
	return end
}

// value adds the nodes of the value at data[i].
func (p *parser) value(i, depth int) int {
	at := p.newNode()
	n := node{start: int32(i)}
	var end int
	switch c := byteAt(p.data, i); {
	case c == '"':
		n.kind = String
		end = p.closingQuote(i + 1)
		if end >= 0 {
			end++
		}
	case isOpener(c):
		p.nodes[at] = n
		return p.container(at, i, depth)
	default:
		n.kind, end = p.word(i)
	}
	n.end = int32(end)
	p.nodes[at] = n
	return end
}

// container completes the node of the array or object at data[i], and adds
// those of all that it holds. Most of the time that streamq takes is spent
// here, so what is common in compact JSON is done without a call.
func (p *parser) container(parent, i, depth int) int {
	if depth >= MaxDepth {
		return p.fail(i, tooDeep)
	}
	data, start := p.data, i
	closer, kind := closerOf(data[i]), Array
	depth++
	if closer == '}' {
		kind = Object
		depth++
	}
	i = p.skipSpace(i + 1)
	for more := byteAt(data, i) != closer; more; {
		at := p.newNode()
		n := &p.nodes[at]
		*n = node{}
		if kind == Object {
			if byteAt(data, i) != '"' {
				return p.fail(i, noKey)
			}
			quote := p.nearby(&p.specials, i+1)
			if byteAt(data, quote) == '"' && byteAt(data, quote+1) == ':' {
				n.keyStart, n.keyLength = int32(i+1), int32(quote-i-1)
				i = p.skipSpace(quote + 2)
			} else {
				i = p.key(n, i)
			}
			if i < 0 {
				return -1
			}
		}
		n.start = int32(i)
		switch c := byteAt(data, i); {
		case c == '"':
			quote := p.nearby(&p.stops, i+1)
			if byteAt(data, quote) != '"' {
				quote = p.closingQuote(i + 1)
			}
			if quote < 0 {
				return -1
			}
			n.kind, i = String, quote+1
		case isOpener(c):
			i = p.container(at, i, depth)
			n = p.node(at)
		default:
			n.kind, i = p.word(i)
		}
		if i < 0 {
			return -1
		}
		n.end = int32(i)
		i = p.skipSpace(i)
		switch byteAt(data, i) {
		case ',':
			n.next = int32(len(p.nodes))
			i = p.skipSpace(i + 1)
		case closer:
			more = false
		default:
			return p.fail(i, noComma)
		}
	}
	n := p.node(parent)
	n.kind, n.end = kind, int32(i+1)
	if len(p.nodes) > parent+1 {
		n.children = indexed
	}
	if i-start >= largeSize {
		p.noteLarge(start, i+1)
	}
	return i + 1
}

// key notes in n the key whose first quote is data[i], and returns where the
// member's value starts.
func (p *parser) key(n *node, i int) int {
	quote := p.closingQuote(i + 1)
	if quote < 0 {
		return -1
	}
	key := p.data[i+1 : quote]
	n.keyStart, n.keyLength = int32(i+1), int32(len(key))
	if bytes.IndexByte(key, '\\') >= 0 {
		p.escapedKeys = true
	}
	i = p.skipSpace(quote + 1)
	if byteAt(p.data, i) != ':' {
		return p.fail(i, noColon)
	}
	return p.skipSpace(i + 1)
}

// skipSpace is the function of that name, and also counts lines.
func (p *parser) skipSpace(i int) int {
	for data := p.data; uint(i) < uint(len(data)) && isSpace(data[i]); i++ {
		if data[i] == '\n' {
			p.lines++
		}
	}
	return i
}
