package render

import (
	"bufio"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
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
}

// A Log is the view of a run as it happens: a line for each finished step, and
// a receipt at the end.
type Log struct {
	printer
	LogOptions
	prose    prose
	receipts receipts
	pulse    pulse
	buffer   []byte
	plan     string // the progress that was shown last
}

// NewLog returns the view. Its findings are to be passed to [Log.Finding].
func NewLog(w *bufio.Writer, style Style, options LogOptions) *Log {
	return &Log{printer: printer{style, w}, LogOptions: options}
}

// Want implements [View].
func (l *Log) Want() events.Want {
	want := events.WantOutcomes | events.WantUsage
	if l.Density > Quiet {
		want |= l.textFilter().Want()
	}
	if l.Density == Verbose {
		want |= events.WantOutputs | events.WantPrompts
	}
	return want
}

func (l *Log) textFilter() filters.Text {
	return filters.Text{Thinking: l.Density == Verbose, Subagents: l.Density == Verbose}
}

// Observe implements [View].
func (l *Log) Observe(u *runs.Update) {
	switch u.Kind {
	case runs.Spoke, runs.BlockEnded, runs.Abandoned:
		if l.Density > Quiet && l.textFilter().Picks(u) {
			l.observeText(u)
		}
	case runs.Observed:
		l.pulse.observe(u)
		l.observeEvent(u)
	case runs.RunStarted:
		l.printReceipt(nil)
		l.pulse, l.plan = pulse{run: u.Run}, ""
	case runs.CallEnded:
		l.printCall(u.Run, u.Call)
	case runs.CallDenied:
		if u.Call.WasError || u.Call.Hidden && !l.pulse.denials[u.Call.ID] {
			l.printStep(l.callStep(u.Run, u.Call))
		}
	case runs.AgentEnded:
		l.printAgentEnd(u.Run, u.Agent)
	case runs.RunEnded:
		l.printReceipt(nil)
		l.receipts.due = u.Run
	}
}

// Aside prints a line that is not from the stream, such as the agent's stderr.
func (l *Log) Aside(label, text string) {
	l.interrupt()
	l.printWrapped(l.paint(faint, padRight("│ "+label, labelCells+2))+" ", spaces(labelCells+3), faint, expandTabs(l.text(text)))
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
	lead := l.paint(i, mark) + " " + padRight(l.paint(agentInk(a), a.Label), labelCells) + " "
	l.printWrapped(lead, spaces(cells(lead)), i, l.line(untrusted, maxDetail))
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
		st.outcome, l.plan = planCount(r.Plan), planProgress(r.Plan)
		l.printStep(st)
		return
	}
	l.printStep(l.callStep(r, c))
	switch {
	case l.Density == Verbose && ok && len(c.Changed().Diff) > 0:
		l.printDiff(c.Changed().Diff)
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
		l.println(spaces(outputIndent), l.paint(faint, "… "+plural(earlier, "earlier line")))
	}
	for _, line := range lines {
		l.println(spaces(outputIndent), l.paint(faint, line))
	}
}

func (l *Log) printDiff(diff []string) {
	lines := l.diffLines(diff)
	for _, line := range lines[:min(len(lines), 2*verboseLines)] {
		lineInk := faint
		if strings.HasPrefix(line, "+") {
			lineInk = green
		} else if strings.HasPrefix(line, "-") {
			lineInk = red
		}
		l.println(spaces(outputIndent), l.paint(lineInk, clip(expandTabs(line), l.columns()-outputIndent)))
	}
	if more := len(lines) - 2*verboseLines; more > 0 {
		l.println(spaces(outputIndent), l.paint(faint, "… "+plural(more, "more line")))
	}
}

// diffLines makes a diff safe as a whole, since a secret can span its lines.
func (s Style) diffLines(diff []string) []string {
	if s.NamesOnly || len(diff) == 0 {
		return nil
	}
	return strings.Split(s.text(strings.Join(diff, "\n")), "\n")
}

// printAgentEnd is for a background agent. Another's end is that of its call.
func (l *Log) printAgentEnd(r *runs.Run, a *runs.Agent) {
	if !a.Background || a.Status == events.TaskUnknown || a.Status == events.TaskCompleted && l.Density == Quiet {
		return
	}
	st := step{label: a.Label, labelInk: agentInk(a), tool: string(a.Status), toolCells: r.Dialect.ToolNameLength, subject: a.Description, outcome: agentCalls(r, a), elapsed: durationIf(a.Duration, a.Timed)}
	st.mark, st.ink = agentMark(a.Status)
	l.printStep(st)
	if a.Status == events.TaskFailed {
		l.printOutput(a.Summary, failureLines)
	}
}

func planCount(items []events.Todo) string {
	done := 0
	for _, item := range items {
		if item.Status == "completed" {
			done++
		}
	}
	return strconv.Itoa(done) + "/" + strconv.Itoa(len(items)) + " done"
}

// planProgress gives the count and the item in hand, which is untrusted.
func planProgress(items []events.Todo) string {
	var next string
	for _, item := range items {
		if item.Status == "in_progress" {
			next = item.Text
			break
		}
		if item.Status != "completed" && next == "" {
			next = item.Text
		}
	}
	return join(" · ", planCount(items), next)
}
