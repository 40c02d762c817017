package render

import (
	"cmp"
	"time"

	"github.com/streamq/streamq/pkg/events"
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

// liveness is an agent's state by the clock on the wall.
type liveness struct {
	since, heard time.Time
	retry        *events.Attempt
	compacting   bool
	writing      bool
}

// A pulse follows which agents of the current run show signs of life.
type pulse struct {
	run        *runs.Run
	introduced bool
	agents     map[*runs.Agent]*liveness
	rateLimit  *events.Notice
	denials    map[string]bool // of hidden calls, that have been shown
}

// observe forgets when the agent was last heard; the next snapshot puts in the
// time, which spares reading the clock for each event.
func (p *pulse) observe(u *runs.Update) {
	if u.Agent == nil {
		return
	}
	if p.run = u.Run; p.agents == nil {
		p.agents, p.denials = map[*runs.Agent]*liveness{}, map[string]bool{}
	}
	e, live := u.Event, p.of(u.Agent)
	if e.Kind == events.RateLimit {
		p.rateLimit = e.Notice
		return
	}
	*live = liveness{
		since: live.since, retry: e.Attempt, compacting: e.Kind == events.Compaction && e.Notice.Ongoing,
		writing: e.Kind == events.TextDelta || e.Kind == events.ThinkingDelta,
	}
}

func (p *pulse) of(a *runs.Agent) *liveness {
	live := p.agents[a]
	if live == nil {
		live = new(liveness)
		p.agents[a] = live
	}
	return live
}

// Status returns the state of the run at now, which is when its latest events came.
func (l *Log) Status(now time.Time) Status {
	s := Status{style: l.Style, idle: "waiting for the agent"}
	r := l.pulse.run
	if r == nil || l.pulse.agents == nil {
		return s
	}
	if r.Settled() || r.Main.Status != events.TaskRunning {
		s.idle = "the run has ended; waiting for the input to close"
		return s
	}
	if l.Footer && l.prose.speaker != nil {
		if text, _ := l.settledProse(); text != "" {
			markup := l.prose.markup
			s.prose = l.proseRows(text, &markup)
		}
	}
	for a, depth := range r.Main.Walk() {
		if a.Status == events.TaskRunning {
			s.agents = append(s.agents, l.agentStatus(a, depth, now))
		}
	}
	if len(r.Plan) > 0 {
		s.notices = append(s.notices, l.paint(faint, "≡ "+cmp.Or(l.detail(planProgress(r.Plan), 200), planCount(r.Plan))))
	}
	if limit := l.pulse.rateLimit; limit != nil && limit.Trouble {
		s.notices = append(s.notices, l.paint(yellow, "! "+l.name(rateLimitText(limit))))
	}
	return s
}

func (l *Log) agentStatus(a *runs.Agent, depth int, now time.Time) agentStatus {
	live := l.pulse.of(a)
	live.since, live.heard = cmp.Or(live.since, now), cmp.Or(live.heard, now)
	status := agentStatus{label: a.Label, ink: agentInk(a), depth: depth, calls: a.Calls(), liveness: *live}
	if live.retry != nil {
		attempt := *live.retry
		attempt.Cause, status.retry = l.name(attempt.Cause), &attempt
	}
	for _, child := range a.Children {
		if child.Status == events.TaskRunning {
			status.children++
		}
	}
	if c := a.Current; c != nil && c.Subagent == nil {
		status.doing = join(" ", l.name(toolName(c.Tool)), l.detail(c.Target, 200))
	} else if a.ShownCalls == 0 {
		status.doing = l.detail(a.Action, 200)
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
		return retryText(*a.retry, clock(a.retry.Delay-quiet+time.Second-1)), "", yellow
	case a.retry != nil:
		text, i, quiet = retryText(*a.retry, ""), yellow, quiet-a.retry.Delay
	case a.compacting:
		text = "compacting the context"
	case a.doing != "":
		text = a.doing
	case a.writing:
		text = "writing"
	case a.children > 0:
		return "waiting on " + plural(a.children, "agent"), "", faint
	case quiet < silenceShown:
		text, i = "thinking", faint
	}
	if quiet >= silenceShown {
		silence = "silent for " + clock(quiet)
	}
	if quiet >= silenceStuck {
		i = yellow
	}
	return text, silence, i
}

// Heartbeat returns a line for a log that has no footer, after quiet of silence.
func (s Status) Heartbeat(now time.Time, quiet time.Duration) string {
	const named = 3
	parts := []string{"no events for " + clock(quiet)}
	for _, a := range s.agents[:min(len(s.agents), named)] {
		text, _, _ := a.activity(now)
		parts = append(parts, a.label+": "+clip(cmp.Or(text, "waiting for the model"), 80))
	}
	if len(s.agents) == 0 {
		parts = append(parts, s.idle)
	}
	return join(" · ", append(parts, pluralIfAny(max(len(s.agents)-named, 0), "more agent"))...)
}
