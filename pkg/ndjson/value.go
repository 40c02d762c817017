package ndjson

import (
	"bytes"
	"iter"
	"math"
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

// A Value is a view of a JSON value inside a record. Every method accepts
// every kind and answers with a zero value where it does not apply, so an
// oddly typed field costs only that field. The zero Value is absent.
//
// The values of one record are not safe for concurrent use.
type Value struct {
	x  *parser
	at int32
}

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.x == nil {
		return Absent
	}
	return v.x.nodes[v.at].kind
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool { return v.Kind() > Null }

// Raw returns the value's text. It points into the input, and so lives as long
// as the [Batch]. See [Value.Standard] before passing it on as JSON.
func (v Value) Raw() []byte {
	if v.x == nil {
		return nil
	}
	n := &v.x.nodes[v.at]
	return v.x.data[n.start:n.end:n.end]
}

// Standard reports whether all numbers in the value's record are written as
// RFC 8259 says. Like jq, the reader also takes such as .5, 08, +1 and NaN,
// which [StandardNumber] rewrites.
func (v Value) Standard() bool { return v.x == nil || !v.x.looseNumbers }

// Members yields an object's keys and values in order, duplicates included.
// The key has its escapes decoded, and is valid for that step only.
func (v Value) Members() iter.Seq2[[]byte, Value] {
	return func(yield func([]byte, Value) bool) {
		for member := v.first(Object); member.x != nil; member = member.next(Object) {
			if !yield(member.key(), member) {
				return
			}
		}
	}
}

// Elements yields an array's values.
func (v Value) Elements() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		for element := v.first(Array); element.x != nil; element = element.next(Array) {
			if !yield(element) {
				return
			}
		}
	}
}

// QuotedKey returns what stands between the quotes of a member's key, escapes
// and all. It lives as long as [Value.Raw], and is empty for a value that is
// not a member.
func (v Value) QuotedKey() []byte {
	if v.x == nil {
		return nil
	}
	n := &v.x.nodes[v.at]
	return v.x.data[n.keyStart : n.keyStart+n.keyLength]
}

func (v Value) key() []byte {
	key := v.QuotedKey()
	if v.x.escapedKeys && bytes.IndexByte(key, '\\') >= 0 {
		key, _ = Unquote(nil, key)
	}
	return key
}

// Quoted returns what stands between a string's quotes, escapes and all. It
// lives as long as [Value.Raw].
func (v Value) Quoted() []byte {
	if v.x == nil {
		return nil
	}
	n := &v.x.nodes[v.at]
	if n.kind != String {
		return nil
	}
	return v.x.data[n.start+1 : n.end-1 : n.end-1]
}

// Text returns a copy of a string, decoded as by [Unquote].
func (v Value) Text() string { return Text(v.Quoted()) }

// Is reports whether the value is the string s.
func (v Value) Is(s string) bool {
	quoted := v.Quoted()
	// A byte of s takes from one to six bytes of quoted text.
	if quoted == nil || len(quoted) < len(s) || len(quoted) > len(`\u0000`)*len(s) {
		return false
	}
	if len(s) > 0 && quoted[0] != s[0] && quoted[0] != '\\' {
		return false
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return string(quoted) == s
	}
	v.x.scratch, _ = Unquote(v.x.scratch[:0], quoted)
	return string(v.x.scratch) == s
}

// True reports whether the value is true.
func (v Value) True() bool { return string(v.Raw()) == "true" }

// Float returns a number, and whether the value is a finite one that a float64
// holds.
func (v Value) Float() (float64, bool) {
	if v.Kind() != Number {
		return 0, false
	}
	f, err := strconv.ParseFloat(string(v.Raw()), 64)
	if err != nil && f == 0 {
		// The numbers that Go does not read are all ways to write NaN.
		return math.NaN(), false
	}
	return f, !math.IsInf(f, 0) && !math.IsNaN(f)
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
