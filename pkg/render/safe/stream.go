package safe

import (
	"bytes"
	"strings"
)

// A Stream masks clean text that comes a piece at a time. It holds back the end
// of a line for as long as more text could turn that into a secret.
type Stream struct {
	Masker *Masker

	line  []byte // the unfinished line
	shown int    // how much of it has been returned
	inKey bool   // between the first and the last line of a private key
}

// Add appends a piece, which has no newline, to the unfinished line.
func (s *Stream) Add(piece string) { s.line = append(s.line, piece...) }

// IsBlank reports whether the unfinished line has only white space.
func (s *Stream) IsBlank() bool { return len(bytes.TrimSpace(s.line)) == 0 }

// Ready returns what can be shown of the unfinished line and has not been yet.
func (s *Stream) Ready() string {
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
	line := string(s.line)
	secrets, end := s.Masker.settled(line)
	if s.inKey || end <= s.shown || s.IsBlank() {
		return "", s.shown
	}
	return without(line, s.shown, end, secrets), end
}

// EndLine returns the rest of the line, and starts the next.
func (s *Stream) EndLine() string {
	line := string(s.line)
	secrets, _ := s.Masker.find(line)
	if s.inKey {
		secrets = []span{{0, len(line)}}
		s.inKey = !strings.Contains(line, keyEnds)
	} else if s.Masker != nil && opensKey(line) {
		s.inKey = strings.Count(line, keyEnds) == 1
	}
	rest := without(line, s.shown, len(line), secrets)
	s.line = s.line[:0]
	s.shown = 0
	return rest
}
