package filters

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// Grouping is what totals are split by.
type Grouping string

// The groupings.
const (
	ByRun     Grouping = "run"
	ByModel   Grouping = "model"
	ByTool    Grouping = "tool"
	ByDay     Grouping = "day"
	ByProject Grouping = "project"
)

// StatsOptions are the settings of [Stats]. The zero value adds up everything.
type StatsOptions struct {
	By Grouping
	// Since and Until, unless zero, keep what happened from the one and before the other.
	Since, Until time.Time
	// Prices estimate the cost of runs that report none.
	Prices Prices
}

// Stats adds up runs. Tokens and cost count at the time they were spent; the
// other figures of a run count whole, on the first of its days that is kept.
type Stats struct {
	options StatsOptions
	all     tally
	groups  map[string]*group
	tools   map[string]*toolTally
	// parts holds the spending of open runs, by day and model.
	parts   map[*runs.Run][]part
	undated int
}

type part struct {
	day   date
	spend events.Spend
}

// A date is a local day, or zero if unknown.
type date struct {
	year  int
	month time.Month
	day   int
}

func dateOf(t time.Time) (d date) {
	if !t.IsZero() {
		d.year, d.month, d.day = t.Local().Date()
	}
	return d
}

func (d date) String() string {
	if d == (date{}) {
		return ""
	}
	return time.Date(d.year, d.month, d.day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// A Group is the totals of one run, model, day or project.
type Group struct {
	// Key is empty where the input does not give one.
	Key string
	// Run is set if the grouping is by run.
	Run *RunInfo
	Totals
}

// RunInfo says which run a group is.
type RunInfo struct {
	Number, Line                           int
	Session, Source, Agent, Model, Project string
	Status                                 events.TaskStatus
	Started                                time.Time
}

type group struct {
	run *RunInfo
	tally
}

// NewStats returns empty totals.
func NewStats(options StatsOptions) *Stats {
	return &Stats{options: options, groups: map[string]*group{}, tools: map[string]*toolTally{}, parts: map[*runs.Run][]part{}}
}

// Want returns the parts of events that it needs.
func (s *Stats) Want() events.Want { return events.WantUsage }

// Observe takes the next update of [runs.Follow].
func (s *Stats) Observe(u *runs.Update) {
	switch u.Kind {
	case runs.Spent:
		if s.keeps(u.Time) {
			s.addPart(u.Run, u.Time, u.Spend)
		}
	case runs.CallEnded, runs.CallDenied:
		if s.options.By == ByTool && s.keeps(u.Call.Started) {
			s.countCall(u)
		}
	case runs.RunEnded:
		s.addRun(u.Run, s.parts[u.Run])
		delete(s.parts, u.Run)
	}
}

func (s *Stats) keeps(t time.Time) bool {
	since, until := s.options.Since, s.options.Until
	return since.IsZero() && until.IsZero() || !t.IsZero() && !t.Before(since) && (until.IsZero() || t.Before(until))
}

func (s *Stats) addPart(r *runs.Run, at time.Time, spend events.Spend) {
	var day date
	if s.options.By == ByDay {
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
	estimated := !r.Usage.Cost.Known && s.options.Prices.estimate(parts)
	costKnown := r.Usage.Cost.Known || estimated
	home := part{day: dateOf(r.Started), spend: events.Spend{Model: r.Model}}
	if len(parts) > 0 {
		home.day = parts[0].day
		if !slices.ContainsFunc(parts, func(p part) bool { return p.spend.Model == r.Model }) {
			home.spend.Model = parts[0].spend.Model
		}
	}
	for _, t := range s.talliesOf(r, home) {
		t.addRun(r, costKnown)
		t.addWork(r)
	}
	for _, p := range parts {
		for _, t := range s.talliesOf(r, p) {
			t.addRun(r, costKnown)
			t.addSpend(p.spend, estimated)
		}
	}
}

// talliesOf returns the tallies that a part of a run counts in.
func (s *Stats) talliesOf(r *runs.Run, p part) []*tally {
	var key string
	switch s.options.By {
	case ByRun:
		key = strconv.Itoa(r.Number)
	case ByModel:
		key = p.spend.Model
	case ByDay:
		key = p.day.String()
	case ByProject:
		key = r.Dir()
	default:
		return []*tally{&s.all}
	}
	g := s.groups[key]
	if g == nil {
		g = new(group)
		s.groups[key] = g
		if s.options.By == ByRun {
			g.run = &RunInfo{r.Number, r.Line, r.Session, r.Source, r.Dialect.Agent, r.Model, r.Dir(), r.Main.Status, r.Started}
		}
	}
	return []*tally{&s.all, &g.tally}
}

// Totals returns the totals of all the runs that have ended.
func (s *Stats) Totals() Totals { return s.all.totals() }

// Undated returns how many runs Since and Until left out for having no times.
func (s *Stats) Undated() int { return s.undated }

// Groups returns runs and days in order, and models and projects largest first.
func (s *Stats) Groups() []Group {
	groups := make([]Group, 0, len(s.groups))
	for _, key := range slices.Sorted(maps.Keys(s.groups)) {
		groups = append(groups, Group{key, s.groups[key].run, s.groups[key].totals()})
	}
	slices.SortStableFunc(groups, func(a, b Group) int {
		switch s.options.By {
		case ByRun:
			return cmp.Compare(a.Run.Number, b.Run.Number)
		case ByDay:
			return 0
		default:
			return cmp.Or(cmp.Compare(s.groups[b.Key].cost.USD, s.groups[a.Key].cost.USD), cmp.Compare(b.Tokens.Total(), a.Tokens.Total()))
		}
	})
	return groups
}
