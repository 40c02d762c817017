package ndjson

import "fmt"

// A Record is one JSON value of the input, or a stretch of it that is not one.
type Record struct {
	// Value is absent when Fault is set. It is valid until the next record.
	Value Value
	// Text is the record's bytes. It lives as long as the [Batch].
	Text []byte
	// Line is where the record starts, from 1.
	Line int
	// Fault says what is wrong with Text, if anything.
	Fault *Fault
}

// A Fault describes input that is not a whole JSON value.
type Fault struct {
	// Damaged is true for what is left of a record, and false for text that
	// never was one, such as a banner or a log line.
	Damaged bool
	// Cause says what is wrong, without the position.
	Cause string
	// Tail is the whole object that a damaged line ends with, if syntax cannot
	// tell whether it is a part of the cut record or the next one glued on.
	// It lives as long as the [Batch].
	Tail []byte
}

func tooLong(limit int) *Fault {
	return &Fault{Damaged: true, Cause: fmt.Sprintf("the record is longer than the limit of %d bytes", limit)}
}
