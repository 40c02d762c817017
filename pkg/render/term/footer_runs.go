package term

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// A runRow is the state of one of several runs. It does not change once it is made.
type runRow struct {
	number int
	// agentStatus is that of the main agent, with the run's label and times.
	agentStatus
	spend events.Spend
	// hasReplied is true if a person may be in charge, and the agent has had the last word.
	hasReplied bool
	// waits says what the run waits for, if that is not its agents.
	waits string
}

// repliedShown is how long a session keeps its row after its last reply. It may
// have ended, which a saved session never says.
const repliedShown = time.Minute

// statusOfRuns is [Log.Status] for runs that go on at once.
func (l *Log) statusOfRuns(now time.Time) Status {
	s := Status{style: l.Style, idle: "waiting for an agent", hasRows: true, summed: l.receipts, failed: l.failures}
	spent := l.spent
	hasUnpriced := l.hasUnpriced
	for _, open := range l.open {
		if open.row == nil {
			open.row = l.rowOf(open, now)
		}
		spent.Tokens = spent.Tokens.Plus(open.row.spend.Tokens)
		spent.Cost = spent.Cost.Plus(open.row.spend.Cost)
		hasUnpriced = hasUnpriced || isUnpriced(open.row.spend)
		if !open.isCut {
			s.rows = append(s.rows, open.row)
		}
	}
	s.spend = spendText(spent)
	if hasUnpriced && spent.Cost.Known {
		s.spend = "≥" + s.spend
	}
	return s
}

func isUnpriced(spend events.Spend) bool { return !spend.Cost.Known && spend.Tokens.Total() > 0 }

func (l *Log) rowOf(open *runLog, now time.Time) *runRow {
	r := open.run
	l.nameRun(open)
	row := &runRow{number: r.Number, spend: plusUsage(events.Spend{}, r.Spending())}
	row.agentStatus = l.agentStatus(&open.monitor, r.Main, 0, now)
	row.label = open.label
	row.ink = runInk(r)
	row.calls = r.Counts.Calls
	row.heard = now
	// What was in a file before it was watched has only just arrived.
	if l.Parallel && !open.eventTime.IsZero() && open.eventTime.Before(now) {
		row.heard = open.eventTime
	}
	if l.Parallel && !r.Started.IsZero() && r.Started.Before(row.since) {
		row.since = r.Started
	}
	isAtRest := r.Main.Current == nil && row.children == 0
	row.hasReplied = r.Dialect.Attended && isAtRest && (r.Last.Kind == events.Text || r.Last.Kind == events.Failure)
	switch limit := open.monitor.rateLimit; {
	case r.Settled():
		row.waits = "has its result"
	case row.hasReplied:
		row.waits = "has replied"
	case limit != nil && limit.Status == "rejected":
		row.waits = l.Name(rateLimitText(limit))
	case isAtRest && r.Turns > 0 && !r.Unclosed():
		row.waits = "waiting on background work"
	}
	return row
}

// spendText gives a cost, or the tokens if that is unknown.
func spendText(spend events.Spend) string {
	switch {
	case spend.Cost.Known && spend.Cost.Estimated:
		return "~" + phrase.Money(&spend.Cost.USD)
	case spend.Cost.Known:
		return phrase.Money(&spend.Cost.USD)
	case spend.Tokens.Total() > 0:
		return phrase.Rounded(spend.Tokens.Total()) + " tok"
	}
	return ""
}

// state says what a run is doing at now, and for how long it has been silent.
func (row *runRow) state(now time.Time) (text, silence string, i ink) {
	text, silence, i = row.activity(now)
	quiet := now.Sub(row.heard)
	if row.retry == nil && quiet >= silenceShown {
		silence = "silent for " + phrase.Clock(quiet)
	}
	if row.waits != "" {
		text = row.waits
		i = faint
	}
	if quiet >= silenceStuck && !row.hasReplied {
		i = yellow
	}
	return text, silence, i
}

// running returns the rows of the runs that are going on at now.
func (s Status) running(now time.Time) []*runRow {
	return slices.DeleteFunc(slices.Clone(s.rows), func(row *runRow) bool {
		return row.hasReplied && now.Sub(row.heard) > repliedShown
	})
}

// latest returns the rows that were heard from last, in their order.
func latest(rows []*runRow, count int) []*runRow {
	slices.SortStableFunc(rows, func(a, b *runRow) int { return b.heard.Compare(a.heard) })
	rows = rows[:min(count, len(rows))]
	slices.SortFunc(rows, func(a, b *runRow) int { return cmp.Compare(a.number, b.number) })
	return rows
}

// footerOfRuns draws a rule and a row for each run, in at most room lines below the rule.
func (s Status) footerOfRuns(style Style, spinner string, now time.Time, room int) string {
	running := s.running(now)
	shown := latest(running, room)
	if len(running) > room {
		shown = latest(shown, room-1)
	}
	s.spend = phrase.Join(" · ", countOf(len(running), "running"), countOf(len(s.rows)-len(running), "idle"),
		countOf(s.summed-s.failed, "done"), style.paint(red, countOf(s.failed, "failed")), s.spend)
	lines := []string{s.spendRule(style)}
	labelWidth := 0
	for _, row := range shown {
		labelWidth = max(labelWidth, cells.Width(row.label))
	}
	for _, row := range shown {
		lines = append(lines, row.draw(style, spinner, labelWidth, now))
	}
	if more := len(running) - len(shown); more > 0 {
		lines = append(lines, style.paint(faint, "  … and "+phrase.Plural(more, "more run")))
	}
	if len(running) == 0 {
		lines = append(lines, spinner+" "+style.paint(faint, s.idle))
	}
	for i, line := range lines {
		lines[i] = style.fit(line)
	}
	return strings.Join(lines, "\n")
}

func countOf(n int, what string) string {
	if n == 0 {
		return ""
	}
	return phrase.Grouped(int64(n)) + " " + what
}

func (row *runRow) draw(style Style, spinner string, labelWidth int, now time.Time) string {
	const narrow = 70
	if row.hasReplied {
		spinner = style.paint(faint, "·")
	}
	counters := cells.PadLeft(spendText(row.spend), 10)
	if style.columns() >= narrow {
		counters += style.paint(faint, cells.PadLeft(phrase.Clock(now.Sub(row.since)), 7))
	}
	lead := spinner + " " + cells.PadRight(style.paint(row.ink, row.label), labelWidth) + "  "
	room := cells.Width(style.rule()) - cells.Width(lead) - cells.Width(counters)
	text, silence, textInk := row.state(now)
	if silence != "" {
		text = cells.Clip(text, room-len(silence)-3)
	}
	text = style.paint(textInk, cells.Clip(phrase.Join(" · ", text, silence), room))
	return strings.TrimRight(lead+cells.PadRight(text, room)+counters, " ")
}

// heartbeatOfRuns returns the parts of a heartbeat that tell of the runs.
func (s Status) heartbeatOfRuns(now time.Time, named int) (parts []string) {
	running := s.running(now)
	for _, row := range latest(running, named) {
		text, _, _ := row.state(now)
		parts = append(parts, row.label+": "+cells.Clip(cmp.Or(text, "waiting for the model"), 80))
	}
	if len(running) == 0 {
		parts = append(parts, s.idle)
	}
	return append(parts, phrase.PluralIfAny(max(len(running)-named, 0), "more run"))
}
