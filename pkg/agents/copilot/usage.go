package copilot

import (
	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// tokens reads counts whose input includes the cache, read or written.
func tokens(usage ndjson.Value, out *events.Sink) events.Tokens {
	return field.Counts{
		Input:      usage.Get("inputTokens"),
		CacheWrite: usage.Get("cacheWriteTokens"),
		CacheRead:  usage.Get("cacheReadTokens"),
		Output:     usage.Get("outputTokens"),
	}.Tokens(out).WithoutCached()
}

// credits reads what GitHub bills, in billionths of a credit of one cent. It is 0
// with another provider. The member "cost" counts premium requests, and is no money.
func credits(holder ndjson.Value) events.Cost {
	const perDollar, most = 1e11, 1e20
	if amount, _ := holder.Get("totalNanoAiu").Float(); amount > 0 && amount < most {
		return events.Cost{USD: amount / perDollar, Known: true}
	}
	return events.Cost{}
}

// addTotals adds the session's usage so far.
func addTotals(data ndjson.Value, out *events.Sink) {
	snapshot := field.Either(data.Get("accountingSnapshot"), data)
	report := &events.Report{Cost: credits(data)}
	for model, metrics := range snapshot.Get("modelMetrics").Members() {
		spend := events.Spend{Model: string(model), Tokens: tokens(metrics.Get("usage"), out), Cost: credits(metrics)}
		report.Totals.Add(spend)
	}
	addReport(report, markTotals, out)
}

// addReport adds a result for the session to keep.
func addReport(report *events.Report, mark uint8, out *events.Sink) {
	e := out.Add(events.Result)
	e.Report = report
	e.Mark = mark
}

// missingUsage returns an event that says that more was used than has been told.
func missingUsage(origin events.Origin) *events.Event {
	return &events.Event{Kind: events.ReplyUsage, Origin: origin, Usage: &events.Usage{Provisional: true, Side: true}}
}
