package term

import (
	"bufio"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// Density is how much a [Log] says.
type Density int

// The densities.
const (
	Quiet   Density = iota - 1 // only what goes wrong, and the receipt
	Normal                     // text, and a line for each call
	Verbose                    // also thinking, subagents' text, output and diffs
)

// LogOptions are the settings of [NewLog].
type LogOptions struct {
	Density Density
	// Footer is true if a footer shows [Log.Status], with the unfinished line.
	// The log then gets whole lines only.
	Footer bool
	// Parallel is true if the runs come from several files at once, and so are labelled from the start.
	Parallel bool
	// IsEarlier, if set, says which lines of those files are too old to show. Their runs still get receipts.
	IsEarlier func(source string, line int) bool
}

// A Log is the view of runs as they happen: a line for each finished step, and a
// receipt at each run's end. Runs that go on at once have a label before each line.
type Log struct {
	printer
	LogOptions
	// runLog is that of the run in hand. byRun holds those of the runs that have not
	// ended, and open those of them that are not set aside.
	*runLog
	open  []*runLog
	byRun map[*runs.Run]*runLog
	labels
	// spent is what the runs that have ended used.
	spent       events.Spend
	hasUnpriced bool // one of them has no known cost
	buffer      []byte

	due *receipt // nil unless one is about to be printed
	// unsummed holds the numbers of the runs that have started and have no receipt yet.
	unsummed      map[int]bool
	looseFindings []filters.Finding
	// receipts counts those printed, and failures the runs among them that failed.
	receipts, failures int
	touched            changes.Touched
}

// NewLog returns the view.
func NewLog(w *bufio.Writer, style Style, options LogOptions) *Log {
	l := &Log{
		printer:    printer{style, w},
		LogOptions: options,
		runLog:     new(runLog),
		byRun:      map[*runs.Run]*runLog{},
		unsummed:   map[int]bool{},
		touched:    changes.Touched{},
	}
	if options.Parallel {
		l.isSure = true
		l.startLabelling()
	}
	return l
}

// Want implements [render.View].
func (l *Log) Want() render.Want {
	want := events.WantOutcomes
	if l.Density > Quiet {
		want |= l.textFilter().Want() | events.WantPrompts
	}
	if l.Density == Verbose {
		want |= events.WantOutputs
	}
	return render.Want{Events: want, ArrivalTimes: true, Findings: true, RunVerdicts: true, PromptEnds: true}
}

func (l *Log) textFilter() pick.Text {
	return pick.Text{Thinking: l.Density == Verbose, Subagents: l.Density == Verbose}
}

// Observe implements [render.View].
func (l *Log) Observe(u *runs.Update) {
	switch {
	case u.Kind == runs.RunStarted:
		l.unsummed[u.Run.Number] = true
		l.begin(u)
	case u.Run != nil && u.Run != l.run:
		l.turnTo(u)
	case u.Kind == runs.Observed && u.Event.Kind == events.SourceEnd:
		l.endSource(u.Event)
	}
	if u.Run == nil {
		l.show(u)
		return
	}
	l.note(u)
	l.labelled(func() { l.show(u) })
}

func (l *Log) show(u *runs.Update) {
	switch u.Kind {
	case runs.Spoke, runs.BlockEnded, runs.Abandoned:
		if l.Density > Quiet && l.textFilter().Picks(u) {
			l.observeText(u)
		}
	case runs.Observed:
		l.noteRetry(u)
		l.monitor.observe(u)
		l.observeEvent(u)
	case runs.CallEnded:
		l.touched.Observe(u)
		l.printCall(u.Run, u.Call)
	case runs.CallDenied:
		if u.Call.WasError || u.Call.Hidden && !l.monitor.denials[u.Call.ID] {
			l.printStep(l.callStep(u.Run, u.Call))
		}
	case runs.AgentEnded:
		l.printAgentEnd(u.Run, u.Agent)
	case runs.RunEnded:
		l.spent = plusUsage(l.spent, u.Run.Usage)
		l.monitor.ended = u.Run
		l.forgetRun()
	}
}

// Aside prints a line that is not from the stream, such as the agent's stderr.
func (l *Log) Aside(label, text string) {
	l.interrupt()
	lead := l.paint(faint, cells.PadRight("│ "+label, labelCells+2)) + " "
	l.printWrapped(lead, cells.Spaces(labelCells+3), faint, expandTabs(l.Text(text)))
}

func (l *Log) printStep(st step) {
	l.interrupt()
	l.buffer = append(l.appendStep(l.buffer[:0], st, l.columns()), '\n')
	_, _ = l.w.Write(l.buffer)
}

// notice prints a line about an agent that is no call. Quiet keeps only trouble.
func (l *Log) notice(a *runs.Agent, mark string, i ink, untrusted string) {
	if l.Density == Quiet && i == faint {
		return
	}
	l.interrupt()
	lead := l.paint(i, mark) + " " + cells.PadRight(l.paint(agentInk(a), a.Label), labelCells) + " "
	l.printWrapped(lead, cells.Spaces(cells.Width(lead)), i, l.Line(untrusted, phrase.MaxDetail))
}

// How many lines of a call's output or diff are shown.
const (
	failureLines = 4
	verboseLines = 20
)

func (l *Log) printCall(r *runs.Run, c *runs.Call) {
	ok := c.Outcome.Status == events.CallOK
	if ok && l.Density == Quiet {
		return
	}
	if ok && c.Plan != nil && c.Agent == r.Main {
		st := l.callStep(r, c)
		st.outcome = phrase.PlanCount(r.Plan)
		l.plan = phrase.PlanProgress(r.Plan)
		l.printStep(st)
		return
	}
	l.printStep(l.callStep(r, c))
	switch {
	case l.Density == Verbose && ok && len(phrase.Diff(c)) > 0:
		l.printDiff(phrase.Diff(c))
	case l.Density == Verbose:
		l.printOutput(c.Outcome.Output, verboseLines)
	case c.Outcome.Status == events.CallError:
		l.printOutput(c.Outcome.Output, failureLines)
	case c.Outcome.Status == events.CallDenied:
		l.printOutput(c.Outcome.Output, 1)
	}
}

const outputIndent = labelCells + 5

func (l *Log) printOutput(output string, count int) {
	lines, earlier := l.lastLines(output, count, l.columns()-outputIndent)
	if earlier > 0 {
		l.println(cells.Spaces(outputIndent), l.paint(faint, "… "+phrase.Plural(earlier, "earlier line")))
	}
	for _, line := range lines {
		l.println(cells.Spaces(outputIndent), l.paint(faint, line))
	}
}

func (l *Log) printDiff(diff []string) {
	lines := l.DiffLines(diff[:min(len(diff), 2*verboseLines)])
	for _, line := range lines {
		lineInk := faint
		if strings.HasPrefix(line, "+") {
			lineInk = green
		} else if strings.HasPrefix(line, "-") {
			lineInk = red
		}
		l.println(cells.Spaces(outputIndent), l.paint(lineInk, cells.Clip(expandTabs(line), l.columns()-outputIndent)))
	}
	if more := len(diff) - len(lines); more > 0 && !l.NamesOnly {
		l.println(cells.Spaces(outputIndent), l.paint(faint, "… "+phrase.Plural(more, "more line")))
	}
}

// printAgentEnd is for a background agent. Another's end is that of its call.
func (l *Log) printAgentEnd(r *runs.Run, a *runs.Agent) {
	if !a.Background || a.Status == events.TaskUnknown || a.Status == events.TaskCompleted && l.Density == Quiet {
		return
	}
	st := step{
		label:     a.Label,
		labelInk:  agentInk(a),
		tool:      string(a.Status),
		toolCells: r.Dialect.ToolNameLength,
		subject:   a.Description,
		outcome:   phrase.AgentCalls(r, a),
		elapsed:   phrase.DurationIf(a.Duration, a.Timed),
	}
	st.mark, st.ink = agentMark(a.Status)
	l.printStep(st)
	if a.Status == events.TaskFailed {
		l.printOutput(a.Summary, failureLines)
	}
}
