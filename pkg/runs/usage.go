package runs

import (
	"cmp"
	"math"
	"slices"

	"github.com/streamq/streamq/pkg/events"
)

// Usage is what a run has spent, subagents included. The rule is in
// docs/agents.md: a turn's report has the say, and the replies since the last
// report count only as a lower bound.
type Usage struct {
	Tokens events.Tokens
	Cost   events.Cost
	Models events.Spends
	// Exact is false if the totals are only lower bounds. It is set when the run ends.
	Exact bool
}

type ledger struct {
	// unreported is the usage of replies that no report has covered.
	unreported events.Spends
	// replies is for saved sessions, where the rows of a reply can be far apart.
	replies    map[string]replyUsage
	unfinished int // saved replies whose output count is still a placeholder
	inexact    bool
	// mainOnly is true if some report left out what subagents spent.
	mainOnly bool
}

// replyUsage is the most that the events of one reply have said.
type replyUsage struct {
	id          string
	tokens      events.Tokens
	provisional bool
}

// runningTotal is what a session's latest report said.
type runningTotal struct {
	models events.Spends
	cost   float64
	source string
}

// sessionTotals outlive their runs, as a session can be resumed in a later one.
// To keep memory constant, they forget a session that is long past.
type sessionTotals struct{ recent, earlier map[string]runningTotal }

const rememberedSessions = 10_000

func (s *sessionTotals) of(session string) runningTotal {
	if total, ok := s.recent[session]; ok {
		return total
	}
	return s.earlier[session]
}

func (s *sessionTotals) set(session string, total runningTotal) {
	if len(s.recent) == rememberedSessions {
		s.recent, s.earlier = nil, s.recent
	}
	put(&s.recent, session, total)
}

// countReply counts a reply once, although each of its blocks repeats its usage.
func (f *fold) countReply(r *Run, agent *Agent, e *events.Event) {
	l, spend := &r.state.ledger, *e.Spend
	before := agent.lastReply
	if r.Dialect.Saved {
		before = l.replies[e.Reply]
	}
	if e.Reply == "" || before.id != e.Reply {
		before = replyUsage{provisional: true}
		l.unfinished++
	}
	if before.provisional && !spend.Provisional {
		l.unfinished--
	}
	spend.Tokens = spend.Tokens.Beyond(before.tokens)
	agent.lastReply = replyUsage{e.Reply, before.tokens.Plus(spend.Tokens), before.provisional && spend.Provisional}
	if agent == r.Main && r.Dialect.Attended && spend.Tokens.Total() > 0 {
		r.Model = cmp.Or(spend.Model, r.Model)
	}
	if r.Dialect.Saved {
		put(&l.replies, e.Reply, agent.lastReply)
	}
	if r.Dialect.Attended {
		f.spend(r, spend)
	} else {
		l.unreported.Add(spend)
	}
}

// book puts a turn on the account.
func (f *fold) book(r *Run, report *events.Report) {
	l := &r.state.ledger
	spends := f.newSpends(r, report)
	l.mainOnly = l.mainOnly || report.OmitsSubagents || report.Totals == nil && report.Fresh == nil
	if spends.Sum().Tokens.Total() > 0 || report.Totals.Sum().Tokens.Total() > 0 {
		l.unreported = l.unreported[:0]
	} else if report.Totals == nil && report.Fresh == nil && !report.Cost.Known {
		// No usage at all is more likely unknown than none.
		l.inexact = true
	}
	for _, spend := range spends {
		f.spend(r, spend)
	}
}

// newSpends returns what a report adds to the session's earlier ones.
func (f *fold) newSpends(r *Run, report *events.Report) events.Spends {
	before := f.totals.of(r.Session)
	if hasRestarted(before, report, r.Source) {
		before = runningTotal{}
	}
	// A failed turn may report nothing at all, which is no new start.
	if report.Totals.Sum().Tokens.Total() > 0 || report.Cost.USD > 0 {
		f.totals.set(r.Session, runningTotal{report.Totals, report.Cost.USD, r.Source})
	}
	if report.Fresh != nil {
		return append(slices.Clip(report.Fresh), events.Spend{Cost: events.Cost{Known: report.Cost.Known}})
	}
	var spends events.Spends
	for _, total := range report.Totals {
		earlier := before.models.Of(total.Model)
		total.Tokens, total.Cost.USD = total.Tokens.Beyond(earlier.Tokens), max(total.Cost.USD-earlier.Cost.USD, 0)
		spends = append(spends, total)
	}
	// One report of a session may name the models and another not.
	if grown := report.Totals.Sum().Tokens.Beyond(before.models.Sum().Tokens); spends.Sum().Tokens != grown {
		spends = events.Spends{{Tokens: grown}}
	}
	rest := events.Spend{Cost: report.Cost}
	if len(report.Totals) == 0 {
		rest.Tokens = report.Own
	}
	// The total cost has the say where the models' costs do not add up to it.
	if rest.Cost.USD -= before.cost + spends.Sum().Cost.USD; math.Abs(rest.Cost.USD) < 1e-9 || !rest.Cost.Known {
		rest.Cost.USD = 0
	}
	return append(spends, rest)
}

// hasRestarted reports whether the totals in a report count from zero again, as
// they do when some versions resume a session.
func hasRestarted(before runningTotal, report *events.Report, source string) bool {
	now, then := report.Totals.Sum().Tokens, before.models.Sum().Tokens
	if report.Cost.USD < before.cost {
		return true
	}
	if len(report.Totals) == 0 {
		return source != before.source
	}
	return !now.Covers(then) || !report.Unprompted && !now.Beyond(then).Covers(report.Own)
}

func (f *fold) spend(r *Run, spend events.Spend) {
	spend.Model = cmp.Or(spend.Model, r.Model)
	r.Usage.Tokens, r.Usage.Cost = r.Usage.Tokens.Plus(spend.Tokens), r.Usage.Cost.Plus(spend.Cost)
	if spend.Tokens.Total() > 0 || spend.Cost.USD != 0 {
		spend.Model = r.Usage.Models.Add(spend)
		f.emit(Update{Kind: Spent, Run: r, Spend: spend})
	}
}

func (f *fold) closeAccount(r *Run) {
	l := &r.state.ledger
	for _, spend := range l.unreported {
		f.spend(r, spend)
	}
	r.Usage.Exact = !l.inexact && len(l.unreported) == 0 && !r.Unclosed() &&
		(!l.mainOnly || len(r.Subagents) == 0) && (!r.Dialect.Attended || l.unfinished == 0)
	for _, a := range r.Subagents {
		// A saved session may have come without a subagent's file.
		if a.Status == Unfinished || r.Dialect.Attended && !a.heard {
			r.Usage.Exact = false
		}
	}
	if r.Session == "" {
		f.totals.set("", runningTotal{})
	}
}
