package events

import "unicode/utf16"

// A sequence mends decoded events in order, with what only earlier records can
// tell, and hands them on.
type sequence struct {
	yield   func(*Event, error) bool
	want    Want
	stopped bool

	dialect *Dialect
	// half is the first half of a surrogate pair that ended the last delta.
	half rune
	// seen holds the identities of the events of saved sessions.
	seen map[uint64]struct{}

	claude claudeState
	saved  savedState
	qwen   qwenState
	gemini geminiState
	codex  codexState
}

func (s *sequence) mend(e *Event) {
	switch {
	case e.Dialect == nil || s.dialect == qwenDual && e.Dialect == qwenStream && e.Kind != Init:
	case e.Dialect != eitherStream:
		s.dialect = e.Dialect
	case s.dialect != qwenStream && s.dialect != qwenDual:
		s.dialect = claudeStream
	}
	e.Dialect = s.dialect
	if e.Kind == TextDelta || e.Kind == ThinkingDelta {
		s.joinHalves(e)
	}
	keep := true
	switch e.Dialect {
	case claudeStream:
		s.claude.mend(e)
	case qwenStream, qwenDual:
		keep = s.qwen.mend(s, e)
	case claudeSaved, qwenSaved:
		keep = s.saved.mend(s, e) && !s.isRepeat(e)
	case geminiStream:
		keep = s.gemini.mend(s, e)
	case codexStream:
		keep = s.codex.mend(e)
	}
	if keep {
		s.emit(e)
	}
}

func (s *sequence) emit(e *Event) {
	s.stopped = s.stopped || !s.yield(e, nil)
}

func (s *sequence) endSource(source string, err error) {
	s.gemini.endReply(s)
	dialect := s.dialect
	s.dialect, s.half, s.saved.sidechains.line = nil, 0, 0
	if err == nil {
		s.emit(&Event{Kind: End, Source: source, Dialect: dialect})
	} else if !s.stopped {
		s.stopped = !s.yield(nil, &SourceError{source, err})
	}
}

// joinHalves restores a character that the API split between two deltas.
func (s *sequence) joinHalves(e *Event) {
	if s.half != 0 || e.hint.first != 0 {
		e.Text = string(utf16.DecodeRune(s.half, e.hint.first)) + e.Text
	}
	s.half = e.hint.last
}

func (s *sequence) isRepeat(e *Event) bool {
	if e.hint.identity == 0 {
		return false
	}
	if s.seen == nil {
		s.seen = map[uint64]struct{}{}
	}
	before := len(s.seen)
	s.seen[e.hint.identity] = struct{}{}
	return len(s.seen) == before
}

// sibling returns an event of another kind from the same record as e.
func (e *Event) sibling(kind Kind) *Event {
	return &Event{
		Kind: kind, Dialect: e.Dialect, Source: e.Source, Line: e.Line, Raw: e.Raw, Time: e.Time,
		Session: e.Session, ParentCall: e.ParentCall, TaskID: e.TaskID, Reply: e.Reply,
	}
}
