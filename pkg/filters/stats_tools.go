package filters

import (
	"cmp"
	"maps"
	"slices"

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

func (s *Stats) countCall(u *runs.Update) {
	c := u.Call
	t := s.tools[c.Tool]
	if t == nil {
		t = &toolTally{ToolTotals: ToolTotals{Tool: c.Tool}, times: map[int64]int{}}
		s.tools[c.Tool] = t
	}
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
		t.times[c.Duration.Milliseconds()]++
		t.timed++
	}
}

// Tools returns the totals of [ByTool], the most called first.
func (s *Stats) Tools() []ToolTotals {
	var tools []ToolTotals
	for _, t := range s.tools {
		t.MedianMS, t.P95MS = t.percentile(50), t.percentile(95)
		tools = append(tools, t.ToolTotals)
	}
	slices.SortFunc(tools, func(a, b ToolTotals) int { return cmp.Or(cmp.Compare(b.Calls, a.Calls), cmp.Compare(a.Tool, b.Tool)) })
	return tools
}

// percentile uses the nearest rank.
func (t *toolTally) percentile(percent int) *int64 {
	rank := (t.timed*percent + 99) / 100
	for _, ms := range slices.Sorted(maps.Keys(t.times)) {
		if rank -= t.times[ms]; rank <= 0 {
			return &ms
		}
	}
	return nil
}
