package term

import (
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// A runLog is what a [Log] remembers of one run.
type runLog struct {
	run     *runs.Run // nil before the first
	prose   prose
	monitor monitor
	plan    string // the progress that was shown last

	label string
	// isNamed is true once the label is final, and isHeaded once the run's first line was printed with it.
	isNamed, isHeaded bool
	// isMuted is true while its events are from before the watching began.
	isMuted bool
	// isCut is true if its source ended before it did.
	isCut bool
	// hasReplied is true if the main agent has had the last word.
	hasReplied bool
	// overtaken counts the runs that have begun since it did. isSetAside is true once
	// it no longer counts as going on.
	overtaken  int
	isSetAside bool
	group      int32
	// eventTime is that of its latest event, if the event had one.
	eventTime time.Time
	// row is its row of the footer, or nil if that is out of date.
	row *runRow
}

// crashedAfter is how many runs may begin in a silent one's log before that is taken
// to have crashed, so that the rest of a long loop needs no labels.
const crashedAfter = 3

// begin makes a new run the one in hand.
func (l *Log) begin(u *runs.Update) {
	l.printDueReceipt()
	if !l.isSure {
		l.weighOverlap()
	}
	l.runLog = &runLog{run: u.Run, monitor: monitor{run: u.Run}, group: u.Event.Group}
	l.open = append(l.open, l.runLog)
	l.byRun[u.Run] = l.runLog
}

// weighOverlap decides whether a run that begins is labelled. An open run may go on
// beside it, or may have crashed.
func (l *Log) weighOverlap() {
	l.open = slices.DeleteFunc(l.open, func(open *runLog) bool {
		r := open.run
		open.overtaken++
		if !open.isCut && (r.Process != nil || r.Unclosed() && open.overtaken <= crashedAfter) {
			return false
		}
		state := " has no result so far"
		if !r.Unclosed() {
			state = " has not ended"
		}
		l.endProse()
		l.println(l.paint(yellow, "… "+phrase.RunName(r.Number)+state+"; its receipt comes later"))
		l.println()
		open.isSetAside = true
		return true
	})
	if len(l.open) > 0 {
		l.startLabelling()
	} else {
		l.isLabelling = false
	}
}

// turnTo makes the run of an update the one in hand, after another was.
func (l *Log) turnTo(u *runs.Update) {
	next := l.byRun[u.Run]
	if next == nil {
		return
	}
	l.printDueReceipt()
	if e := u.Event; e != nil && e.Kind < events.Noise && e.Session == u.Run.Session && !next.isCut {
		l.isSure = true
		l.startLabelling()
	}
	if !l.isLabelling {
		l.endProse()
		about := phrase.Join(" · ", phrase.RunName(u.Run.Number)+" again", l.Place(u.Run.Source, u.Run.Line))
		l.println(l.paint(faint, l.fit("● "+about)))
	}
	l.runLog = next
}

// note keeps up with an update of the run in hand.
func (l *Log) note(u *runs.Update) {
	l.row = nil
	e := u.Event
	if e == nil || e.Kind >= events.SessionEnd || e.Session != u.Run.Session {
		return
	}
	l.isCut = false
	if l.isSetAside {
		l.isSetAside = false
		l.open = append(l.open, l.runLog)
	}
	l.eventTime = e.Time
	if u.Kind == runs.Observed && u.Agent == u.Run.Main {
		switch e.Kind {
		case events.Text, events.Failure:
			l.hasReplied = true
		case events.Prompt, events.Thinking, events.ToolCall, events.ToolResult:
			l.hasReplied = false
		}
	}
	if l.IsEarlier != nil && e.Line > 0 {
		l.isMuted = l.IsEarlier(e.Source, e.Line)
	}
}

// endSource marks the runs that a source has left open.
func (l *Log) endSource(e *events.Event) {
	for _, open := range l.open {
		if open.group == e.Group && !open.run.Dialect.Saved {
			open.isCut = true
			open.row = nil
		}
	}
}

// forgetRun lets go of the run in hand, which has ended.
func (l *Log) forgetRun() {
	l.hasUnpriced = l.hasUnpriced || isUnpriced(plusUsage(events.Spend{}, l.run.Usage))
	delete(l.byRun, l.run)
	if at := slices.Index(l.open, l.runLog); at >= 0 {
		l.open = slices.Delete(l.open, at, at+1)
	}
}
