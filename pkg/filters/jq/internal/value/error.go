package value

import (
	"fmt"
	"unicode/utf8"
)

// An Error is an error that a filter can catch. Its message is only put together
// when it is asked for, as most are dropped by a "?".
type Error struct {
	thrown Value
	// format and args make the message, which a catch is given if thrown is null.
	format string
	args   []any
}

// Throw returns the error that carries v.
func Throw(v Value) error { return &Error{thrown: v} }

// ErrNoInput is the error of input after the last one. A catch is given jq's odd word for it.
var ErrNoInput error = &Error{thrown: String("break"), format: "no more inputs"}

// Errorf returns the error that carries a message. A [Value] among the arguments
// is shown by its type and its start.
func Errorf(format string, args ...any) error { return &Error{format: format, args: args} }

// Value returns what a catch is given.
func (e *Error) Value() Value {
	if e.format == "" || !e.thrown.IsNull() {
		return e.thrown
	}
	return String(e.Error())
}

func (e *Error) Error() string {
	switch {
	case e.format != "":
		return ValidText(fmt.Sprintf(e.format, e.args...))
	case e.thrown.Kind() == StringKind:
		return e.thrown.Text()
	}
	return e.thrown.JSON() + " (not a string)"
}

// String describes the value as jq's messages do.
func (v Value) String() string { return fmt.Sprintf("%s (%s)", v.Kind(), Brief(v)) }

// Brief prints as the JSON of a value, shortened as in jq's messages.
type Brief Value

func (b Brief) String() string {
	const longest = 29
	text := Value(b).JSON()
	if len(text) <= longest {
		return text
	}
	ending := "..."
	if Value(b).Kind() >= StringKind {
		ending += text[len(text)-1:]
	}
	kept := longest - len(ending)
	for !utf8.RuneStart(text[kept]) {
		kept--
	}
	return text[:kept] + ending
}

// CannotIterate returns the error of .[] on a scalar.
func CannotIterate(v Value) error { return Errorf("Cannot iterate over %v", v) }

// NotAKey returns the error for a key of an object that is not a string.
func NotAKey(v Value) error { return Errorf("Cannot use %v as object key", v) }
