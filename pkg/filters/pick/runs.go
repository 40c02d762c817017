package pick

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/runs"
)

// Runs picks whole runs. Numbers can be picked as the input goes by. The last run, the
// failed ones, and an id that an agent gives late are known only after a [Survey].
type Runs struct {
	text     string
	ranges   [][2]int
	prefixes []string
	last     bool
	failed   bool

	// found has the numbers of the runs that a survey has picked.
	found map[int]bool
}

// ParseRuns reads a list, separated by commas, of numbers (17, 3-5, 10-), "last",
// "failed" and the starts of session ids.
func ParseRuns(text string) (*Runs, error) {
	s := &Runs{text: text, found: map[int]bool{}}
	for item := range strings.SplitSeq(text, ",") {
		item = strings.TrimSpace(item)
		from, to, isRange := parseRange(item)
		switch {
		case item == "" || item[0] == '-':
			return nil, fmt.Errorf("%q is not a selection such as 17, 3-5, last, failed or a session id", text)
		case item == "last":
			s.last = true
		case item == "failed":
			s.failed = true
		case isRange && !mayBeID(item) && (from == 0 || to < from):
			return nil, fmt.Errorf("%q selects nothing: runs count up from 1", item)
		default:
			if isRange {
				s.ranges = append(s.ranges, [2]int{from, to})
			}
			if !isRange || mayBeID(item) {
				s.prefixes = append(s.prefixes, strings.ToLower(item))
			}
		}
	}
	return s, nil
}

func parseRange(item string) (from, to int, ok bool) {
	first, second, hasDash := strings.Cut(item, "-")
	from, err := strconv.Atoi(first)
	switch {
	case err != nil || len(first) > 1 && first[0] == '0':
		return 0, 0, false
	case !hasDash:
		return from, from, true
	case second == "":
		return from, math.MaxInt, !mayBeID(item)
	}
	to, err = strconv.Atoi(second)
	return from, to, err == nil
}

// mayBeID is true of a long number, as an id can start with digits only.
func mayBeID(item string) bool {
	const digits = 6
	first, _, _ := strings.Cut(item, "-")
	return len(first) >= digits
}

// String returns the selection as it was written.
func (s *Runs) String() string { return s.text }

// NeedsSurvey reports whether it can be sure of a run only once the input has ended.
func (s *Runs) NeedsSurvey() bool { return s.NeedsEnd() || len(s.prefixes) > 0 }

// NeedsEnd reports whether it can tell nothing of a run when that begins.
func (s *Runs) NeedsEnd() bool { return s.last || s.failed }

// MayBeEmpty reports whether it is no mistake if it picks nothing.
func (s *Runs) MayBeEmpty() bool { return s.failed }

// Has reports whether a run is picked.
func (s *Runs) Has(r *runs.Run) bool {
	inRange := func(span [2]int) bool { return span[0] <= r.Number && r.Number <= span[1] }
	return s.found[r.Number] || slices.ContainsFunc(s.ranges, inRange) || s.hasID(r.Session)
}

func (s *Runs) hasID(session string) bool {
	return slices.ContainsFunc(s.prefixes, func(prefix string) bool {
		return len(session) >= len(prefix) && strings.EqualFold(session[:len(prefix)], prefix)
	})
}

// A Survey settles selections, from a first reading of the input.
type Survey struct {
	Selections []*Runs
	last       int
}

// Observe takes the next update.
func (s *Survey) Observe(u *runs.Update) {
	if u.Kind == runs.Repeated {
		u = u.Inner
	}
	if u.Kind != runs.RunEnded && u.Kind != runs.TurnEnded {
		return
	}
	s.last = max(s.last, u.Run.Number)
	for _, selection := range s.Selections {
		if selection.hasID(u.Run.Session) {
			selection.found[u.Run.Number] = true
		}
	}
}

// Failed notes that a run has failed.
func (s *Survey) Failed(run int) {
	for _, selection := range s.Selections {
		if selection.failed {
			selection.found[run] = true
		}
	}
}

// Finish is called when the updates have ended.
func (s *Survey) Finish() {
	for _, selection := range s.Selections {
		if selection.last {
			selection.found[s.last] = true
		}
	}
}
