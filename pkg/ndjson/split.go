package ndjson

// position is all that splitting remembers between two records, which lets a
// worker take over at the start of any batch.
type position struct {
	line      int
	indent    int // white space since the line's start or the last token
	array     arrayState
	arrayLine int // where the open array began; 0 once its damage is reported
	// Up to this line, no record goes on past the end of its own line.
	lastSingleLine int
}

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
	record  Record // the latest
	// parser holds the latest record, and probe tries out parts of bad input.
	parser, probe *parser

	data  []byte
	final bool // no record goes on past the end of data
	at    int
	// knownLineEnd is kept while it lies ahead, so that no byte is searched twice.
	knownLineEnd int
}

func (s *splitter) reset(data []byte, at int, from position, final bool) {
	s.position, s.data, s.final = from, data, final
	s.at, s.knownLineEnd = at, -1
	if s.parser == nil {
		s.parser = new(parser)
	}
	s.parser.scanner.reset(data)
}

// next moves on to the next record. It reports false at the end of the data, or
// with s.at on a record that needs more of it.
func (s *splitter) next() bool {
	if s.options.Mode == Lines {
		return s.textLine()
	}
	for {
		s.skipSpace()
		if s.at == len(s.data) {
			return false
		}
		switch c := s.data[s.at]; {
		case s.array == outsideArray && (c != '[' || s.options.Mode != Elements):
			return s.value()
		case s.array == outsideArray:
			first := skipSpace(s.data, s.at+1)
			if first == len(s.data) && !s.final {
				return false
			}
			if byteAt(s.data, first) != '{' {
				return s.value()
			}
			s.array, s.arrayLine = beforeElement, s.line
		case c == ']':
			s.array = outsideArray
		case s.array == beforeElement:
			return s.value()
		case c == ',':
			s.array = beforeElement
		case s.arrayLine != 0:
			return s.unclosedArray()
		default:
			s.array = outsideArray
			continue
		}
		s.at++
		s.indent = 0
	}
}

func (s *splitter) skipSpace() {
	for ; isSpace(byteAt(s.data, s.at)); s.at++ {
		s.indent++
		if s.data[s.at] == '\n' {
			s.line++
			s.indent = 0
		}
	}
}

func (s *splitter) lineEnd() int {
	if s.knownLineEnd < s.at {
		s.knownLineEnd = endOfLine(s.data, s.at)
	}
	return s.knownLineEnd
}

func (s *splitter) lineIsWhole() bool { return s.final || s.lineEnd() < len(s.data) }

func (s *splitter) textLine() bool {
	if s.at == len(s.data) || !s.lineIsWhole() {
		return false
	}
	s.take(min(s.lineEnd()+1, len(s.data)), nil)
	s.line++
	return true
}

// value reads the value at s.at, or else the bad input there.
func (s *splitter) value() bool {
	p, text := s.parser, s.data
	if s.line <= s.lastSingleLine {
		text = text[:s.lineEnd()]
	}
	if len(p.data) != len(text) {
		p.scanner.reset(text)
	}
	end := p.parse(s.at)
	switch {
	case end >= 0 && isOpener(text[s.at]):
		return s.whole(end)
	case end >= 0:
		return s.scalar(end)
	case p.failure.at == len(s.data) && !s.final:
		return false
	case p.failure.at > s.lineEnd():
		return s.badLines(p.failure.at)
	default:
		return s.badLine()
	}
}

// scalar takes the string or word that was just parsed, if what follows allows.
func (s *splitter) scalar(end int) bool {
	isWord := s.data[s.at] != '"'
	if s.options.Mode != Elements {
		switch {
		case isWord && end == len(s.data) && !s.final:
			return false
		case isWord && isPunctuation(byteAt(s.data, end)):
			return s.badLine()
		default:
			return s.whole(end)
		}
	}
	line := s.data[:s.lineEnd()]
	after := skipSpace(line, end)
	switch c := byteAt(line, after); {
	case s.array != outsideArray && (c == ',' || c == ']'):
		return s.whole(end)
	case !s.lineIsWhole():
		return false
	case after == len(line):
		return s.whole(end)
	case s.array == outsideArray && (isOpener(c) || c == '"' || s.valueLength(line[after:]) >= 0):
		return s.whole(end)
	default:
		// A log line such as "3 files changed" is one piece of noise.
		return s.badLine()
	}
}

// isPunctuation reports whether c ends a word, yet cannot follow one outside a
// container. jq then stops before it has put the word out.
func isPunctuation(c byte) bool { return c == ',' || c == ':' || isCloser(c) }

// whole takes the value that was just parsed.
func (s *splitter) whole(end int) bool {
	if s.array != outsideArray {
		s.array = afterElement
	}
	s.take(end, nil)
	s.line += s.parser.lines
	if s.record.Fault == nil {
		s.record.Value.x = s.parser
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
	fault := &Fault{Damaged: true, Cause: "the array that starts here is never closed"}
	s.record = Record{Line: s.arrayLine, Fault: fault}
	return true
}
