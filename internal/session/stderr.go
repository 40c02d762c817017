package session

import (
	"bufio"
	"errors"
	"io"
	"strings"
	"sync/atomic"

	"github.com/streamq/streamq/pkg/render/safe"
)

// A stderrView can show the agent's stderr among its own lines.
type stderrView interface {
	ShowStderr(line string) (shown bool)
}

// A relay passes an agent's stderr on, made safe.
type relay struct {
	out     io.Writer
	view    stderrView // nil unless it can show the lines
	secrets safe.Stream
	// prompted is true if the start of the line in hand has been shown.
	prompted bool
}

// relayStderr passes stderr on a line at a time. On a terminal and until isHeard,
// it also shows a line that is left open, as that may be a wrapper's prompt.
func (s *session) relayStderr(stderr io.Reader, isHeard *atomic.Bool) {
	onTerminal := s.errStyle.Width > 0
	r := relay{out: s.defused(s.errSink, s.Stderr, false), secrets: safe.Stream{Masker: s.errStyle.Masker}}
	if view, ok := s.view.(stderrView); ok && onTerminal {
		r.view = view
	}
	lines := bufio.NewReaderSize(stderr, outputBuffer)
	for skipping := false; ; {
		if _, err := lines.Peek(1); err != nil {
			return
		}
		buffered, _ := lines.Peek(lines.Buffered())
		if onTerminal && !isHeard.Load() && !skipping && looksLikePrompt(string(buffered)) {
			r.showPrompt(string(buffered))
			_, _ = lines.Discard(len(buffered)) // It is in the buffer.
			continue
		}
		piece, err := lines.ReadSlice('\n')
		line := strings.TrimRight(string(piece), "\r\n")
		// A line too long to hold is dropped from there on, since half a secret could not be masked.
		isTooLong := errors.Is(err, bufio.ErrBufferFull)
		if isTooLong {
			line = line[:strings.LastIndexByte(line, ' ')+1] + "…"
		}
		if !skipping {
			r.showLine(line)
		}
		skipping = isTooLong
	}
}

// looksLikePrompt is true of an open line that cannot end in the middle of a secret.
func looksLikePrompt(text string) bool {
	return !strings.Contains(text, "\n") && strings.ContainsAny(text[len(text)-1:], " ?:>])")
}

func (r *relay) showPrompt(text string) {
	r.prompted = true
	_, _ = io.WriteString(r.out, r.secrets.Next(safe.Clean(text))+r.secrets.EndLine())
}

func (r *relay) showLine(line string) {
	line = r.secrets.Next(safe.Clean(line)) + r.secrets.EndLine()
	if r.prompted || r.view == nil || !r.view.ShowStderr(line) {
		_, _ = io.WriteString(r.out, line+"\n")
	}
	r.prompted = false
}
