package filters

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// Totals add up runs. As JSON they are the object of `stats --json`; what is
// unknown is nil.
type Totals struct {
	Runs    int      `json:"runs"`
	CostUSD *float64 `json:"cost_usd"`
	// CostEstimated is true if some of the cost comes from a price table.
	CostEstimated bool `json:"cost_estimated"`
	// RunsWithoutCost are the runs that CostUSD leaves out.
	RunsWithoutCost int           `json:"runs_without_cost"`
	Tokens          events.Tokens `json:"tokens"`
	// Exact is false if the tokens or the cost are only a lower bound.
	Exact bool `json:"exact"`
	// CacheShare is the part of all input that was read from the cache.
	CacheShare *float64 `json:"cache_share"`
	DurationMS *int64   `json:"duration_ms"`
	// DurationExact and ToolCallsExact are false for a lower bound.
	DurationExact  bool `json:"duration_exact"`
	Turns          int  `json:"turns"`
	ToolCalls      int  `json:"tool_calls"`
	ToolCallsExact bool `json:"tool_calls_exact"`
	FailedCalls    int  `json:"failed_calls"`
	DeniedCalls    int  `json:"denied_calls"`
	SkippedCalls   int  `json:"skipped_calls"`
	Subagents      int  `json:"subagents"`
	Retries        int  `json:"retries"`
	SchemaRetries  int  `json:"schema_retries"`
	Compactions    int  `json:"compactions"`
	// Models is sorted by cost, then by tokens.
	Models []ModelTotals `json:"models"`

	duration    time.Duration
	tokensExact bool
}

// ModelTotals are one model's part of [Totals].
type ModelTotals struct {
	Model   string        `json:"model"`
	CostUSD *float64      `json:"cost_usd"`
	Tokens  events.Tokens `json:"tokens"`
}

// A tally is Totals in the making.
type tally struct {
	Totals
	cost                    events.Cost
	spends                  events.Spends
	inexact, untimed, timed bool
	uncounted               bool
	lastRun                 int
}

// addRun counts a run once, however many of its parts belong here.
func (t *tally) addRun(r *runs.Run, costKnown bool) {
	if t.lastRun == r.Number {
		return
	}
	t.lastRun = r.Number
	t.Runs++
	t.inexact = t.inexact || !r.Usage.Exact
	if !costKnown {
		t.RunsWithoutCost++
	}
	t.cost.Known = t.cost.Known || costKnown
}

// addWork adds what a run did, which cannot be split by model or day.
func (t *tally) addWork(r *runs.Run) {
	duration, known := r.Duration()
	t.duration += duration
	t.timed, t.untimed = t.timed || known, t.untimed || !known || r.Unclosed() || r.Clocked()
	t.uncounted = t.uncounted || !r.Counts.AllCalls
	t.Turns += r.Turns
	t.ToolCalls += r.Counts.Calls
	t.FailedCalls += r.Counts.Failed
	t.DeniedCalls += r.Counts.Denied
	t.SkippedCalls += r.Counts.Skipped
	t.Subagents += len(r.Subagents)
	t.Retries += r.Counts.Retries
	t.SchemaRetries += r.Counts.SchemaRetries
	t.Compactions += r.Counts.Compactions
}

func (t *tally) addSpend(spend events.Spend, estimated bool) {
	t.Tokens, t.cost = t.Tokens.Plus(spend.Tokens), t.cost.Plus(spend.Cost)
	t.CostEstimated = t.CostEstimated || estimated
	t.spends.Add(spend)
}

func (t *tally) totals() Totals {
	totals := t.Totals
	totals.CostUSD = dollars(t.cost)
	totals.tokensExact, totals.DurationExact, totals.ToolCallsExact = !t.inexact, t.timed && !t.untimed, !t.uncounted
	totals.Exact = !t.inexact && (!t.cost.Known || t.RunsWithoutCost == 0)
	if input := t.Tokens.Total() - t.Tokens.Output; input > 0 {
		totals.CacheShare = new(math.Round(float64(t.Tokens.CacheRead)/float64(input)*1e4) / 1e4)
	}
	if t.timed {
		totals.DurationMS = new(t.duration.Milliseconds())
	}
	slices.SortStableFunc(t.spends, func(a, b events.Spend) int {
		return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Tokens.Total(), a.Tokens.Total()))
	})
	totals.Models = []ModelTotals{}
	for _, spend := range t.spends {
		totals.Models = append(totals.Models, ModelTotals{spend.Model, dollars(spend.Cost), spend.Tokens})
	}
	return totals
}

// dollars rounds away the noise of adding floats.
func dollars(cost events.Cost) *float64 {
	if !cost.Known {
		return nil
	}
	return new(max(math.Round(cost.USD*1e9)/1e9, 0))
}
