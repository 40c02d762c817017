package safe

import (
	"bytes"
	"strings"
)

// A Stream masks clean text that comes in pieces or in lines. It holds back the end
// of a line for as long as more text could turn that into a secret, and follows a
// private key from one line to the next. With a nil Masker it hides nothing.
type Stream struct {
	Masker *Masker

	line     []byte   // the unfinished line
	shown    int      // how much of it has been returned
	searched int      // its length at the last search
	key      keyBlock // as it was at the start of the line
}

// longLine is the length from which a line is no longer searched anew for every
// piece, which would take quadratic time.
const longLine = 16 << 10

// Next takes a piece of any text, and returns what can be shown now.
func (s *Stream) Next(piece string) string {
	if s.Masker == nil {
		return piece
	}
	var out strings.Builder
	for part := range strings.Lines(piece) {
		part, endsLine := strings.CutSuffix(part, "\n")
		s.Add(part)
		if endsLine {
			out.WriteString(s.EndLine() + "\n")
		}
	}
	out.WriteString(s.Ready())
	return out.String()
}

// Line masks a whole line, which has no newline.
func (s *Stream) Line(line string) string {
	s.Add(line)
	return s.EndLine()
}

// Add appends a piece, which has no newline, to the unfinished line.
func (s *Stream) Add(piece string) { s.line = append(s.line, piece...) }

// IsBlank reports whether the unfinished line has only white space.
func (s *Stream) IsBlank() bool { return len(bytes.TrimSpace(s.line)) == 0 }

// Ready returns what can be shown of the unfinished line and has not been yet.
func (s *Stream) Ready() string {
	if len(s.line) > longLine && len(s.line)-s.searched < len(s.line)/64 {
		return ""
	}
	s.searched = len(s.line)
	text, end := s.settled()
	s.shown = end
	return text
}

// Peek is [Stream.Ready], but the same text will be returned again.
func (s *Stream) Peek() string {
	text, _ := s.settled()
	return text
}

func (s *Stream) settled() (text string, end int) {
	if s.IsBlank() {
		return "", s.shown
	}
	if s.Masker == nil {
		return string(s.line[s.shown:]), len(s.line)
	}
	found := search{text: string(s.line), key: s.key}
	s.Masker.find(&found)
	end = s.Masker.settled(&found)
	if end <= s.shown {
		return "", s.shown
	}
	return s.Masker.without(found.text, s.shown, end, found.secrets), end
}

// EndLine returns the rest of the line, and starts the next.
func (s *Stream) EndLine() string {
	found := search{text: string(s.line), key: s.key}
	if s.Masker != nil {
		s.Masker.find(&found)
	}
	rest := s.Masker.without(found.text, s.shown, len(found.text), found.secrets)
	*s = Stream{Masker: s.Masker, line: s.line[:0], key: found.key}
	return rest
}

// Streams keeps a [Stream] for each speaker, as the pieces of several may come in turn.
type Streams[Speaker comparable] struct {
	masker *Masker
	open   map[Speaker]*Stream
}

// NewStreams returns streams that hide what masker does. It may be nil.
func NewStreams[Speaker comparable](masker *Masker) *Streams[Speaker] {
	return &Streams[Speaker]{masker, map[Speaker]*Stream{}}
}

// Next is [Stream.Next] for a speaker.
func (s *Streams[Speaker]) Next(speaker Speaker, piece string) string {
	if s.masker == nil {
		return piece
	}
	if s.open[speaker] == nil {
		s.open[speaker] = &Stream{Masker: s.masker}
	}
	return s.open[speaker].Next(piece)
}

// End ends a speaker's text, and returns what was held back of it.
func (s *Streams[Speaker]) End(speaker Speaker) string {
	stream := s.open[speaker]
	if stream == nil {
		return ""
	}
	delete(s.open, speaker)
	return stream.EndLine()
}
