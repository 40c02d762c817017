package runs

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// runningTotal is what a session's latest report said.
type runningTotal struct {
	models events.Spends
	usd    float64
	// inherited is how many of the tokens in the first report that was read were not its turn's own.
	inherited int64
	// run is the number of the run that the report was in.
	run int
}

// chargeTurn puts a turn on the run's account.
func (f *fold) chargeTurn(r *Run, report *events.Report) {
	l := &r.state.ledger
	if f.copies.resultIsCopy {
		r.state.copiedTurns++
		l.clear()
		return
	}
	hasTotals := report.Totals != nil || report.Fresh != nil
	if !hasTotals && r.Dialect.Shows.Has(events.ShowsAllUsage) {
		// The replies add up to the total only if the input has them all.
		l.inexact = l.inexact || !r.ShowsSteps() || r.state.gap.Kind == LostHead
		f.spendPending(r)
		return
	}
	l.mainOnly = l.mainOnly || !hasTotals
	spends := r.newSpends(report)
	if !report.Cost.Known {
		r.estimateReported(spends)
	}
	if spends.Tokens().Total() > 0 || report.Totals.Tokens().Total() > 0 {
		l.clear()
	} else if !hasTotals && !report.Cost.Known && !report.Local {
		// No usage at all is more likely unknown than none.
		l.inexact = true
	}
	for _, spend := range spends {
		if report.Cost.Known {
			// The total covers a model whose own cost is not given.
			spend.Cost.Known = true
			spend.Cost.Estimated = spend.Cost.Estimated || report.Cost.Estimated
		}
		f.spend(r, spend, time.Time{})
	}
}

// allTokens adds up every count in a report, although they overlap.
func allTokens(report *events.Report) events.Tokens {
	return report.Own.Plus(report.Totals.Tokens()).Plus(report.Fresh.Tokens())
}

// estimateReported prices a report's tokens. A sum does not say which tier each
// request was in, so the replies are priced one by one as far as they are known.
func (r *Run) estimateReported(spends events.Spends) {
	l := &r.state.ledger
	for i := range spends {
		spend := &spends[i]
		if spend.Cost.Known || spend.Tokens.Total() == 0 {
			continue
		}
		spend.Model = cmp.Or(spend.Model, r.Model)
		replies := l.pending().Of(spend.Model)
		if !spend.Tokens.Covers(replies.Tokens) {
			replies = events.Spend{}
		}
		rest := entry{Spend: events.Spend{Model: spend.Model, Tokens: spend.Tokens.Minus(replies.Tokens)}}
		spend.Cost = l.estimate(rest).Cost.Plus(replies.Cost)
	}
}

// newSpends returns what a report adds to the session's earlier ones.
func (r *Run) newSpends(report *events.Report) events.Spends {
	running := &r.state.past.running
	before := *running
	total := report.Totals.Tokens()
	switch {
	case report.Fresh == nil && r.precedes(before, report):
		return events.Spends{{Cost: events.Cost{Known: report.Cost.Known}}}
	case r.hasRestarted(before, report):
		before = runningTotal{}
	}
	// A failed turn may report nothing at all, which is no new start.
	if total.Total() > 0 || report.Cost.USD > 0 {
		*running = runningTotal{report.Totals, report.Cost.USD, before.inherited, r.Number}
		if before.run == 0 {
			running.inherited = total.Beyond(report.Own).Total()
		}
	}
	if report.Fresh != nil {
		return append(slices.Clip(report.Fresh), events.Spend{Cost: events.Cost{Known: report.Cost.Known}})
	}
	return growth(before, report)
}

func growth(before runningTotal, report *events.Report) events.Spends {
	spends := make(events.Spends, 0, len(report.Totals)+1)
	for _, total := range report.Totals {
		earlier := before.models.Of(total.Model)
		total.Tokens = total.Tokens.Beyond(earlier.Tokens)
		total.Cost.USD = max(total.Cost.USD-earlier.Cost.USD, 0)
		spends = append(spends, total)
	}
	// One report of a session may name the models and another not.
	if grown := report.Totals.Tokens().Beyond(before.models.Tokens()); spends.Tokens() != grown {
		spends = events.Spends{{Tokens: grown}}
	}
	var rest events.Spend
	if len(report.Totals) == 0 {
		rest.Tokens = report.Own
	}
	// The total cost has the say where the models' costs do not add up to it.
	if missing := report.Cost.USD - before.usd - spends.Sum().Cost.USD; report.Cost.Known && math.Abs(missing) > 1e-9 {
		rest.Cost.USD = missing
	}
	return append(spends, rest)
}

// precedes reports whether a report is from before the one that was read last,
// whose totals then included it.
func (r *Run) precedes(before runningTotal, report *events.Report) bool {
	now, then := report.Totals.Tokens(), before.models.Tokens()
	if now.Total() == 0 || before.run == r.Number || !then.Covers(now) {
		return false
	}
	return r.Dialect.Shows.Has(events.ShowsLifetimeUsage) || now.Total() == before.inherited
}

// hasRestarted reports whether the totals in a report count from zero again, as
// they do when some versions resume a session.
func (r *Run) hasRestarted(before runningTotal, report *events.Report) bool {
	if report.Cost.USD < before.usd {
		return true
	}
	if len(report.Totals) == 0 {
		return before.run != r.Number
	}
	now, then := report.Totals.Tokens(), before.models.Tokens()
	return !now.Covers(then) || !report.Unprompted && !now.Beyond(then).Covers(report.Own)
}
