package runs

import (
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// A saved session notes its cost only now and then, as a running total. Each
// rise is spread over the replies since the note before, so that days and ranges
// add up. That waits for the run's end, as the subagents' files come last.

// A bill is what the running cost rose by, for the replies up to a time.
type bill struct {
	until time.Time
	costs events.Spends
}

func (f *fold) noteBill(r *Run, noted *events.Bill) {
	b := bill{until: r.Ended}
	for _, total := range noted.Costs {
		account := [2]string{noted.Account, total.Model}
		before := f.history.bills[account]
		// A total below an earlier one is from another branch of the same history.
		if !total.Cost.Known || total.Cost.USD < before {
			continue
		}
		put(&f.history.bills, account, total.Cost.USD)
		total.Cost.USD -= before
		b.costs = append(b.costs, total)
	}
	r.state.ledger.bills = append(r.state.ledger.bills, b)
}

// spendSaved puts a saved session on its account, reply by reply.
func (f *fold) spendSaved(r *Run) {
	l := &r.state.ledger
	slices.SortStableFunc(l.entries, func(a, b entry) int { return a.time.Compare(b.time) })
	left := l.entries
	for _, b := range l.bills {
		covered := slices.IndexFunc(left, func(e entry) bool { return e.time.After(b.until) })
		if covered < 0 {
			covered = len(left)
		}
		for _, cost := range b.costs {
			if !spread(cost, left[:covered]) {
				f.spend(r, cost, b.until)
			}
		}
		left = left[covered:]
	}
	for _, e := range l.entries {
		f.spend(r, l.estimate(e), e.time)
	}
	l.inexact = l.inexact || l.provisional > 0
	l.clear()
}

// spread shares a cost among the entries of its model, and reports whether there were any.
func spread(cost events.Spend, entries []entry) bool {
	isCovered := func(e entry) bool { return cost.Model == "" || e.Model == cost.Model }
	var whole float64
	for _, e := range entries {
		if isCovered(e) {
			whole += weight(e.Tokens)
		}
	}
	for i, e := range entries {
		if isCovered(e) && whole > 0 {
			entries[i].Cost = cost.Cost
			entries[i].Cost.USD *= weight(e.Tokens) / whole
		}
	}
	return whole > 0
}

// weight is the cost of tokens in those of input, by the ratios that most price lists have.
func weight(t events.Tokens) float64 {
	return float64(t.Input) + 1.25*float64(t.CacheWrite) + 0.1*float64(t.CacheRead) + 5*float64(t.Output)
}
