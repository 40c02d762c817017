package render

import (
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// receipts holds what a [Log] has yet to sum up. A run's receipt waits for the
// next run or the verdict, since findings about it can come after its end.
type receipts struct {
	due      *runs.Run
	findings []filters.Finding
}

// How much a receipt lists.
const (
	receiptFindings = 30
	receiptAgents   = 12
)

// Finding keeps a finding for the receipt.
func (l *Log) Finding(f filters.Finding) {
	if len(l.receipts.findings) < filters.MaxFindings || f.Run == 0 {
		l.receipts.findings = append(l.receipts.findings, f)
	}
}

// Finish implements [View].
func (l *Log) Finish(v filters.Verdict) { l.printReceipt(&v) }

// printReceipt sums up the run that is due, if any, or with a verdict all that is left.
func (l *Log) printReceipt(v *filters.Verdict) {
	r := l.receipts.due
	if r == nil && v == nil {
		return
	}
	l.endProse()
	var own []filters.Finding
	l.receipts.due = nil
	l.receipts.findings = slices.DeleteFunc(l.receipts.findings, func(f filters.Finding) bool {
		if v == nil && f.Run > 0 && f.Run != r.Number {
			return false
		}
		own = append(own, f)
		return true
	})
	l.println(l.rule())
	l.printProblems(own)
	if r != nil {
		l.printTimeline(r)
	}
	if r != nil && (v == nil || v.Totals.Runs > 1) {
		l.printHeadline(filters.VerdictOf(r, own))
	}
	if r != nil && v != nil && v.Totals.Runs == 1 {
		l.printHeadline(*v)
	}
	if r != nil && r.Session != "" {
		l.println("  ", l.paint(faint, r.Dialect.ResumeCommand+" "+shellWord(l.name(r.Session))))
	}
	if v == nil || v.Totals.Runs > 1 {
		l.println()
	}
	if v != nil && (r == nil || v.Totals.Runs != 1) {
		l.printHeadline(*v)
	}
}

func (s Style) rule() string {
	return s.paint(faint, strings.Repeat("─", min(s.columns(), outcomeColumn+outcomeCells+timeCells+1)))
}

// shellWord quotes text that is shown as part of a command to paste.
func shellWord(text string) string {
	if endOf(text, 0, func(b byte) bool { return isAlphanumeric(b) || b == '-' || b == '_' }) == len(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}

func (p printer) printProblems(findings []filters.Finding) {
	findings = failuresFirst(findings)
	for i, f := range findings[:min(len(findings), receiptFindings)] {
		p.printFinding(f, i+1 == len(findings) || findings[i+1].Advice != f.Advice)
	}
	if more := len(findings) - receiptFindings; more > 0 {
		p.println(p.paint(faint, "… and "+plural(more, "more finding")+", which gate --json lists"))
	}
}

func failuresFirst(findings []filters.Finding) []filters.Finding {
	findings = slices.Clone(findings)
	slices.SortStableFunc(findings, func(a, b filters.Finding) int { return strings.Compare(string(a.Level), string(b.Level)) })
	return findings
}

// printTimeline draws a bar for each agent over the run's time, where that is known.
func (p printer) printTimeline(r *runs.Run) {
	if len(r.Subagents) == 0 && !r.Main.Timed {
		return
	}
	width := max(min(p.columns(), 80)-36, 8)
	t := &table{align: "llrr"}
	for a, depth := range r.Main.Walk() {
		if len(t.rows) == receiptAgents {
			t.add(p.paint(faint, "  … and "+plural(len(r.Subagents)+1-receiptAgents, "more agent")))
			break
		}
		var lane string
		if from, to, ok := extent(r, a.Started, a.Duration, a.Timed); ok || a == r.Main && a.Timed {
			if a == r.Main {
				from, to = 0, 1
			}
			before := min(int(from*float64(width)), width-1)
			length := max(min(int(to*float64(width)+0.5), width)-before, 1)
			lane = p.paint(faint, strings.Repeat("·", before)) + p.paint(agentInk(a), strings.Repeat("━", length)) +
				p.paint(faint, strings.Repeat("·", width-before-length))
		}
		mark, markInk := agentMark(a.Status)
		t.add(p.paint(markInk, mark)+" "+spaces(min(depth, 4))+p.paint(agentInk(a), a.Label), lane, durationIf(a.Duration, a.Timed), agentCalls(r, a))
	}
	p.printTable(t)
}

// extent places a stretch of time within a run, as two shares of the whole.
func extent(r *runs.Run, started time.Time, took time.Duration, timed bool) (from, to float64, ok bool) {
	whole := float64(r.Ended.Sub(r.Started))
	if started.IsZero() || whole <= 0 {
		return 0, 0, false
	}
	from, to = min(max(float64(started.Sub(r.Started))/whole, 0), 1), 1
	if timed {
		to = min(from+float64(took)/whole, 1)
	}
	return from, to, true
}
