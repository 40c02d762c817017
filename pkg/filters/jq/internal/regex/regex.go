// Package regex runs the regular expressions of jq, which are Oniguruma's, on regexp2.
package regex

import (
	"fmt"
	"strings"
	"time"

	"github.com/dlclark/regexp2/v2"
)

const (
	// A search that backtracks without end is given up after patience, and as long
	// again for each bytesPerPatience of its text. It gets two tries, as the time
	// also runs out if the process is suspended.
	patience         = time.Second / 2
	tries            = 2
	bytesPerPatience = 32 << 10
	// maxBacktracking is in words, and lets a group repeat some million times.
	maxBacktracking = 1 << 25
)

const errBacktracking = failure("retry-limit-in-match over")

// A Pattern is a compiled expression with its flags, for use on one goroutine.
type Pattern struct {
	// Names has the name of each group from the first on, or an empty string.
	Names []string

	compiled          *regexp2.Regexp
	global, skipEmpty bool
	hasKeep           bool

	runes  []rune
	starts []int // of the runes, unless all are one byte long
}

// Compile compiles an expression. Its errors are worded for a jq filter.
func Compile(source, flags string) (*Pattern, error) {
	p, options := new(Pattern), regexp2.None
	for _, flag := range flags {
		switch flag {
		case 'g':
			p.global = true
		case 'n':
			p.skipEmpty = true
		case 'i':
			options |= regexp2.IgnoreCase
		case 'm', 'p':
			options |= regexp2.Singleline
		case 'x':
			options |= regexp2.IgnorePatternWhitespace
		case 's': // Anchors are for the whole string anyway.
		case 'l':
			return nil, failure("the flag l, for the longest match, is not supported")
		default:
			return nil, fmt.Errorf("%s is not a valid modifier string", flags)
		}
	}
	t, err := translate(source, strings.Contains(flags, "x"))
	if err != nil {
		return nil, err
	}
	p.Names, p.hasKeep = t.names, t.hasKeep
	p.compiled, err = regexp2.Compile(string(t.out), options, regexp2.OptionMaxBacktrackingStackSize(maxBacktracking))
	if err != nil {
		return nil, reworded(err)
	}
	return p, nil
}

// reworded puts a mistake that regexp2 has found in jq's words, where they are known.
func reworded(err error) failure {
	reason, _, _ := strings.Cut(strings.TrimPrefix(err.Error(), "error parsing regexp: "), " in `")
	switch {
	case strings.HasSuffix(reason, "range in reverse order"):
		return "empty range in char class"
	case strings.HasPrefix(reason, "reference to undefined group number"):
		return "invalid backref number/name"
	}
	return failure(reason)
}

// A failure is a mistake in an expression.
type failure string

func (f failure) Error() string { return "Regex failure: " + string(f) }

// A Span is a stretch of a text.
type Span struct {
	// Start and End count bytes.
	Start, End int
	// Offset and Length count characters. Offset is -1 for a group that took no part.
	Offset, Length int
}

// A Match is a stretch that the expression matches, with those of its groups.
type Match struct {
	Span
	Groups []Span
}

// Test reports whether there is a match.
func (p *Pattern) Test(text string) (bool, error) {
	if p.skipEmpty {
		matches, err := p.Find(text)
		return len(matches) > 0, err
	}
	var found bool
	err := p.patiently(text, func() (err error) {
		found, err = p.compiled.MatchString(text)
		return err
	})
	return found, err
}

func (p *Pattern) patiently(text string, search func() error) error {
	p.compiled.MatchTimeout = patience * time.Duration(1+len(text)/bytesPerPatience)
	for range tries {
		if search() == nil {
			return nil
		}
	}
	return errBacktracking
}

// Find returns the first match, or all of them if the flags say so.
func (p *Pattern) Find(text string) (matches []Match, err error) {
	p.decode(text)
	add := func(view regexp2.MatchView) bool {
		m := p.match(view)
		if m.Length == 0 && p.skipEmpty {
			return true
		}
		if matches == nil && p.global {
			matches = make([]Match, 0, 4)
		}
		matches = append(matches, m)
		return p.global
	}
	err = p.patiently(text, func() error {
		matches = nil
		return p.compiled.FindRunesMatches(p.runes, 0, add)
	})
	const largestKept = 1 << 18
	if cap(p.runes) > largestKept {
		p.runes, p.starts = nil, nil
	}
	return matches, err
}

func (p *Pattern) decode(text string) {
	runes, starts := p.runes[:0], p.starts[:0]
	for _, r := range text {
		runes = append(runes, r)
	}
	if len(runes) < len(text) {
		for start := range text {
			starts = append(starts, start)
		}
		starts = append(starts, len(text))
	}
	p.runes, p.starts = runes, starts
}

func (p *Pattern) match(view regexp2.MatchView) Match {
	offset, length, _ := view.GroupRange(0)
	if p.hasKeep {
		if kept, _, ok := view.GroupRange(keepGroup); ok && kept <= offset+length {
			offset, length = kept, offset+length-kept
		}
	}
	m := Match{Span: p.span(offset, length), Groups: make([]Span, len(p.Names))}
	for i := range m.Groups {
		m.Groups[i] = Span{Offset: -1}
		if offset, length, ok := view.GroupRange(i + 1); ok {
			m.Groups[i] = p.span(offset, length)
		}
	}
	return m
}

func (p *Pattern) span(offset, length int) Span {
	if len(p.starts) == 0 {
		return Span{offset, offset + length, offset, length}
	}
	return Span{p.starts[offset], p.starts[offset+length], offset, length}
}
