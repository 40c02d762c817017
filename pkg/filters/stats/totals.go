package stats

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

	// Duration is DurationMS in full.
	Duration time.Duration `json:"-"`
	// TokensExact is Exact for the tokens alone.
	TokensExact bool `json:"-"`
}

// ModelTotals are one model's part of [Totals].
type ModelTotals struct {
	Model   string        `json:"model"`
	CostUSD *float64      `json:"cost_usd"`
	Tokens  events.Tokens `json:"tokens"`
	// CostEstimated is as in [Totals].
	CostEstimated bool `json:"-"`
}

// Of returns the totals of one run that has ended.
func Of(r *runs.Run) Totals {
	t := tally{figures: r.Figures}
	for _, spend := range r.Usage.Models {
		t.spends.Add(spend)
	}
	return t.totals(false)
}

// A tally is Totals in the making.
type tally struct {
	figures runs.Figures
	spends  events.Spends
}

// totals gives none as exact if the input was incomplete.
func (t *tally) totals(incomplete bool) Totals {
	f, sum := t.figures, t.spends.Sum()
	// A run can be known to have cost nothing.
	sum.Cost.Known = sum.Cost.Known || f.Priced > 0 && sum.Tokens.Total() == 0
	totals := Totals{
		Runs:            int(f.Runs),
		CostUSD:         dollars(sum.Cost),
		CostEstimated:   sum.Cost.Estimated && f.Estimated > 0,
		RunsWithoutCost: int(f.Unpriced),
		Tokens:          sum.Tokens,
		TokensExact:     f.InexactTokens == 0 && !incomplete,
		Duration:        f.Duration,
		DurationExact:   f.Timed > 0 && f.InexactTime == 0 && !incomplete,
		Turns:           int(f.Turns),
		ToolCalls:       int(f.Calls),
		ToolCallsExact:  f.InexactCalls == 0 && !incomplete,
		FailedCalls:     int(f.Failed),
		DeniedCalls:     int(f.Denied),
		SkippedCalls:    int(f.Skipped),
		Subagents:       int(f.Subagents),
		Retries:         int(f.Retries),
		SchemaRetries:   int(f.SchemaRetries),
		Compactions:     int(f.Compactions),
		Models:          t.models(),
	}
	totals.Exact = totals.TokensExact && (!sum.Cost.Known || f.Unpriced+f.PartlyPriced == 0)
	if input := sum.Tokens.Context(); input > 0 {
		totals.CacheShare = new(math.Round(float64(sum.Tokens.CacheRead)/float64(input)*1e4) / 1e4)
	}
	if f.Timed > 0 {
		totals.DurationMS = new(f.Duration.Milliseconds())
	}
	return totals
}

func (t *tally) models() []ModelTotals {
	slices.SortStableFunc(t.spends, func(a, b events.Spend) int {
		return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Tokens.Total(), a.Tokens.Total()))
	})
	models := []ModelTotals{}
	for _, spend := range t.spends {
		models = append(models, ModelTotals{spend.Model, dollars(spend.Cost), spend.Tokens, spend.Cost.Estimated})
	}
	return models
}

// dollars rounds away the noise of adding floats.
func dollars(cost events.Cost) *float64 {
	if !cost.Known {
		return nil
	}
	return new(max(math.Round(cost.USD*1e9)/1e9, 0))
}
