package ndjson

import (
	"bytes"
	"fmt"
	"slices"
)

// Recovery starts only where a value has failed to parse. It looks at each byte
// a fixed number of times, whatever the damage, and like [splitter.next] it
// reports false while it needs more data.

// badLine takes the rest of a line that does not parse, up to any whole record
// that stands behind a prefix or is glued to its end.
func (s *splitter) badLine() bool {
	if !s.lineIsWhole() {
		return false
	}
	line := trimSpaceRight(s.data[s.at:s.lineEnd()])
	if prefix := s.prefixLength(line); prefix > 0 {
		return s.bad(prefix, notRecord(line[:prefix], causePrefix))
	}
	glued := s.gluedRecords(line)
	if s.array == outsideArray && !s.looksLikeRecord(line[:glued]) {
		if glued < len(line) {
			return s.bad(glued, notRecord(line[:glued], causePrefix))
		}
		return s.bad(len(line), notRecord(line, causeNoise))
	}
	fault := &Fault{Damaged: true, Cause: s.diagnose(line[:glued])}
	if glued < len(line) && (s.isCut(line) || s.array == outsideArray && endsInKey(line[:glued])) {
		fault.Cause, fault.Tail, glued = s.diagnose(line), line[glued:], len(line)
	}
	return s.bad(glued, fault)
}

// prefixLength returns how much text without quotes stands in front of a whole
// record at the start of line, or 0.
func (s *splitter) prefixLength(line []byte) int {
	start := bytes.IndexByte(line, '"') - 1
	if start <= 0 || line[start] != '{' || s.array != outsideArray {
		return 0
	}
	prefix := trimSpaceRight(line[:start])
	if last := prefix[len(prefix)-1]; last == ',' || last == '[' {
		return 0 // This is the inside of an array.
	}
	if s.valueLength(line[start:]) < 0 {
		return 0
	}
	return start
}

// badLines takes a value that failed at a later line than its first, up to the
// next line that can start one of the same rank. Its inner values are no records.
func (s *splitter) badLines(failed int) bool {
	end := len(s.data)
	if failed < end {
		end = bytes.LastIndexByte(s.data[:failed], '\n') + 1
	}
	for end < len(s.data) && !s.startsPeer(end) {
		end = min(endOfLine(s.data, end)+1, len(s.data))
	}
	if end == len(s.data) && !s.final {
		return false
	}
	text := trimSpaceRight(s.data[s.at:end])
	lines := bytes.Count(text, newline)
	if lines == 0 || s.hasSwallowedRecord(text) {
		s.lastSingleLine = s.line + bytes.Count(text[:min(failed-s.at, len(text))], newline)
		return s.badLine()
	}
	cause := s.diagnose(text)
	if cause != causeCut {
		cause += fmt.Sprintf(" on line %d", s.line+bytes.Count(text[:s.probe.failure.at], newline))
	}
	s.bad(len(text), &Fault{Damaged: bytes.IndexByte(text, '"') >= 0, Cause: cause})
	s.line += lines
	return true
}

// startsPeer reports whether the line at data[i] opens a container, and is
// indented no further than the value at s.at.
func (s *splitter) startsPeer(i int) bool {
	line := s.data[i:endOfLine(s.data, i)]
	indent := skipSpace(line, 0)
	return indent <= s.indent && isOpener(byteAt(line, indent))
}

// hasSwallowedRecord reports whether the first line of text is a record that
// was cut where a value may follow, and so took the next record for that value.
func (s *splitter) hasSwallowedRecord(text []byte) bool {
	start := skipSpace(text, endOfLine(text, 0))
	second := trimSpaceRight(text[start:endOfLine(text, start)])
	if !startsRecord(second) || !s.startsPeer(s.at+bytes.LastIndexByte(text[:start], '\n')+1) {
		return false
	}
	return s.valueLength(second) == len(second) || startsRecord(text) && s.isCut(second)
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
		if start <= 0 || !startsRecord(rest[start:]) || s.valueLength(rest[start:]) != len(rest)-start {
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
		case c == '{' && depth == 1:
			return i
		case c == '{':
			depth--
		}
	}
	return -1
}

// valueLength returns the length of the value that text starts with, or -1.
func (s *splitter) valueLength(text []byte) int {
	if s.probe == nil {
		s.probe = new(parser)
	}
	s.probe.scanner.reset(text)
	return s.probe.parse(0)
}

// isCut reports whether text is the start of a value and nothing else.
func (s *splitter) isCut(text []byte) bool {
	return s.valueLength(text) < 0 && s.probe.failure.at == len(text)
}

// diagnose says why text is not a record.
func (s *splitter) diagnose(text []byte) string {
	if s.valueLength(text) >= 0 || !isOpener(text[0]) && s.array == outsideArray && !s.isCut(text) {
		return causeNoHead
	}
	return s.probe.failure.cause(text)
}
