// Package stats adds up runs, as a whole or in groups.
package stats

import (
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// Options are the settings of [Stats]. The zero value adds up everything.
type Options struct {
	// By splits the totals into a group for each combination of these.
	By []Key
	// Since and Until, unless zero, keep what happened from the one and before the other.
	Since, Until time.Time
}

// Stats adds up runs. Tokens and cost count at the time they were spent; the
// other figures of a run count whole, on the first of its days that is kept.
type Stats struct {
	options Options
	by      keySet
	all     tally
	groups  map[groupKey]*group
	// parts holds the spending of open runs, by day and model.
	parts map[*runs.Run][]part
	// owed holds, by session, the figures that make the totals exact again once a later run reports the usage.
	owed    map[string]runs.Figures
	undated int
	// incomplete is true if some of the input was not read or not understood.
	incomplete bool
}

type part struct {
	day   date
	spend events.Spend
}

// New returns empty totals.
func New(options Options) *Stats {
	return &Stats{
		options: options,
		by:      newKeySet(options.By),
		groups:  map[groupKey]*group{},
		parts:   map[*runs.Run][]part{},
		owed:    map[string]runs.Figures{},
	}
}

// By returns the keys that the totals are split by.
func (s *Stats) By() []Key { return s.options.By }

// Want implements [runs.Observer].
func (s *Stats) Want() events.Want { return 0 }

// Observe implements [runs.Observer].
func (s *Stats) Observe(u *runs.Update) {
	if u.Kind == runs.Repeated && (u.Inner.Kind == runs.Spent || u.Inner.Kind == runs.RunEnded) {
		u = u.Inner
	}
	switch u.Kind {
	case runs.Observed:
		s.incomplete = s.incomplete || isUnread(u)
	case runs.Spent:
		if s.keeps(u.Time) {
			s.addPart(u.Run, u.Time, u.Spend)
		}
	case runs.CallEnded, runs.CallDenied:
		if s.by.tool && s.keeps(u.Call.Started) {
			s.countCall(u)
		}
	case runs.TurnEnded:
		if s.by.tool && !u.Run.ShowsSteps() && s.keeps(u.Time) {
			s.countReportedCalls(u)
		}
	case runs.RunEnded:
		s.addRun(u.Run, s.parts[u.Run])
		delete(s.parts, u.Run)
	}
}

// isUnread reports whether an event stands for input that may have told of usage.
func isUnread(u *runs.Update) bool {
	switch e := u.Event; e.Kind {
	case events.Damage:
		return true
	case events.Noise:
		return e.Fault.Foreign != nil
	case events.ProcessEnd:
		// One that could not resume its session has spent nothing.
		return u.Run == nil && !e.Process.Resumes && len(e.Exit.Failures) > 0
	case events.SourceEnd:
		return e.Dialect == nil && e.Process == nil || e.Fault != nil
	default:
		return false
	}
}

// MarkIncomplete notes that the input was not read to its end, so that no total is exact.
func (s *Stats) MarkIncomplete() { s.incomplete = true }

func (s *Stats) keeps(t time.Time) bool {
	since, until := s.options.Since, s.options.Until
	if since.IsZero() && until.IsZero() {
		return true
	}
	return !t.IsZero() && !t.Before(since) && (until.IsZero() || t.Before(until))
}

func (s *Stats) addPart(r *runs.Run, at time.Time, spend events.Spend) {
	var day date
	if s.by.day {
		day = dateOf(at)
	}
	parts := s.parts[r]
	for i := range slices.Backward(parts) {
		if p := &parts[i]; p.day == day && p.spend.Model == spend.Model {
			p.spend = p.spend.Plus(spend)
			return
		}
	}
	s.parts[r] = append(parts, part{day, spend})
}

func (s *Stats) addRun(r *runs.Run, parts []part) {
	if len(parts) == 0 && !s.keeps(r.Started) {
		if r.Started.IsZero() {
			s.undated++
		}
		return
	}
	s.all.figures = s.all.figures.Plus(r.Figures)
	s.settleOwed(r)
	for _, p := range parts {
		s.all.spends.Add(p.spend)
	}
	if len(s.options.By) == 0 || s.by.tool {
		return
	}
	home := s.groupOf(r, homeOf(r, parts), "")
	home.figures = home.figures.Plus(r.Figures)
	present := map[*group]bool{home: true}
	for _, p := range parts {
		g := s.groupOf(r, p, "")
		if !present[g] {
			present[g] = true
			g.figures = g.figures.Plus(r.Figures.Presence())
		}
		g.spends.Add(p.spend)
	}
}

// homeOf returns the day and model under which the figures count that cannot be split.
func homeOf(r *runs.Run, parts []part) part {
	if len(parts) == 0 {
		return part{dateOf(r.Started), events.Spend{Model: r.Model}}
	}
	for _, p := range parts {
		if p.day == parts[0].day && p.spend.Model == r.Model {
			return p
		}
	}
	return parts[0]
}

// Totals returns the totals of all the runs that have ended.
func (s *Stats) Totals() Totals { return s.all.totals(s.incomplete) }

// Undated returns how many runs Since and Until left out for having no times.
func (s *Stats) Undated() int { return s.undated }

// settleOwed makes the totals exact again, once a resumed session has reported what its earlier runs did not.
func (s *Stats) settleOwed(r *runs.Run) {
	switch {
	case r.Session == "" || r.Process == nil:
	case r.Usage.Exact:
		s.all.figures = s.all.figures.Plus(s.owed[r.Session])
		delete(s.owed, r.Session)
	case r.UsageOwed:
		correction := runs.Figures{InexactTokens: -r.Figures.InexactTokens, Unpriced: -r.Figures.Unpriced}
		s.owed[r.Session] = s.owed[r.Session].Plus(correction)
	}
}
