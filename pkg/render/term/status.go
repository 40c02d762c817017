package term

import (
	"cmp"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// A Status is a snapshot of what is going on, for a footer or a heartbeat to
// show as time passes. It shares nothing with the run, and its text is safe.
type Status struct {
	style Style
	// prose is the unfinished line of text, wrapped.
	prose  []string
	agents []agentStatus
	// notices stand below the agents.
	notices []string
	// idle says what is being waited for when no agent is running.
	idle string
	// wait is nil unless that is the next attempt.
	wait *Wait
	// spend sums up what the run has used so far.
	spend string

	// rows is nil unless runs go on at once. It gives one for each, the latest heard first.
	rows func() []*runRow
	// summed counts the runs that have ended, and failed those of them that failed.
	summed, failed int
}

type agentStatus struct {
	label string
	ink   ink
	depth int
	calls int
	// doing is empty while the agent waits for the model.
	doing    string
	children int // that are running
	liveness
}

// Status returns the state of the run at now, which is when its latest events came.
func (l *Log) Status(now time.Time) Status {
	if l.isLabelling && l.monitor.wait == nil {
		return l.statusOfRuns(now)
	}
	s := Status{style: l.Style, idle: "waiting for the agent", wait: l.monitor.wait}
	r := l.monitor.run
	if r == nil || l.monitor.agents == nil {
		return s
	}
	s.spend = l.spendSoFar(r)
	if r.Settled() || r.Main.Status != events.TaskRunning {
		s.idle = "the run has ended; waiting for the input to close"
		return s
	}
	if l.Footer {
		s.prose = l.unfinishedProse()
	}
	for a, depth := range r.Main.Walk() {
		if a.Status == events.TaskRunning {
			s.agents = append(s.agents, l.agentStatus(&l.monitor, a, depth, now))
		}
	}
	if len(r.Plan) > 0 {
		progress := cmp.Or(l.Detail(phrase.PlanProgress(r.Plan), 200), phrase.PlanCount(r.Plan))
		s.notices = append(s.notices, l.paint(faint, "≡ "+progress))
	}
	if limit := l.monitor.rateLimit; limit != nil && limit.Trouble {
		s.notices = append(s.notices, l.paint(yellow, "! "+l.Name(rateLimitText(limit))))
	}
	return s
}

// spendSoFar gives the cost and the tokens of the run and of those before it, and the size of its context.
func (l *Log) spendSoFar(r *runs.Run) string {
	spent := l.spent
	if r != l.monitor.ended {
		spent = plusUsage(spent, r.Spending())
	}
	var tokens, context string
	if total := spent.Tokens.Total(); total > 0 {
		tokens = phrase.Rounded(total) + " tokens"
	}
	if r.Context > 0 {
		context = "context " + phrase.Rounded(r.Context)
	}
	return phrase.Join(" · ", phrase.CostIfKnown(spent.Cost), tokens, context)
}

func plusUsage(spent events.Spend, usage runs.Usage) events.Spend {
	return events.Spend{Tokens: spent.Tokens.Plus(usage.Tokens), Cost: spent.Cost.Plus(usage.Cost)}
}

// IsWaiting reports whether the agent is between two attempts, and so is not expected to speak.
func (s Status) IsWaiting() bool { return s.wait != nil }

func (l *Log) agentStatus(m *monitor, a *runs.Agent, depth int, now time.Time) agentStatus {
	live := m.of(a)
	live.since = cmp.Or(live.since, now)
	live.heard = cmp.Or(live.heard, now)
	status := agentStatus{label: a.Label, ink: agentInk(a), depth: depth, calls: a.Calls(), liveness: *live}
	if live.retry != nil {
		attempt := *live.retry
		attempt.Cause = l.Name(attempt.Cause)
		status.retry = &attempt
	}
	for _, child := range a.Children {
		if child.Status == events.TaskRunning {
			status.children++
		}
	}
	if c := a.Current; c != nil && c.Subagent == nil {
		status.doing = phrase.Join(" ", l.Name(phrase.ToolName(c.Tool)), l.Detail(c.Target, 200))
	} else if a.ShownCalls == 0 {
		status.doing = l.Detail(a.Action, 200)
	}
	return status
}

// silenceShown is how long an agent may be quiet before that is pointed out,
// and silenceStuck when it is pointed out in colour.
const (
	silenceShown = 5 * time.Second
	silenceStuck = 30 * time.Second
)

// activity says what an agent is doing at now, and for how long it has been silent.
func (a agentStatus) activity(now time.Time) (text, silence string, i ink) {
	quiet := now.Sub(a.heard)
	switch {
	case a.retry != nil && quiet < a.retry.Delay:
		return phrase.Retry(*a.retry, phrase.Clock(a.retry.Delay-quiet+time.Second-1)), "", yellow
	case a.retry != nil:
		text = phrase.Retry(*a.retry, "")
		i = yellow
		quiet -= a.retry.Delay
	case a.compacting:
		text = "compacting the context"
	case a.doing != "":
		text = a.doing
	case a.writing:
		text = "writing"
	case a.children > 0:
		return "waiting on " + phrase.Plural(a.children, "agent"), "", faint
	case quiet < silenceShown:
		text = "thinking"
		i = faint
	}
	if quiet >= silenceShown {
		silence = "silent for " + phrase.Clock(quiet)
	}
	if quiet >= silenceStuck {
		i = yellow
	}
	return text, silence, i
}

// Heartbeat returns a line for a log that has no footer, after quiet of silence.
func (s Status) Heartbeat(now time.Time, quiet time.Duration) string {
	const named = 3
	parts := []string{"no events for " + phrase.Clock(quiet)}
	if s.rows != nil {
		return phrase.Join(" · ", append(parts, s.heartbeatOfRuns(now, named)...)...)
	}
	for _, a := range s.agents[:min(len(s.agents), named)] {
		text, _, _ := a.activity(now)
		parts = append(parts, a.label+": "+cells.Clip(cmp.Or(text, "waiting for the model"), 80))
	}
	if len(s.agents) == 0 {
		parts = append(parts, s.idle)
	}
	return phrase.Join(" · ", append(parts, phrase.PluralIfAny(max(len(s.agents)-named, 0), "more agent"))...)
}
