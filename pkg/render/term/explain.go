package term

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// How much an explanation lists.
const (
	explainedRows = 5
	proseColumns  = 100
)

// An explained run is an explanation with the verdict.
type explained struct {
	explain.Explanation
	outcome  filters.Outcome
	cause    filters.Check
	failure  *filters.Finding // the first
	failures int
}

func explainRun(r *runs.Run, v filters.Verdict) *explained {
	return &explained{
		Explanation: explain.Of(r),
		outcome:     v.Outcome,
		cause:       v.Cause,
		failure:     phrase.Cause(v),
		failures:    v.Failures,
	}
}

// printProse wraps sentences, on a wide terminal too.
func (p printer) printProse(i ink, text string) {
	p.Width = min(p.Width, proseColumns)
	p.printWrapped("", "", i, text)
}

func (p printer) printExplanation(e *explained) {
	title := p.paint(bold, "Run "+strconv.Itoa(e.Run)) + "  " + p.verdictCell(e.outcome, e.cause)
	p.println(p.fit(title + "  " + p.paint(faint, phrase.Join(" · ", e.CLI, p.Name(e.Model), p.Name(e.Session)))))
	if e.failure != nil {
		p.println()
		text := sentence(p.Line(phrase.Finding(p.Guard, *e.failure), 2*proseColumns))
		if e.failures > 1 {
			text += " streamq gate lists all " + phrase.Plural(e.failures, "failure") + "."
		}
		p.printProse(plain, text)
	}
	for _, paragraph := range phrase.Diagnosis(p.Guard, &e.Explanation) {
		p.println()
		p.printProse(plain, paragraph)
	}
	p.printContextChart(e.Context)
	p.printOutputs(e.Outputs)
	p.printRepeats(e.Repeats)
	p.printSubagents(e.Subagents)
	p.printTime(&e.Explanation)
}

// sentence gives a clause a capital and a full stop.
func sentence(clause string) string {
	first, size := utf8.DecodeRuneInString(clause)
	return string(unicode.ToUpper(first)) + strings.TrimSuffix(clause[size:], ".") + "."
}

// printSection prints a table under its title, narrowing its first column to fit.
func (p printer) printSection(t *table) {
	if len(t.rows) < 2 {
		return
	}
	t.dropBlankColumns()
	t.squeeze(0, 16, p.columns())
	p.println()
	p.printTable(t)
}

func (s Style) newSection(align, title string, headings ...string) *table {
	t := s.headed(align, append([]string{""}, headings...)...)
	t.rows[0][0] = s.paint(bold, title)
	return t
}

func (s Style) callCell(c explain.Call) string {
	call := phrase.Join(" ", s.Name(phrase.ToolName(c.Tool)), s.Detail(c.Subject, 80))
	return "  " + phrase.Join(" › ", s.paint(cyan, c.Agent), call)
}

// ifAny writes a count, or nothing for 0.
func ifAny(n int) string {
	if n == 0 {
		return ""
	}
	return phrase.Grouped(int64(n))
}

func tokensIfAny(n int64) string {
	if n == 0 {
		return ""
	}
	return phrase.Rounded(n)
}

func (p printer) printOutputs(outputs []explain.Output) {
	t := p.newSection("lrrr", "Largest outputs", "Size", "Tokens", "From reply")
	for _, o := range outputs[:min(len(outputs), explainedRows)] {
		if o.Bytes >= max(1000, outputs[0].Bytes/100) {
			t.add(p.callCell(o.Call), phrase.Bytes(o.Bytes), tokensIfAny(o.Tokens), ifAny(o.Reply))
		}
	}
	p.printSection(t)
}

func (p printer) printRepeats(repeats []explain.Repeat) {
	t := p.newSection("lrrr", "Repeated calls", "Count", "Failed", "Cost")
	for _, r := range repeats[:min(len(repeats), explainedRows)] {
		cost := phrase.CostIfKnown(r.Cost)
		t.add(p.callCell(r.Call), ifAny(r.Count), ifAny(r.Failed), cost)
	}
	p.printSection(t)
}

func (p printer) printSubagents(subagents []explain.Subagent) {
	t := p.newSection("lrrrr", "Subagents", "Calls", "Tokens", "Cost", "Time")
	for _, s := range subagents[:min(len(subagents), explainedRows)] {
		mark, markInk := agentMark(s.Status)
		name := phrase.Join(" ", p.paint(markInk, mark), p.paint(cyan, s.Label), p.Detail(s.Description, 80))
		cost := phrase.CostIfKnown(s.Cost)
		t.add("  "+name, ifAny(s.Calls), tokensIfAny(s.Tokens), cost, phrase.DurationIf(s.Duration, s.Duration > 0))
	}
	if more := len(subagents) - explainedRows; more > 0 {
		t.add(p.paint(faint, "  … and "+phrase.Grouped(int64(more))+" more, which streamq tree lists"))
	}
	p.printSection(t)
}

func (p printer) printTime(e *explain.Explanation) {
	const barCells = 30
	if parts := phrase.TimeParts(e.Time); e.Time.Split && len(parts) > 1 {
		t := p.newSection("lrl", "Waiting for", "Time", " ")
		for _, part := range parts {
			share := float64(part.Time) / float64(e.Time.Total)
			t.add("  "+part.Name, phrase.Duration(part.Time), p.paint(blue, bar(share, barCells)))
		}
		p.printSection(t)
	}
	t := p.newSection("lr", "Slowest calls", "Time")
	for _, c := range e.Slowest[:min(len(e.Slowest), explainedRows)] {
		if c.Duration.Seconds() >= 1 && c.Duration >= e.Time.Tools/50 {
			t.add(p.callCell(c), phrase.Duration(c.Duration))
		}
	}
	p.printSection(t)
}
