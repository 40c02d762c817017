package events

import (
	"bytes"
	"encoding/binary"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Sink collects the events that a dialect decodes. It reuses its memory from
// one batch of records to the next, and so is what lends events out.
type Sink struct {
	// Origin is given to each event that is added. Decode sets Time, ParentCall
	// and TaskID, and the reader the rest.
	Origin
	Want Want

	events   []Event
	blocks   []Block
	calls    []Call
	outcomes []Outcome
	usages   []Usage
	words    [512]string
	repeated bool

	// measured holds an output that is decoded only for its size.
	measured []byte
	embedded []byte
	parser   ndjson.Parser
}

// Reset empties the sink. It is for the reader.
func (s *Sink) Reset() {
	s.events = s.events[:0]
	s.blocks = s.blocks[:0]
	s.calls = s.calls[:0]
	s.outcomes = s.outcomes[:0]
	s.usages = s.usages[:0]
}

// Switch notes that the records from here on may be of another session. It is for the reader.
func (s *Sink) Switch() { s.repeated = false }

// Events returns the events that were added since the last Reset.
func (s *Sink) Events() []Event { return s.events }

// Last returns the event that was added last, for a dialect to refine.
func (s *Sink) Last() *Event { return &s.events[len(s.events)-1] }

// Once reports whether this is its first call for a run of one session's
// records. It spares decoding what every row repeats. As it can be true several
// times in a session, the [Session] has to drop the repeats.
func (s *Sink) Once() bool {
	first := !s.repeated
	s.repeated = true
	return first
}

// Add appends an event, which is the caller's to fill in until the next one is added.
func (s *Sink) Add(kind Kind) *Event {
	s.events = append(s.events, Event{})
	e := s.Last()
	e.Kind = kind
	e.Origin = s.Origin
	return e
}

// Block adds an event of one of the kinds that have a [Block].
func (s *Sink) Block(kind Kind, block Block) *Event {
	e := s.Add(kind)
	e.Block = keep(&s.blocks, block)
	return e
}

// Say adds a whole block of Text or Thinking, unless it is blank or not wanted.
// It reports whether it did.
func (s *Sink) Say(kind Kind, reply string, id, text ndjson.Value) bool {
	if kind == Thinking && !s.Want.Has(WantThinking) || isBlank(text.Quoted()) {
		return false
	}
	s.Block(kind, Block{Reply: reply, ID: id.Text(), Text: text.Text()})
	return true
}

func isBlank(quoted []byte) bool {
	for {
		quoted = bytes.TrimLeft(quoted, " ")
		if len(quoted) < 2 || quoted[0] != '\\' || quoted[1] != 'n' && quoted[1] != 't' && quoted[1] != 'r' {
			return len(quoted) == 0
		}
		quoted = quoted[2:]
	}
}

// Prompt adds a prompt.
func (s *Sink) Prompt(id, text ndjson.Value) *Event {
	block := Block{ID: id.Text()}
	if s.Want.Has(WantPrompts) {
		block.Text = text.Text()
	}
	return s.Block(Prompt, block)
}

// Usage adds the usage of a reply.
func (s *Sink) Usage(usage Usage) *Event {
	e := s.Add(ReplyUsage)
	e.Usage = keep(&s.usages, usage)
	return e
}

// Failure adds an error that the run may yet recover from.
func (s *Sink) Failure(message string) *Event {
	e := s.Add(Failure)
	e.Fault = &Fault{Cause: message}
	return e
}

// Word is Value.Text for short strings that recur, such as the names of tools.
// It allocates each only once.
func (s *Sink) Word(v ndjson.Value) string {
	const longest = 64
	quoted := v.Quoted()
	n := len(quoted)
	if n == 0 || n > longest {
		return v.Text()
	}
	// Ids and names differ most at their ends.
	hash := uint64(quoted[0])<<8 | uint64(quoted[n-1])
	if n >= 8 {
		hash = binary.LittleEndian.Uint64(quoted[n-8:])
	}
	slot := &s.words[(hash+uint64(n)<<16)*0x9e3779b97f4a7c15>>55]
	if *slot == string(quoted) {
		return *slot
	}
	text := v.Text()
	if len(text) == n {
		*slot = text
	}
	return text
}

// Embedded returns the JSON that a string holds, which is absent if it holds none.
// It is valid until the next call.
func (s *Sink) Embedded(v ndjson.Value) ndjson.Value {
	s.embedded, _ = ndjson.Unquote(s.embedded[:0], v.Quoted())
	return s.parser.Parse(s.embedded)
}

// keep stores value in a slice that is reused, which spares an allocation for each event.
func keep[T any](store *[]T, value T) *T {
	*store = append(*store, value)
	return &(*store)[len(*store)-1]
}
