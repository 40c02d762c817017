package stats

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Key is something that totals can be split by.
type Key string

// The keys.
const (
	ByRun     Key = "run"
	ByModel   Key = "model"
	ByTool    Key = "tool"
	ByDay     Key = "day"
	ByProject Key = "project"
	ByCLI     Key = "cli"
)

type keySet struct{ run, model, tool, day, project, cli bool }

func newKeySet(keys []Key) keySet {
	has := func(key Key) bool { return slices.Contains(keys, key) }
	return keySet{has(ByRun), has(ByModel), has(ByTool), has(ByDay), has(ByProject), has(ByCLI)}
}

// A Group is the totals of one combination of the keys.
type Group struct {
	// Each of these is set if it is a key, and the input gives it.
	Run                      *RunInfo
	Model, Day, Project, CLI string
	// Tool is set if the tool is a key, and then stands in place of Totals.
	Tool *ToolTotals
	Totals
}

// Value returns the group's value for a key other than [ByRun].
func (g Group) Value(key Key) string {
	switch key {
	case ByModel:
		return g.Model
	case ByTool:
		return g.Tool.Tool
	case ByDay:
		return g.Day
	case ByProject:
		return g.Project
	default:
		return g.CLI
	}
}

// RunInfo says which run a group is.
type RunInfo struct {
	Number, Line                           int
	Session, Source, Agent, Model, Project string
	Status                                 events.TaskStatus
	Started                                time.Time
}

type groupKey struct {
	run                       int
	day                       date
	model, tool, project, cli string
}

type group struct {
	run *RunInfo
	tally
	calls toolTally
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

// groupOf returns the group that a part of a run, or a call in it, counts in.
func (s *Stats) groupOf(r *runs.Run, p part, tool string) *group {
	key := groupKey{tool: tool}
	if s.by.run {
		key.run = r.Number
	}
	if s.by.day {
		key.day = p.day
	}
	if s.by.model {
		key.model = p.spend.Model
	}
	if s.by.project {
		key.project = r.Dir()
	}
	if s.by.cli {
		key.cli = r.Dialect.Name
	}
	g := s.groups[key]
	if g == nil {
		g = new(group)
		s.groups[key] = g
	}
	// Of a run that is read both saved and logged, the log tells how it ended.
	if s.by.run && (g.run == nil || !r.Dialect.Attended) {
		g.run = &RunInfo{
			Number: r.Number, Line: r.Line, Session: r.Session, Source: r.Source, Agent: r.Dialect.Name,
			Model: r.Model, Project: r.Dir(), Status: r.Main.Status, Started: r.Started,
		}
	}
	return g
}

// Groups returns the groups, sorted by each key in turn: runs and days in order,
// and the values of other keys with the largest first.
func (s *Stats) Groups() []Group {
	groups := make([]Group, 0, len(s.groups))
	for key, g := range s.groups {
		next := Group{Run: g.run, Model: key.model, Day: key.day.String(), Project: key.project, CLI: key.cli}
		// A run's own totals say whether its input was whole.
		next.Totals = g.totals(s.incomplete && !s.by.run)
		if s.by.tool {
			next.Tool = g.calls.totals(key.tool)
		}
		groups = append(groups, next)
	}
	sizes := s.sizes(groups)
	slices.SortFunc(groups, func(a, b Group) int {
		for i, key := range s.options.By {
			var order int
			switch key {
			case ByRun:
				order = cmp.Compare(a.Run.Number, b.Run.Number)
			case ByDay:
				order = cmp.Compare(a.Day, b.Day)
			default:
				x, y := sizes[s.prefix(a, i)], sizes[s.prefix(b, i)]
				order = cmp.Or(cmp.Compare(y.usd, x.usd), cmp.Compare(y.count, x.count))
				order = cmp.Or(order, cmp.Compare(a.Value(key), b.Value(key)))
			}
			if order != 0 {
				return order
			}
		}
		return 0
	})
	return groups
}

// A size is the cost, and the tokens or calls, of the groups that share their first keys.
type size struct {
	usd   float64
	count int64
}

func (s *Stats) sizes(groups []Group) map[string]size {
	sizes := map[string]size{}
	for _, g := range groups {
		for i := range s.options.By {
			prefix := s.prefix(g, i)
			sum := sizes[prefix]
			sum.count += g.Tokens.Total()
			if g.CostUSD != nil {
				sum.usd += *g.CostUSD
			}
			if g.Tool != nil {
				sum.count += int64(g.Tool.Calls)
			}
			sizes[prefix] = sum
		}
	}
	return sizes
}

// prefix joins a group's values for the keys up to and including the one at last.
func (s *Stats) prefix(g Group, last int) (joined string) {
	for _, key := range s.options.By[:last+1] {
		if key == ByRun {
			joined += strconv.Itoa(g.Run.Number) + "\x00"
		} else {
			joined += g.Value(key) + "\x00"
		}
	}
	return joined
}
