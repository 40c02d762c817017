// Package value holds jq's values: numbers that remember how they were written,
// objects that keep the order of their keys, and containers that stay text until
// something looks inside.
//
// A value never changes as far as its holder can tell. Reading it may parse or
// copy it, though, so it belongs to one goroutine unless it is a scalar, comes
// from [ParseShared], or is built of such.
package value

import (
	"math"
	"unsafe"
)

// Kind is a value's type. Kinds are in the order in which jq sorts them.
type Kind uint8

// The kinds. As in jq, false and true are one each.
const (
	NullKind Kind = iota
	FalseKind
	TrueKind
	NumberKind
	StringKind
	ArrayKind
	ObjectKind
)

var kindNames = [...]string{"null", "boolean", "boolean", "number", "string", "array", "object"}

// String returns what jq's type does.
func (k Kind) String() string { return kindNames[k] }

// A Value is a JSON value in two words. The zero Value is null. Two values are
// == if they are the same one, which is stricter than [Equal].
//
// Most numbers are a float64 in bits, inverted so that the bits of the other kinds
// are NaNs that never occur. Their ptr is literalTag for a literal, and else nil,
// which the garbage collector passes over fastest. For all other values bits holds
// the kind, the form and any length, and ptr points to:
//
//	kind           form     ptr
//	number         plain    the text of a literal
//	string         plain    the bytes
//	string         parsed   a quotedString
//	string         growing  a []byte that starts with the string
//	array, object  plain    a container
//	array, object  parsed   a parsedContainer
type Value struct {
	ptr  unsafe.Pointer
	bits uint64
}

const (
	kindMask    = 0x07
	parsedForm  = 0x08
	growingForm = 0x10
	lengthShift = 8
)

// literalTag marks a literal that its float64 spells exactly.
var literalTag byte

// The values that have no parts.
var (
	Null  = Value{}
	False = Value{bits: uint64(FalseKind)}
	True  = Value{bits: uint64(TrueKind)}
)

// Bool returns true or false.
func Bool(b bool) Value {
	if b {
		return True
	}
	return False
}

// Number returns a computed number.
func Number(f float64) Value { return Value{nil, ^math.Float64bits(f)} }

func exactLiteral(f float64) Value { return Value{unsafe.Pointer(&literalTag), ^math.Float64bits(f)} }

// Int returns a computed number.
func Int(n int) Value { return Number(float64(n)) }

// String returns a string, which must be valid UTF-8.
func String(s string) Value { return withText(StringKind, s) }

// Bytes returns a string that takes over text, which must be valid UTF-8.
func Bytes(text []byte) Value { return String(View(text)) }

func withText(kind Kind, text string) Value {
	return Value{unsafe.Pointer(unsafe.StringData(text)), uint64(len(text))<<lengthShift | uint64(kind)}
}

func (v Value) plainText() string { return unsafe.String((*byte)(v.ptr), v.bits>>lengthShift) }

// View returns text as a string that is only good while text stays unchanged.
func View(text []byte) string { return unsafe.String(unsafe.SliceData(text), len(text)) }

// OffsetIn returns where part starts in whole, if it is a slice of that very string.
func OffsetIn(whole, part string) (int, bool) {
	distance := uintptr(unsafe.Pointer(unsafe.StringData(part))) - uintptr(unsafe.Pointer(unsafe.StringData(whole)))
	return int(distance), part != "" && distance < uintptr(len(whole))
}

func bytesOf(s string) []byte { return unsafe.Slice(unsafe.StringData(s), len(s)) }

func (v Value) isFloat() bool {
	return v.ptr == nil && v.bits > kindMask || v.ptr == unsafe.Pointer(&literalTag)
}

func (v Value) float() float64 { return math.Float64frombits(^v.bits) }

// Kind returns the value's type.
func (v Value) Kind() Kind {
	if v.isFloat() {
		return NumberKind
	}
	return Kind(v.bits & kindMask)
}

// IsNull reports whether the value is null.
func (v Value) IsNull() bool { return v == Null }

// IsContainer reports whether the value is an array or an object.
func (v Value) IsContainer() bool { return v.Kind() >= ArrayKind }

// Truthy reports whether the value is neither null nor false.
func (v Value) Truthy() bool { return v.ptr != nil || v.bits > uint64(FalseKind) }

// Float returns the value of a number.
func (v Value) Float() float64 {
	if v.isFloat() {
		return v.float()
	}
	return v.literalFloat()
}

// Text returns the text of a string.
func (v Value) Text() string {
	if v.bits&(parsedForm|growingForm) == 0 {
		return v.plainText()
	}
	return v.indirectText()
}
