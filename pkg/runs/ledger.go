package runs

import (
	"cmp"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/prices"
)

// Usage is what a run has spent, subagents included. The rule is in
// docs/agents.md: a turn's report has the say, and the replies since the last
// report count only as a lower bound. A cost that the agent reports stands, and
// any other is estimated from list prices.
type Usage struct {
	Tokens events.Tokens
	Cost   events.Cost
	Models events.Spends
	// Exact is false if the tokens are only a lower bound.
	Exact bool
	// Unpriced is true if Cost leaves out tokens of a model that has no price.
	Unpriced bool
}

func (u *Usage) add(spend events.Spend) (model string) {
	u.Tokens = u.Tokens.Plus(spend.Tokens)
	u.Cost = u.Cost.Plus(spend.Cost)
	u.Unpriced = u.Unpriced || !spend.Cost.Known && spend.Tokens.Total() > 0
	if spend.Tokens.Total() == 0 && spend.Cost.USD == 0 {
		return spend.Model
	}
	return u.Models.Add(spend)
}

// Spending returns the usage so far, with the replies that no report has covered yet.
func (r *Run) Spending() Usage {
	if r.state.ended {
		return r.Usage
	}
	usage := r.Usage
	usage.Models = slices.Clone(usage.Models)
	for _, spend := range r.state.ledger.pending() {
		usage.add(spend)
	}
	return usage
}

// A ledger holds the usage that is not yet on the run's account.
type ledger struct {
	prices *prices.Table
	// entries are the replies since the last report. They are priced only when
	// that is needed, which for an agent that reports its cost is seldom.
	entries []entry
	// summed holds the first `priced` entries by model. A saved session keeps its
	// entries beside it, since their times decide how its cost is spread.
	summed     events.Spends
	priced     int
	keepsTimes bool

	// replies is for saved sessions, where the rows of a reply can be far apart.
	replies     map[string]replyUsage
	bills       []bill
	provisional int // replies whose output count is still a placeholder
	inexact     bool
	// mainOnly is true if some report left out what subagents spent.
	mainOnly bool
}

// An entry is what one event added to the usage of a reply.
type entry struct {
	events.Spend
	hourCacheWrite, context int64
	time                    time.Time
}

// maxEntries keeps a turn of any length in constant memory.
const maxEntries = 1024

// replyUsage is the most that the events of one reply have said.
type replyUsage struct {
	id          string
	tokens      events.Tokens
	usd         float64
	provisional bool
	// story is its place in the run's story, if that is kept.
	story *Reply
}

// recentReplies are an agent's last few, the latest first. A stream does not return to older ones.
type recentReplies [3]replyUsage

func (recent *recentReplies) find(id string) *replyUsage {
	for i := range recent {
		if recent[i].id == id && id != "" {
			return &recent[i]
		}
	}
	copy(recent[1:], recent[:])
	recent[0] = replyUsage{}
	return &recent[0]
}

// countReply counts a reply once, although each of its blocks repeats its usage.
func (f *fold) countReply(r *Run, agent *Agent, usage *events.Usage) {
	l := &r.state.ledger
	l.keepsTimes = r.Dialect.Saved
	reply := agent.recentReplies.find(usage.Reply)
	if reply.id == "" && r.Dialect.Saved {
		*reply = l.replies[usage.Reply]
	}
	if reply.id == "" {
		*reply = replyUsage{id: usage.Reply, provisional: true}
		l.provisional++
	}
	if reply.provisional && !usage.Provisional {
		reply.provisional = false
		l.provisional--
	}
	grown := entry{Spend: usage.Spend, context: usage.Tokens.Context(), time: f.now}
	grown.Model = cmp.Or(usage.Model, r.Model)
	grown.Tokens = usage.Tokens.Beyond(reply.tokens)
	grown.Cost.USD = max(usage.Cost.USD-reply.usd, 0)
	grown.hourCacheWrite = min(usage.HourCacheWrite, grown.Tokens.CacheWrite)
	reply.tokens = reply.tokens.Plus(grown.Tokens)
	reply.usd += grown.Cost.USD
	if agent == r.Main && !usage.Side && reply.tokens.Context() > 0 {
		r.Context = reply.tokens.Context()
		if r.Dialect.Attended || r.Model == "" {
			r.Model = grown.Model
		}
	}
	if r.Story != nil {
		f.tellReply(r, agent, reply, usage)
	}
	if r.Dialect.Saved && reply.id != "" {
		put(&l.replies, reply.id, *reply)
	}
	if grown.Tokens.Total() > 0 || grown.Cost.USD > 0 {
		l.entries = append(l.entries, grown)
	}
	if len(l.entries) >= maxEntries && !l.keepsTimes {
		l.pending()
	}
}

// estimate returns an entry's spend with its cost, if the agent gave none and the model has a price.
func (l *ledger) estimate(e entry) events.Spend {
	if e.Cost.Known {
		return e.Spend
	}
	t := e.Tokens
	usd, ok := l.prices.Cost(e.Model, prices.Usage{
		Input:          t.Input,
		CacheWrite:     t.CacheWrite,
		CacheWriteHour: e.hourCacheWrite,
		CacheRead:      t.CacheRead,
		Output:         t.Output,
		Context:        e.context,
	})
	e.Cost = events.Cost{USD: usd, Known: ok, Estimated: ok}
	return e.Spend
}

// pending returns the entries by model, with their cost.
func (l *ledger) pending() events.Spends {
	for _, e := range l.entries[l.priced:] {
		l.summed.Add(l.estimate(e))
	}
	if !l.keepsTimes {
		l.entries = l.entries[:0]
	}
	l.priced = len(l.entries)
	return l.summed
}

func (l *ledger) isEmpty() bool { return len(l.entries) == 0 && len(l.summed) == 0 }

func (l *ledger) clear() {
	l.entries = l.entries[:0]
	l.summed = nil
	l.priced = 0
	l.provisional = 0
}

// spend puts usage on the run's account, at a time that may be zero for now.
func (f *fold) spend(r *Run, spend events.Spend, at time.Time) {
	spend.Model = cmp.Or(spend.Model, r.Model)
	spend.Model = r.Usage.add(spend)
	// What a second record of a run adds is known only at its end.
	if (spend.Tokens.Total() > 0 || spend.Cost.USD != 0) && !r.state.repeats {
		f.emitSpend(r, spend, at)
	}
}

func (f *fold) spendPending(r *Run) {
	l := &r.state.ledger
	for _, spend := range l.pending() {
		f.spend(r, spend, time.Time{})
	}
	l.inexact = l.inexact || l.provisional > 0
	l.clear()
}

func (f *fold) closeLedger(r *Run) {
	l := &r.state.ledger
	if r.Dialect.Saved {
		f.spendSaved(r)
	} else {
		l.inexact = l.inexact || !l.isEmpty() && !r.Dialect.Attended
		f.spendPending(r)
	}
	l.mainOnly = l.mainOnly || !r.Dialect.Shows.Has(events.ShowsSubagentUsage)
	r.Usage.Exact = !l.inexact && !r.Unclosed() && (!l.mainOnly || len(r.Subagents) == 0)
	for _, a := range r.Subagents {
		// A saved session may have come without a subagent's file.
		isMissing := r.Dialect.Attended && !a.heard && !a.leadsShownAgents
		if isMissing || a.Status == Unfinished && !a.leadsShownAgents {
			r.Usage.Exact = false
		}
	}
	if r.Story != nil {
		r.Story.finish(r.Usage)
	}
	f.spareEntries = l.entries[:0]
	l.entries = nil
}
