package term

import (
	"cmp"
	"slices"
	"strings"
	"sync"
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
	// shownFor is the silence after which it has no row, or 0 if it always has.
	shownFor time.Duration
	// waits says what the run waits for, if that is not its agents.
	waits string
}

// A saved session never says that it has ended. It keeps its row for repliedShown
// after its last reply, and for restingShown after anything else but a call.
const (
	repliedShown = time.Minute
	restingShown = 10 * time.Minute
)

// statusOfRuns is [Log.Status] for runs that go on at once.
func (l *Log) statusOfRuns(now time.Time) Status {
	s := Status{style: l.Style, idle: "waiting for an agent", summed: l.receipts, failed: l.failures}
	spent := l.spent
	hasUnpriced := l.hasUnpriced
	var rows []*runRow
	for _, open := range l.open {
		if open.row == nil {
			open.row = l.rowOf(open, now)
		}
		spent.Tokens = spent.Tokens.Plus(open.row.spend.Tokens)
		spent.Cost = spent.Cost.Plus(open.row.spend.Cost)
		hasUnpriced = hasUnpriced || isUnpriced(open.row.spend)
		if !open.isCut {
			rows = append(rows, open.row)
		}
	}
	// Most snapshots are never drawn, and the others many times.
	s.rows = sync.OnceValue(func() []*runRow {
		slices.SortStableFunc(rows, func(a, b *runRow) int { return b.heard.Compare(a.heard) })
		return rows
	})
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
	row.hasReplied = r.Dialect.Attended && isAtRest && open.hasReplied
	if row.hasReplied {
		row.shownFor = repliedShown
	} else if r.Dialect.Attended && isAtRest {
		row.shownFor = restingShown
	}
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
	case spend.Cost.Known:
		return phrase.Cost(spend.Cost)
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

// A selection is the rows to show at one moment, in their order, with the counts of all.
type selection struct {
	rows []*runRow
	// more counts the rows that there is no room for.
	more, running, idle int
}

// selectRows takes those that were heard from last.
func (s Status) selectRows(now time.Time, room int) (all selection) {
	for _, row := range s.rows() {
		isOver := row.shownFor > 0 && now.Sub(row.heard) > row.shownFor
		if isOver || row.hasReplied {
			all.idle++
		} else {
			all.running++
		}
		switch {
		case isOver:
		case len(all.rows) < room:
			all.rows = append(all.rows, row)
		default:
			all.more++
		}
	}
	slices.SortFunc(all.rows, func(a, b *runRow) int { return cmp.Compare(a.number, b.number) })
	return all
}

// footerOfRuns draws a rule and a row for each run, in at most room lines below the rule.
func (s Status) footerOfRuns(style Style, spinner string, now time.Time, room int) string {
	shown := s.selectRows(now, room)
	if shown.more > 0 {
		shown = s.selectRows(now, room-1)
	}
	s.spend = phrase.Join(" · ",
		phrase.CountIfAny(shown.running, "running"),
		phrase.CountIfAny(shown.idle, "idle"),
		phrase.CountIfAny(s.summed-s.failed, "done"),
		style.paint(red, phrase.CountIfAny(s.failed, "failed")),
		s.spend)
	lines := []string{s.spendRule(style)}
	labelWidth := 0
	for _, row := range shown.rows {
		labelWidth = max(labelWidth, cells.Width(row.label))
	}
	for _, row := range shown.rows {
		lines = append(lines, row.draw(style, spinner, labelWidth, now))
	}
	if shown.more > 0 {
		lines = append(lines, style.paint(faint, "  … and "+phrase.Plural(shown.more, "more run")))
	}
	if len(shown.rows) == 0 {
		lines = append(lines, spinner+" "+style.paint(faint, s.idle))
	}
	for i, line := range lines {
		lines[i] = style.fit(line)
	}
	return strings.Join(lines, "\n")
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
	text = style.paint(textInk, withSilence(text, silence, room))
	return strings.TrimRight(lead+cells.PadRight(text, room)+counters, " ")
}

// heartbeatOfRuns returns the parts of a heartbeat that tell of the runs.
func (s Status) heartbeatOfRuns(now time.Time, named int) (parts []string) {
	shown := s.selectRows(now, named)
	for _, row := range shown.rows {
		text, _, _ := row.state(now)
		parts = append(parts, row.label+": "+cells.Clip(cmp.Or(text, "waiting for the model"), 80))
	}
	if len(shown.rows) == 0 {
		parts = append(parts, s.idle)
	}
	return append(parts, phrase.PluralIfAny(shown.more, "more run"))
}
