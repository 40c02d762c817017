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
	return new(Parser).Parse(text)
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

// Parse is as the function [Parse].
func (p *Parser) Parse(text []byte) Value {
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
	p.addNode()
	end := p.value(i, 0)
	if p.overflowed && end >= 0 {
		p.nodes = make([]node, 1)
		p.nodes[0].setUnindexed(p.data, i, end)
	}
	p.hasKeyTable = len(p.nodes) <= len(p.keys) && !p.escapedKeys && !p.overflowed
	return end
}

// value fills in the last node with the value at data[i], and adds the nodes of
// all that it holds.
func (p *parser) value(i, depth int) int {
	at := len(p.nodes) - 1
	n := &p.nodes[at]
	n.start = int32(i)
	var end int
	switch c := byteAt(p.data, i); {
	case c == '"':
		n.kind = String
		end = p.closingQuote(i + 1)
		if end >= 0 {
			end++
		}
	case !isOpener(c):
		n.kind, end = p.word(i)
	case depth >= MaxDepth:
		return p.fail(i, tooDeep)
	default:
		if c == '{' {
			n.kind = Object
			end = p.members(i+1, depth+2)
		} else {
			n.kind = Array
			end = p.elements(i+1, depth+1)
		}
		n = p.node(at)
		if len(p.nodes) > at+1 {
			n.children = indexed
		}
		if end-i >= largeSize {
			p.noteLarge(i, end)
		}
	}
	n.end = int32(end)
	return end
}

// elements reads an array from after its bracket.
func (p *parser) elements(i, depth int) int {
	i = p.skipSpace(i)
	if byteAt(p.data, i) == ']' {
		return i + 1
	}
	for {
		p.addNode()
		at := len(p.nodes) - 1
		i = p.value(i, depth)
		if i < 0 {
			return -1
		}
		i = p.skipSpace(i)
		if byteAt(p.data, i) != ',' {
			return p.closer(i, ']')
		}
		p.node(at).next = int32(len(p.nodes))
		i = p.skipSpace(i + 1)
	}
}

// members reads an object from after its brace.
func (p *parser) members(i, depth int) int {
	object := len(p.nodes) - 1
	i = p.skipSpace(i)
	if byteAt(p.data, i) == '}' {
		return i + 1
	}
	for {
		var reached progress
		i, reached = p.plainMembers(i, object)
		if reached == afterObject {
			return i
		}
		if reached == atKey {
			p.addNode()
			i = p.key(p.skipSpace(i), object)
		}
		at := len(p.nodes) - 1
		if reached != afterValue && i >= 0 {
			i = p.value(p.skipSpace(i), depth)
		}
		if i < 0 {
			return -1
		}
		i = p.skipSpace(i)
		if byteAt(p.data, i) != ',' {
			return p.closer(i, '}')
		}
		p.node(at).next = int32(len(p.nodes))
		i = p.skipSpace(i + 1)
	}
}

func (p *parser) closer(i int, want byte) int {
	if byteAt(p.data, i) != want {
		return p.fail(i, noComma)
	}
	return i + 1
}

// key makes the last node a member of object, with the key at data[i], and
// returns where its value starts.
func (p *parser) key(i, object int) int {
	if byteAt(p.data, i) != '"' {
		return p.fail(i, noKey)
	}
	quote := p.closingQuote(i + 1)
	if quote < 0 {
		return -1
	}
	key, at := p.data[i+1:quote], len(p.nodes)-1
	n := &p.nodes[at]
	n.keyStart, n.keyLength = int32(i+1), int32(len(key))
	p.keys.add(slotOf(object, len(key), p.data[i+1], p.data[quote-1]), n, at)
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
