package jq

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"github.com/itchyny/gojq"
)

// A CompileError is a mistake in a filter.
type CompileError struct {
	Message string
	// Source is the filter, and Offset the byte at fault, or -1 if none is.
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

func parse(source string) (*gojq.Query, error) {
	query, err := gojq.Parse(source)
	if syntaxErr, ok := errors.AsType[*gojq.ParseError](err); ok {
		offset := min(syntaxErr.Offset, len(source)) - len(syntaxErr.Token)
		return nil, &CompileError{Message: err.Error(), Source: source, Offset: max(offset, 0)}
	}
	return query, err
}

// locate finds the name that a compiler's error is about, as the syntax tree
// has no positions.
func locate(err error, source string) *CompileError {
	e := &CompileError{Message: err.Error(), Source: source, Offset: -1}
	_, name, _ := strings.Cut(e.Message, " not defined: ")
	name, _, _ = strings.Cut(name, "/")
	if name != "" {
		word := regexp.MustCompile(`(?:^|[^\w.$])(` + regexp.QuoteMeta(name) + `)\b`)
		if match := word.FindStringSubmatchIndex(source); match != nil {
			e.Offset = match[2]
		}
	}
	return e
}

func isName(s string) bool {
	for i, c := range []byte(s) {
		if c != '_' && (c|0x20)-'a' >= 26 && (c-'0' > 9 || i == 0) {
			return false
		}
	}
	return s != ""
}
