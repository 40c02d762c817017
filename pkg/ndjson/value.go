package ndjson

import (
	"bytes"
	"encoding/binary"
	"iter"
	"strconv"
)

// Kind is a value's JSON type.
type Kind uint8

// The kinds. Absent is that of a value which is not there.
const (
	Absent Kind = iota
	Null
	Bool
	Number
	String
	Array
	Object
)

var kinds = [256]Kind{
	'n': Null, 't': Bool, 'f': Bool, '"': String, '[': Array, '{': Object, '-': Number,
	'0': Number, '1': Number, '2': Number, '3': Number, '4': Number,
	'5': Number, '6': Number, '7': Number, '8': Number, '9': Number,
}

// A Value is a view of a JSON value inside a record. Every method accepts
// every kind and answers with a zero value where it does not apply, so an
// oddly typed field costs only that field. The zero Value is absent.
//
// The values of one record are not safe for concurrent use.
type Value struct {
	x  *index
	at int32
}

// Parse returns a view of the one JSON value in text, which is absent if text
// holds anything else.
func Parse(text []byte) Value {
	return new(Parser).Parse(text, nil)
}

// A Parser is [Parse] with its memory reused: each call ends the life of the
// values from the call before.
type Parser struct{ x index }

// Parse is as the function [Parse]. The outline may be nil.
func (p *Parser) Parse(text []byte, outline *Outline) Value {
	text = trimSpaceRight(text[skipSpace(text, 0):])
	if len(text) == 0 || len(text) > maxMaxRecord || p.x.load(text, outline) != len(text) {
		return Value{}
	}
	return Value{x: &p.x}
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.x == nil {
		return Absent
	}
	return kinds[v.x.data[v.x.nodes[v.at].start]]
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool { return v.Kind() > Null }

// Raw returns the value's text. It points into the input, and so lives as long
// as the [Batch].
func (v Value) Raw() []byte {
	if v.x == nil {
		return nil
	}
	n := &v.x.nodes[v.at]
	return v.x.data[n.start:n.end:n.end]
}

// Get returns an object's member. Of duplicate keys the last one counts.
func (v Value) Get(key string) Value {
	x := v.x
	if x == nil {
		return Value{}
	}
	keys := x.nodes[v.at].table
	if keys == 0 && v.firstChild('{') != 0 {
		keys = x.nodes[v.at].table
	}
	if keys <= 0 {
		return Value{}
	}
	for at := x.tables[keys-1][slot(key)]; at != 0; {
		n := &x.nodes[at]
		if n.escapedKey {
			if string(x.key(n)) == key {
				return Value{x, at}
			}
		} else if int(n.keyEnd-n.keyStart) == len(key) && sameBytes(x.data[n.keyStart:], key) {
			return Value{x, at}
		}
		at = n.rival
	}
	return Value{}
}

// sameBytes reports whether data starts with key. Two overlapping words cover
// nearly every key, for less than a call to compare them would cost.
func sameBytes(data []byte, key string) bool {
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

// Members yields an object's keys and values in order, duplicates included.
// The key has its escapes decoded, and is valid for that step only.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		for at := v.firstChild('{'); at != 0; at = v.x.nodes[at].next {
			if !yield(v.x.key(&v.x.nodes[at]), Value{v.x, at}) {
				return
			}
		}
	}
}

// Elements yields an array's values.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for at := v.firstChild('['); at != 0; at = v.x.nodes[at].next {
			if !yield(Value{v.x, at}) {
				return
			}
		}
	}
}

// Quoted returns what stands between a string's quotes, escapes and all. It
// lives as long as [Value.Raw].
func (v Value) Quoted() []byte {
	if raw := v.Raw(); len(raw) > 0 && raw[0] == '"' {
		return raw[1 : len(raw)-1]
	}
	return nil
}

// Text returns a copy of a string, decoded as by [Unquote].
func (v Value) Text() string {
	quoted := v.Quoted()
	if isLiteral(quoted) {
		return string(quoted)
	}
	v.x.scratch, _ = Unquote(v.x.scratch[:0], quoted)
	return string(v.x.scratch)
}

// Is reports whether the value is the string s.
func (v Value) Is(s string) bool {
	quoted := v.Quoted()
	if len(quoted) < len(s) || quoted == nil {
		return false
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted) == s
	}
	return v.Text() == s
}

// True reports whether the value is true.
func (v Value) True() bool { return string(v.Raw()) == "true" }

// Float returns a number, and whether the value is one that a float64 holds.
func (v Value) Float() (float64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(v.Raw()), 64)
	return f, err == nil
}

// Int returns a number without its fraction, or 0 if it does not fit.
func (v Value) Int() int64 {
	const safeDigits = 18
	var n int64
	for i, c := range v.Raw() {
		if !isDigit(c) || i == safeDigits {
			if f, ok := v.Float(); ok && -1<<63 <= f && f < 1<<63 {
				return int64(f)
			}
			return 0
		}
		n = n*10 + int64(c-'0')
	}
	return n
}

// firstChild returns 0 unless the value starts with opener and has children.
func (v Value) firstChild(opener byte) int32 {
	if v.x == nil {
		return 0
	}
	n := &v.x.nodes[v.at]
	if v.x.data[n.start] != opener {
		return 0
	}
	if n.table != 0 {
		return n.first
	}
	if v.x.children(int(v.at), int(n.start), nil, 1) < 0 {
		v.x.nodes[v.at].table, v.x.nodes[v.at].first = -1, 0
	}
	return v.x.nodes[v.at].first
}

func (x *index) key(n *node) []byte {
	key := x.data[n.keyStart:n.keyEnd]
	if n.escapedKey {
		key, _ = Unquote(nil, key)
	}
	return key
}
