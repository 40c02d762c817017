package safe

import (
	"cmp"
	"slices"
	"strings"
)

// masked stands in for a secret.
const masked = "[masked]"

// minSecret keeps a short value, which would match all over, from being one.
const minSecret = 6

// A Masker hides tokens of well-known shapes, values given to secret-looking
// names, and the values of such names in the environment. A nil one hides nothing.
type Masker struct {
	values []string
	// starts has a bit for the first two bytes of each shape.
	starts [1 << 16 / 64]uint64
}

// NewMasker returns a masker that knows the secrets in environ, which is as
// from [os.Environ].
func NewMasker(environ []string) *Masker {
	m := new(Masker)
	for _, entry := range environ {
		if name, value, _ := strings.Cut(entry, "="); isSecretName(name, true) {
			// By line, as text is shown a line at a time.
			for line := range strings.Lines(Clean(value)) {
				if line = strings.TrimSpace(line); len(line) >= minSecret {
					m.values = append(m.values, line)
				}
			}
		}
	}
	for _, s := range shapes {
		m.markStart(s.lead[0], s.lead[1])
	}
	for second := range 256 {
		m.markStart('=', byte(second))
	}
	return m
}

func (m *Masker) markStart(first, second byte) {
	pair := uint(first)<<8 | uint(second)
	m.starts[pair/64] |= 1 << (pair % 64)
}

// Mask returns text without its secrets.
func (m *Masker) Mask(text string) string {
	secrets, _ := m.find(text)
	return without(text, 0, len(text), secrets)
}

// A span is where a secret lies in a text.
type span struct{ from, to int }

// without returns text[from:to] with the secrets masked.
func without(text string, from, to int, secrets []span) string {
	var out []byte
	for _, s := range secrets {
		if s.to <= from || s.from >= to {
			continue
		}
		if s.from >= from || out == nil {
			out = append(append(out, text[from:max(s.from, from)]...), masked...)
		}
		from = s.to
	}
	if out == nil {
		return text[from:to]
	}
	return string(append(out, text[min(from, to):to]...))
}

// find returns the secrets in order. From undecided on, more text could still
// make the end of this one a secret, or a longer one.
func (m *Masker) find(text string) (secrets []span, undecided int) {
	undecided = len(text)
	if m == nil {
		return nil, undecided
	}
	for i := 0; i+1 < len(text); i++ {
		if pair := uint(text[i])<<8 | uint(text[i+1]); m.starts[pair/64]&(1<<(pair%64)) == 0 {
			continue
		}
		c := candidateAt(text, i)
		if c.open {
			undecided = min(undecided, c.body)
		}
		if c.isSecret {
			secrets = append(secrets, c.span)
		}
		if c.isSecret || c.open {
			i = max(i, c.to-1)
		}
	}
	for _, value := range m.values {
		for from := 0; ; {
			at := strings.Index(text[from:], value)
			if at < 0 {
				break
			}
			secrets = append(secrets, span{from + at, from + at + len(value)})
			from += at + len(value)
		}
	}
	slices.SortFunc(secrets, func(a, b span) int { return cmp.Compare(a.from, b.from) })
	return secrets, undecided
}

// settled is find for a line that is not whole yet: it returns how much of it
// can be shown, whatever follows.
func (m *Masker) settled(line string) (secrets []span, length int) {
	secrets, length = m.find(line)
	if m == nil {
		return nil, length
	}
	for _, value := range m.values {
		for from := max(len(line)-len(value)+1, 0); from < length; from++ {
			if line[from] == value[0] && strings.HasPrefix(value, line[from:]) {
				length = from
			}
		}
	}
	for _, s := range slices.Backward(secrets) {
		if s.from < length && length < s.to {
			length = s.from
		}
	}
	return secrets, length
}
