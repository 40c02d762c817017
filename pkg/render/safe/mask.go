package safe

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"
)

// masked stands in for a secret.
const masked = "[masked]"

// minSecret keeps a short value, which would match all over, from being one.
const minSecret = 6

// A Masker hides tokens of well-known shapes, private keys, the secret values of
// the environment, and values that follow a secret's name. It never joins or
// splits lines. A nil one hides nothing.
type Masker struct {
	values []string
	// lastKind is the last kind of rule that is applied.
	lastKind ruleKind
	// first holds, for each hash of three bytes, a rule whose lead may start with
	// them, and next the further rules with that hash. Both count from 1.
	first [1 << hashBits]uint8
	next  [len(rules) + 1]uint8

	hasMasked atomic.Bool
}

// hashBits makes the table large enough that ordinary text seldom hits a rule,
// and small enough for the processor's nearest cache.
const hashBits = 14

// hash ignores the letter case of the three bytes in window.
func hash(window uint32) uint32 { return (window&0xffffff | 0x202020) * 0x9e3779b1 >> (32 - hashBits) }

// NewMasker returns a masker that knows the secrets in environ, which is as
// from [os.Environ].
func NewMasker(environ []string) *Masker { return newMasker(environ, ruleKinds-1) }

// NewDataMasker returns a masker for text that a program may go on to use. It
// hides only what is certainly a secret, and so leaves values after names alone.
func NewDataMasker(environ []string) *Masker { return newMasker(environ, keyEnd) }

func newMasker(environ []string, lastKind ruleKind) *Masker {
	m := &Masker{values: secretValues(environ), lastKind: lastKind}
	for i, r := range slices.Backward(rules[:]) {
		if r.kind <= lastKind {
			slot := &m.first[hash(uint32(r.lead[0])<<16|uint32(r.lead[1])<<8|uint32(r.lead[2]))]
			m.next[i+1] = *slot
			*slot = uint8(i + 1)
		}
	}
	return m
}

// secretValues returns them by line, as text is shown a line at a time.
func secretValues(environ []string) (values []string) {
	for _, entry := range environ {
		name, value, _ := strings.Cut(entry, "=")
		if !isSecretVariable(name) {
			continue
		}
		for line := range strings.Lines(Clean(value)) {
			line = strings.TrimSpace(line)
			if len(line) >= minSecret && !strings.HasPrefix(line, "-----") {
				values = append(values, line)
			}
		}
	}
	return values
}

// Mask returns text without its secrets.
func (m *Masker) Mask(text string) string {
	if m == nil || len(text) < minSecret {
		return text
	}
	s := search{text: text}
	m.find(&s)
	return m.without(text, 0, len(text), s.secrets)
}

// HasMasked reports whether any secret has been hidden so far.
func (m *Masker) HasMasked() bool { return m != nil && m.hasMasked.Load() }

// A span is where a secret lies in a text.
type span struct{ from, to int }

// without returns text[from:to] with the secrets masked.
func (m *Masker) without(text string, from, to int, secrets []span) string {
	var out strings.Builder
	for _, s := range secrets {
		if s.to <= from || s.from >= to {
			continue
		}
		// A secret that overlaps the one before shares its mask.
		if s.from >= from || out.Len() == 0 {
			out.WriteString(text[from:max(s.from, from)])
			out.WriteString(masked)
		}
		from = s.to
	}
	if out.Len() == 0 {
		return text[from:to]
	}
	m.hasMasked.Store(true)
	out.WriteString(text[min(from, to):to])
	return out.String()
}

// A search is one pass over a text.
type search struct {
	text string
	// key is the state at the start of the text, and afterwards at its end.
	key keyBlock

	secrets []span // in order, once the search is done
	// undecided is from where more text could still make the end of this one a secret.
	undecided int
	// done says how far each kind of rule has dealt with the text, which keeps the time linear.
	done [ruleKinds]int
}

func (s *search) add(kind ruleKind, from, to int) {
	s.secrets = append(s.secrets, span{from, to})
	s.done[kind] = to
}

// holdIfOpen leaves the text undecided from one place on, if a look at it got to its end.
func (s *search) holdIfOpen(from, lookedTo int) {
	if lookedTo >= len(s.text) {
		s.undecided = min(s.undecided, from)
	}
}

func (m *Masker) find(s *search) {
	text := s.text
	s.undecided = len(text)
	if s.key.isOpen() {
		s.takeKey(0)
	}
	var window uint32
	for i := range len(text) {
		window = window<<8 | uint32(text[i])
		if n := m.first[hash(window)]; n != 0 && i >= 2 {
			m.tryRules(s, n, i-2)
		}
	}
	for _, value := range m.values {
		s.takeAll(value)
	}
	if len(s.secrets) > 1 {
		slices.SortFunc(s.secrets, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	}
}

// tryRules tries rule n, and those with the same hash, at one place.
func (m *Masker) tryRules(s *search, n uint8, at int) {
	for ; n != 0; n = m.next[n] {
		r := &rules[n-1]
		end := at + len(r.lead)
		if at < s.done[r.kind] || end > len(s.text) {
			continue
		}
		if lead := s.text[at:end]; lead != r.lead && (r.kind != nameWord || !strings.EqualFold(lead, r.lead)) {
			continue
		}
		switch r.kind {
		case token, shortToken, webhook, bearer:
			s.takeToken(r, at)
		case keyBegin:
			s.beginKey(end)
		case keyEnd:
			s.takeHeadlessKey(at)
		case userInfo:
			s.takeUserInfo(end)
		case userOption, option:
			s.takeOption(r, at)
		case nameWord:
			s.takeNamedValue(at, end)
		}
	}
}

func (s *search) takeAll(value string) {
	for from := 0; ; {
		at := strings.Index(s.text[from:], value)
		if at < 0 {
			return
		}
		from += at + len(value)
		s.secrets = append(s.secrets, span{from - len(value), from})
	}
}

// settled returns how much of a searched line can be shown, whatever follows it.
func (m *Masker) settled(s *search) int {
	line := s.text
	length := s.undecided
	for _, value := range m.values {
		for from := max(len(line)-len(value)+1, 0); from < length; from++ {
			if strings.HasPrefix(value, line[from:]) {
				length = from
			}
		}
	}
	for _, secret := range slices.Backward(s.secrets) {
		if secret.from < length && length < secret.to {
			length = secret.from
		}
	}
	return length
}

// mayBeName is a quick test that spares most keys of JSON a closer look.
func (m *Masker) mayBeName(key string) bool {
	var window uint32
	for i := range len(key) {
		window = window<<8 | uint32(key[i])
		if m.first[hash(window)] != 0 {
			return true
		}
	}
	return false
}
