package jq

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// A Problem is something that went wrong in a run, which goes on regardless.
type Problem struct {
	Kind ProblemKind
	// Source is empty before any input has been read, and Line is 0 if the
	// problem is with a source as a whole.
	Source string
	Line   int
	Err    error
}

// ProblemKind says what a [Problem] is with.
type ProblemKind uint8

const (
	// FilterFailed means that the filter ended in an error for one input.
	FilterFailed ProblemKind = iota
	// InvalidInput means that a stretch of input is not JSON, and was skipped.
	InvalidInput
	// Unreadable means that a source could not be opened or read to its end.
	Unreadable
)

func (p Problem) Error() string {
	switch {
	case p.Source == "":
		return p.Err.Error()
	case p.Line == 0:
		return fmt.Sprintf("%s: %v", p.Source, p.Err)
	}
	return fmt.Sprintf("%s:%d: %v", p.Source, p.Line, p.Err)
}

func (p Problem) Unwrap() error { return p.Err }

// A HaltError says that the filter called halt or halt_error.
type HaltError struct {
	// Status is the exit status that the filter asks for.
	Status int
	// Message is exactly what jq writes to standard error, and may be empty.
	Message string
}

func (e *HaltError) Error() string {
	return fmt.Sprintf("the filter halted with status %d: %q", e.Status, e.Message)
}

// A WriteError says that a job's output could not be written.
type WriteError struct{ Err error }

func (e *WriteError) Error() string { return "cannot write the output: " + e.Err.Error() }
func (e *WriteError) Unwrap() error { return e.Err }

// A CompileError is a mistake in a filter.
type CompileError struct {
	Message string
	// Source is the filter or module, and Offset the byte at fault, or -1 if none is.
	Source string
	Offset int
}

// Error returns the message, and under it the line at fault with a caret.
func (e *CompileError) Error() string {
	if e.Offset < 0 {
		return e.Message
	}
	before := e.Source[:e.Offset]
	line := 1 + strings.Count(before, "\n")
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ := strings.Cut(e.Source[e.Offset:], "\n")
	margin := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, before)
	return fmt.Sprintf("%s at line %d, column %d\n    %s%s\n    %s^",
		e.Message, line, 1+utf8.RuneCountInString(before), before, after, margin)
}
