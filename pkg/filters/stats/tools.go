package stats

import (
	"maps"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// ToolTotals add up the calls of one tool. The times are nil if no call had one.
type ToolTotals struct {
	Tool     string `json:"tool"`
	Calls    int    `json:"calls"`
	Failures int    `json:"failures"`
	Denials  int    `json:"denials"`
	Skipped  int    `json:"skipped"`
	MedianMS *int64 `json:"median_ms"`
	P95MS    *int64 `json:"p95_ms"`
}

type toolTally struct {
	ToolTotals
	// times counts the calls by their milliseconds, so it grows far slower than they do.
	times map[int64]int
	timed int
}

func (s *Stats) callsOf(r *runs.Run, tool string, at time.Time) *toolTally {
	p := part{spend: events.Spend{Model: r.Model}}
	if s.by.day {
		p.day = dateOf(at)
	}
	return &s.groupOf(r, p, tool).calls
}

func (s *Stats) countCall(u *runs.Update) {
	c := u.Call
	t := s.callsOf(u.Run, c.Tool, c.Started)
	if u.Kind == runs.CallDenied {
		t.Denials++
		if c.WasError {
			t.Failures--
		}
		if c.Hidden {
			t.Calls++
		}
		return
	}
	t.Calls++
	switch c.Outcome.Status {
	case events.CallError:
		t.Failures++
	case events.CallSkipped:
		t.Skipped++
	}
	if c.Timed {
		if t.times == nil {
			t.times = map[int64]int{}
		}
		t.times[c.Duration.Milliseconds()]++
		t.timed++
	}
}

// countReportedCalls is for an input that shows no calls, but counts them by tool.
func (s *Stats) countReportedCalls(u *runs.Update) {
	for _, count := range u.Event.Report.Tools {
		t := s.callsOf(u.Run, count.Tool, u.Time)
		t.Calls += count.Calls
		t.Failures += count.Failures
	}
}

func (t *toolTally) totals(tool string) *ToolTotals {
	totals := t.ToolTotals
	totals.Tool = tool
	totals.MedianMS = t.percentile(50)
	totals.P95MS = t.percentile(95)
	return &totals
}

// percentile uses the nearest rank.
func (t *toolTally) percentile(percent int) *int64 {
	rank := (t.timed*percent + 99) / 100
	for _, ms := range slices.Sorted(maps.Keys(t.times)) {
		rank -= t.times[ms]
		if rank <= 0 {
			return &ms
		}
	}
	return nil
}
