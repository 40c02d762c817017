package ndjson

import (
	"bytes"
	"strings"
)

// position is all that splitting remembers between two records, which lets a
// worker take over at the start of any batch.
type position struct {
	line      int
	indent    int // white space since the line's start or the last token
	layout    layout
	array     arrayState
	arrayLine int // where the open array began; 0 once its damage is reported
}

// layout is how the input's first record was written.
type layout uint8

const (
	undecided layout = iota
	oneLine
	indented
)

type arrayState uint8

const (
	outsideArray arrayState = iota
	beforeElement
	afterElement
)

// A splitter finds the records in a piece of input.
type splitter struct {
	position
	options *Options
	outline *Outline
	index   index
	record  Record // the latest

	data  []byte
	final bool // no record goes on past the end of data
	at    int
	// Both are kept while they lie ahead, so that no byte is searched twice.
	lineEnd, seam int
}

func (s *splitter) reset(data []byte, from position, final bool) {
	s.position, s.data, s.final = from, data, final
	s.at, s.lineEnd, s.seam, s.index.fitting = 0, -1, -1, 0
}

// next moves on to the next record. It reports false at the end of the data, or
// with s.at on a record that needs more of it.
func (s *splitter) next() bool {
	for {
		s.skipSpace()
		if s.at == len(s.data) {
			return false
		}
		if s.lineEnd < s.at {
			s.lineEnd = endOfLine(s.data, s.at)
		}
		switch c := s.data[s.at]; {
		case s.options.Mode == Lines:
			return s.textLine()
		case c == ']' && s.array != outsideArray:
			s.array = outsideArray
		case c == ',' && s.array == afterElement:
			s.array = beforeElement
		case s.array == afterElement && s.arrayLine != 0:
			return s.unclosedArray()
		case s.array == afterElement:
			s.array = outsideArray
			continue
		case c == '[' && s.array == outsideArray && s.options.Mode == Elements:
			first := skipSpace(s.data, s.at+1)
			if first == len(s.data) && !s.final {
				return false
			}
			if first == len(s.data) || s.data[first] != '{' {
				return s.value()
			}
			s.array, s.arrayLine = beforeElement, s.line
		default:
			return s.value()
		}
		s.at++
		s.indent = 0
	}
}

func (s *splitter) skipSpace() {
	for ; s.options.Mode != Lines && s.at < len(s.data) && isSpace(s.data[s.at]); s.at++ {
		s.indent++
		if s.data[s.at] == '\n' {
			s.line++
			s.indent = 0
		}
	}
}

func (s *splitter) lineIsWhole() bool { return s.final || s.lineEnd < len(s.data) }

func (s *splitter) textLine() bool {
	if !s.lineIsWhole() {
		return false
	}
	s.take(min(s.lineEnd+1, len(s.data)), nil)
	s.line++
	return true
}

// value reads the value at s.at, which nearly always ends on its line.
func (s *splitter) value() bool {
	line := s.data[s.at:s.lineEnd]
	isContainer := isOpener(line[0])
	if !isContainer && !s.lineIsWhole() {
		return false
	}
	if n := s.index.loadNext(line, s.outline); n >= 0 && (isContainer || s.endsScalar(line[n:])) {
		return s.whole(n, oneLine)
	}
	if !s.lineIsWhole() {
		return false
	}
	if isContainer && mayContinue(line) {
		return s.multiline()
	}
	return s.badLine()
}

// endsScalar reports whether rest can follow a scalar, so that a log line such
// as "3 files changed" is not read as the number 3.
func (s *splitter) endsScalar(rest []byte) bool {
	i := skipSpace(rest, 0)
	switch {
	case i == len(rest) || isOpener(rest[i]) || rest[i] == '"':
		return true
	case s.array != outsideArray:
		return rest[i] == ',' || rest[i] == ']'
	}
	return i > 0 && endOfValue(rest, i) >= 0
}

// multiline reads a value that is still open at the end of its first line.
func (s *splitter) multiline() bool {
	// Between one-line records, this is a cut one, even if the next would fit in it.
	if s.layout == oneLine && s.array == outsideArray && startsRecord(s.data[s.at:]) &&
		startsRecord(s.data[min(s.lineEnd+1, len(s.data)):]) {
		return s.badLine()
	}
	if s.seam <= s.at {
		s.seam = nextSeam(s.data, s.at)
	}
	text := s.data[s.at:s.seam]
	if n := s.index.load(text, s.outline); n >= 0 {
		s.whole(n, indented)
		s.line += bytes.Count(text[:n], newline)
		return true
	}
	if s.seam == len(s.data) && !s.final {
		return false
	}
	return s.badLines(text)
}

// whole takes the n bytes that were just loaded.
func (s *splitter) whole(n int, written layout) bool {
	if s.layout == undecided {
		s.layout = written
	}
	if s.array != outsideArray {
		s.array = afterElement
	}
	if s.take(s.at+n, nil); s.record.Fault == nil {
		s.record.Value.x = &s.index
	}
	return true
}

func (s *splitter) take(end int, fault *Fault) {
	r := &s.record
	r.Value.x, r.Text, r.Line, r.Fault = nil, s.data[s.at:end:end], s.line, fault
	if len(r.Text) > s.options.MaxRecord {
		r.Text, r.Fault = nil, tooLong(s.options.MaxRecord)
	}
	s.at, s.indent = end, 0
}

func (s *splitter) unclosedArray() bool {
	s.array = outsideArray
	s.record = Record{Line: s.arrayLine, Fault: &Fault{Damaged: true, Cause: "the array that starts here is never closed"}}
	return true
}

var newline = []byte{'\n'}

func endOfLine(data []byte, from int) int {
	if n := bytes.IndexByte(data[from:], '\n'); n >= 0 {
		return from + n
	}
	return len(data)
}

func startsRecord(text []byte) bool { return len(text) > 1 && text[0] == '{' && text[1] == '"' }

// isSeam reports whether a line starts at data[i] with a bracket that cannot
// belong to what came before. No valid JSON value spans a seam, so input can be
// cut there without being parsed.
func isSeam(data []byte, i int) bool {
	if i >= len(data) || !isOpener(data[i]) {
		return false
	}
	before := trimSpaceRight(data[:i])
	return len(before) > 0 && !expectsValue(before[len(before)-1])
}

func expectsValue(c byte) bool { return strings.IndexByte(",:[", c) >= 0 }

// nextSeam returns the first seam after from, or len(data).
func nextSeam(data []byte, from int) int {
	for {
		if from = endOfLine(data, from) + 1; from >= len(data) || isSeam(data, from) {
			return min(from, len(data))
		}
	}
}

// lastSeam returns the last seam at or after from, or 0.
func lastSeam(data []byte, from int) int {
	// Only the search forwards is vectorised, so it is made in ever earlier windows.
	const window = 2048
	for end, first := len(data), max(from-1, 0); end > first; end -= window {
		seam := 0
		for at := max(end-window, first); ; {
			if at = endOfLine(data[:end], at) + 1; at > end {
				break
			}
			if isSeam(data, at) {
				seam = at
			}
		}
		if seam > 0 {
			return seam
		}
	}
	return 0
}
