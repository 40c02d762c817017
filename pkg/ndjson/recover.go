package ndjson

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
)

// Recovery looks at each byte a fixed number of times, whatever the damage.

const (
	causeNoise = "text that is not JSON"
	causeCut   = "the record is cut short"
)

var causeDepth = fmt.Sprintf("the record nests deeper than the limit of %d", MaxDepth)

// mayContinue reports whether a line that opens a value leaves it open in a
// way that a next line can complete.
func mayContinue(line []byte) bool {
	line = trimSpaceRight(line)
	if len(line) == 1 {
		return true
	}
	var open brackets
	if open.feed(line) || open.inString {
		return false
	}
	// A log line in brackets gives itself away in its first bytes.
	const enough = 4096
	cause, _ := diagnose(line[:min(len(line), enough)])
	return cause == causeCut
}

// badLine takes the rest of a line that does not parse, up to any whole record
// that stands behind a prefix or is glued to its end.
func (s *splitter) badLine() bool {
	line := trimSpaceRight(s.data[s.at:s.lineEnd])
	start := bytes.IndexByte(line, '"') - 1
	if start > 0 && line[start] == '{' && s.array == outsideArray && !expectsElement(line[:start]) &&
		s.index.load(line[start:], nil) >= 0 {
		return s.bad(start, &Fault{Cause: "text in front of a record"})
	}
	if !looksLikeRecord(line) && s.array == outsideArray {
		return s.bad(len(line), &Fault{Cause: causeNoise})
	}
	fault := &Fault{Damaged: true}
	glued := s.gluedRecords(line)
	fault.Cause, _ = diagnose(line[:glued])
	if glued < len(line) {
		if whole, _ := diagnose(line); whole == causeCut || s.array == outsideArray && endsInKey(line[:glued]) {
			fault.Cause, fault.Tail, glued = whole, line[glued:], len(line)
		}
	}
	return s.bad(glued, fault)
}

// badLines takes a value of several lines that does not parse, up to the next
// line that can start one of the same rank. Its inner values are no records.
func (s *splitter) badLines(text []byte) bool {
	second := min(s.lineEnd+1-s.at, len(text))
	if skipSpace(text, second) == len(text) || startsRecord(text[second:]) && Parse(text[second:endOfLine(text, second)]).Exists() {
		return s.badLine()
	}
	cause, offset := diagnose(trimSpaceRight(text))
	end := max(second, bytes.LastIndexByte(text[:offset], '\n')+1)
	if cause == causeCut {
		end = len(text)
	}
	for end < len(text) {
		line := text[end:endOfLine(text, end)]
		if indent := skipSpace(line, 0); indent < len(line) && indent <= s.indent && isOpener(line[indent]) {
			break
		}
		end = min(end+len(line)+1, len(text))
	}
	if cause != causeCut {
		cause += fmt.Sprintf(" on line %d", s.line+bytes.Count(text[:offset], newline))
	}
	text = trimSpaceRight(text[:end])
	s.bad(len(text), &Fault{Damaged: bytes.IndexByte(text, '"') >= 0, Cause: cause})
	s.line += bytes.Count(text, newline)
	return true
}

// bad takes n bytes as a fault, and leaves an open array ready to go on.
func (s *splitter) bad(n int, fault *Fault) bool {
	if s.array != outsideArray {
		s.array, s.arrayLine = afterElement, 0
		if s.data[s.at+n-1] == ',' {
			s.array = beforeElement
		}
	}
	s.take(s.at+n, fault)
	return true
}

// looksLikeRecord reports whether line is the head or the tail of a record.
func looksLikeRecord(line []byte) bool {
	if line[0] == '{' {
		if i := skipSpace(line, 1); i == len(line) || line[i] == '"' {
			return true
		}
	}
	if line[0] == '[' {
		if cause, _ := diagnose(line); cause == causeCut || cause == causeDepth {
			return true
		}
	}
	if i := bytes.Index(line, []byte(`{"`)); i >= 0 {
		if cause, _ := diagnose(line[i:]); cause == causeCut {
			return true
		}
	}
	return line[len(line)-1] == '}' && bytes.Contains(line, []byte(`":`))
}

// expectsElement reports whether prefix is the inside of an array, not a log's.
func expectsElement(prefix []byte) bool {
	prefix = trimSpaceRight(prefix)
	return len(prefix) > 0 && (prefix[len(prefix)-1] == ',' || prefix[len(prefix)-1] == '[')
}

func endsInKey(text []byte) bool {
	return bytes.HasSuffix(trimSpaceRight(text), []byte(`":`))
}

// gluedRecords returns where the whole objects that end line begin, or
// len(line). It goes backwards, since a cut leaves the quotes before it unpaired.
func (s *splitter) gluedRecords(line []byte) int {
	first, rest := len(line), line
	separator := []byte("]")
	for {
		if s.array != outsideArray {
			rest, separator = trimSpaceRight(bytes.TrimSuffix(rest, separator)), []byte(",")
		}
		start := matchingBrace(rest)
		if start <= 0 || !startsRecord(rest[start:]) || s.index.load(rest[start:], nil) != len(rest)-start {
			return first
		}
		first, rest = start, trimSpaceRight(rest[:start])
	}
}

// matchingBrace returns the position of the brace that text's last byte closes, or -1.
func matchingBrace(text []byte) int {
	if !bytes.HasSuffix(text, []byte("}")) {
		return -1
	}
	depth, inString := 0, false
	for i, c := range slices.Backward(text) {
		switch {
		case c == '"':
			backslashes := i - len(bytes.TrimRight(text[:i], `\`))
			inString = inString != (backslashes%2 == 0)
		case inString:
		case c == '}':
			depth++
		case c == '{':
			if depth--; depth == 0 {
				return i
			}
		}
	}
	return -1
}

// diagnose says why text does not start with a whole value, and where that
// shows. sonic is quick to say no, but encoding/json has the better reasons.
func diagnose(text []byte) (cause string, offset int) {
	var (
		value  json.RawMessage
		syntax *json.SyntaxError
		open   brackets
	)
	err := json.NewDecoder(bytes.NewReader(text)).Decode(&value)
	offset = len(value)
	switch {
	case errors.As(err, &syntax):
		cause, offset = syntax.Error(), max(int(syntax.Offset)-1, 0)
	case errors.Is(err, io.ErrUnexpectedEOF):
		cause, offset = causeCut, len(text)
	default:
		cause = "the start of the record is missing"
	}
	if open.feed(text[:offset]); open.deepest >= MaxDepth {
		cause = causeDepth
	}
	return cause, offset
}
