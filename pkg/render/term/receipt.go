package term

import (
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// How much a receipt lists.
const (
	receiptGroups = 30
	receiptAgents = 12
)

// A receipt sums up a run.
type receipt struct {
	run     *runs.Run
	verdict filters.Verdict
	// name is empty for the only run of an input.
	name string
}

// Finding keeps a finding that no run's verdict will bring, for the next receipt. Among
// labelled lines it is printed at once, as the label would be that of another run.
func (l *Log) Finding(f filters.Finding) {
	isLate := f.Run != 0 && !l.unsummed[f.Run]
	if (f.Run == 0 || isLate) && len(l.looseFindings) < filters.MaxFindings {
		l.looseFindings = append(l.looseFindings, f)
	}
	if l.isLabelling {
		l.printFindings(nil)
	}
}

// RunVerdict implements [render.View]. Without labels the receipt waits for the next
// run, since that of an input's only run gives the verdict on the whole.
func (l *Log) RunVerdict(r *runs.Run, verdict filters.Verdict) {
	delete(l.unsummed, r.Number)
	l.due = &receipt{r, verdict, phrase.RunName(r.Number)}
	if l.isLabelling {
		l.printDueReceipt()
	}
}

// printDueReceipt sums up a run that is not the last.
func (l *Log) printDueReceipt() {
	if l.due == nil {
		return
	}
	l.isMuted = false
	l.labelled(func() { l.printReceipt(*l.due) })
	if !l.isLabelling {
		l.println()
	}
	l.receipts++
	if l.due.verdict.Outcome == filters.Fail {
		l.failures++
	}
	l.due = nil
}

// Finish implements [render.View].
func (l *Log) Finish(verdict filters.Verdict) {
	switch {
	case l.due == nil:
		l.printFindingsUnderRule(nil)
		l.printHeadline(verdict, "")
	case verdict.Totals.Runs == 1:
		verdict.Findings = l.due.verdict.Findings
		l.printReceipt(receipt{run: l.due.run, verdict: verdict})
	default:
		l.printDueReceipt()
		l.printHeadline(verdict, "")
	}
}

func (l *Log) printReceipt(of receipt) {
	r := of.run
	l.printFindingsUnderRule(of.verdict.Findings)
	l.printTimeline(r)
	if files := phrase.ChangedFiles(l.Guard, l.touched[r.Number].List(), 120); files != "" {
		l.printWrapped("  ", "    ", faint, files)
	}
	delete(l.touched, r.Number)
	l.printHeadline(of.verdict, of.name)
	if resume := phrase.Resume(l.Guard, r); resume != "" {
		l.println("  ", l.paint(faint, resume))
	}
}

func (l *Log) printFindingsUnderRule(findings []filters.Finding) {
	l.endProse()
	l.println(l.rule())
	l.printFindings(findings)
}

// printFindings prints findings, and those that were waiting for a receipt.
func (l *Log) printFindings(findings []filters.Finding) {
	groups := phrase.Groups(l.Guard, slices.Concat(findings, l.looseFindings))
	l.looseFindings = nil
	for _, group := range groups[:min(len(groups), receiptGroups)] {
		run := ""
		if l.due == nil || group.Run != l.due.run.Number {
			run = phrase.RunName(group.Run)
		}
		l.printGroup(group, run)
	}
	if len(groups) > receiptGroups {
		l.println(l.paint(faint, "… and more findings, which gate --json lists"))
	}
}

func (s Style) rule() string {
	return s.paint(faint, strings.Repeat("─", min(s.columns(), outcomeColumn+outcomeCells+timeCells+1)))
}

// printTimeline draws a bar for each agent over the run's time, where that is known.
func (p printer) printTimeline(r *runs.Run) {
	if len(r.Subagents) == 0 && !r.Main.Timed {
		return
	}
	t := &table{align: "llrr"}
	for a, depth := range r.Main.Walk() {
		if len(t.rows) == receiptAgents {
			t.add(p.paint(faint, "  … and "+phrase.Plural(len(r.Subagents)+1-receiptAgents, "more agent")))
			break
		}
		mark, markInk := agentMark(a.Status)
		name := p.paint(markInk, mark) + " " + cells.Spaces(min(depth, 4)) + p.paint(agentInk(a), a.Label)
		t.add(name, p.lifeBar(r, a), phrase.DurationIf(a.Duration, a.Timed), phrase.AgentCalls(r, a))
	}
	p.printTable(t)
}

// lifeBar draws when in its run an agent was at work, or nothing if that is not known.
func (s Style) lifeBar(r *runs.Run, a *runs.Agent) string {
	from, to, known := phrase.Extent(r, a.Started, a.Duration, a.Timed)
	if a == r.Main && (known || a.Timed) {
		from = 0
		to = 1
	} else if !known {
		return ""
	}
	width := max(min(s.columns(), 80)-36, 8)
	before := min(int(from*float64(width)), width-1)
	length := max(min(int(to*float64(width)+0.5), width)-before, 1)
	return s.paint(faint, strings.Repeat("·", before)) +
		s.paint(agentInk(a), strings.Repeat("━", length)) +
		s.paint(faint, strings.Repeat("·", width-before-length))
}
