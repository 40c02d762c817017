package runs

import (
	"hash/maphash"
	"math/bits"

	"github.com/streamq/streamq/pkg/events"
)

// An identity is a hash of what an event says, which a copy of its record
// shares even if it was indented or spelt otherwise. Zero means none.
type identity = uint64

func mix(a, b uint64) uint64 {
	high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xc2b2ae3d27d4eb4f)
	return high ^ low
}

// hashText looks at no more than is needed to tell texts apart.
func hashText(text string) uint64 {
	const enough = 256
	if text == "" {
		return 0
	}
	return maphash.String(seed, text[:min(len(text), enough)]) + uint64(len(text))
}

// identify returns the identity of a step of the conversation. It is unique if
// the step has an id that no other turn uses.
func identify(e *events.Event) (id identity, unique bool) {
	switch e.Kind {
	case events.Init:
		if e.Setup.ID == "" {
			return 0, false
		}
		id, unique = hashText(e.Setup.ID), true
	case events.ReplyStart:
		if e.Block.Reply == "" && e.Block.ID == "" {
			return 0, false
		}
		id, unique = hashText(e.Block.Reply)+hashText(e.Block.ID), true
	case events.Text:
		id, unique = mix(hashText(e.Block.Reply), hashText(e.Block.Text)), e.Block.Reply != ""
	case events.ToolCall:
		id, unique = mix(hashText(e.Call.Reply)+hashText(e.Call.ID), hashText(e.Call.Subject)), e.Call.Reply != ""
	case events.ToolResult:
		id = hashText(e.Outcome.CallID)
	case events.Retry:
		id = mix(uint64(e.Attempt.Number), uint64(e.Attempt.Delay))
	case events.Result:
		r := e.Report
		id = mix(hashText(r.Answer)+hashText(r.Error), mix(uint64(r.Duration), uint64(allTokens(r).Total())))
		id, unique = mix(id, hashText(r.ID)), r.ID != ""
	default:
		return 0, false
	}
	return mix(id, uint64(e.Kind)), unique
}

// An identitySet takes a third of the memory of a map, which matters as it holds
// something of every saved row.
type identitySet struct {
	// slots is a hash table whose length is a power of two, and where 0 is a free slot.
	slots []identity
	count int
}

func (s *identitySet) has(id identity) bool { return len(s.slots) > 0 && *s.slot(id) != 0 }

// add reports whether id is new.
func (s *identitySet) add(id identity) bool {
	if s.count >= len(s.slots)/8*7 {
		s.grow()
	}
	slot := s.slot(id)
	if *slot != 0 {
		return false
	}
	*slot = id
	s.count++
	return true
}

// slot returns the place of id, or the free one where it belongs.
func (s *identitySet) slot(id identity) *identity {
	mask := uint64(len(s.slots) - 1)
	i := id & mask
	for s.slots[i] != 0 && s.slots[i] != id {
		i = (i + 1) & mask
	}
	return &s.slots[i]
}

func (s *identitySet) grow() {
	old := s.slots
	s.slots = make([]identity, max(2*len(old), 64))
	for _, id := range old {
		if id != 0 {
			*s.slot(id) = id
		}
	}
}
