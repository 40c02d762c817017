package render

import (
	"bufio"
	"slices"
	"strconv"

	"github.com/streamq/streamq/pkg/filters"
)

// maxDetail is how many cells of an agent's text a finding shows.
const maxDetail = 600

// message returns what a finding says, on one safe line.
func (s Style) message(f filters.Finding) string {
	return join(": ", s.line(f.Message, maxDetail), s.detail(f.Detail, maxDetail))
}

// place returns FILE:LINE, or as much of it as is known.
func (s Style) place(source string, line int) string {
	if source = s.line(source, 1000); source == "" || line == 0 {
		return source
	}
	return source + ":" + strconv.Itoa(line)
}

// maxListed is how many findings of one kind are printed for people to read.
const maxListed = 100

// A listing counts the findings of each kind that have been printed.
type listing map[[2]string]int

// admit returns what to print for a finding: itself, a last word, or nothing.
func (l listing) admit(f filters.Finding) (_ filters.Finding, shown bool) {
	kind := [2]string{string(f.Check), string(f.Level)}
	if l[kind]++; l[kind] == maxListed+1 {
		return filters.Finding{Check: f.Check, Level: f.Level, Message: "there are more of these, which gate --json lists"}, true
	}
	return f, l[kind] <= maxListed
}

// Notes are the messages that go to standard error, beside a command's data.
type Notes struct {
	printer
	advised map[string]bool
	listed  listing
	data    *bufio.Writer
}

// NewNotes returns notes that go to w. If data is not nil, it and w are flushed
// in turn, which suits a terminal or a log that takes both.
func NewNotes(w *bufio.Writer, style Style, data *bufio.Writer) *Notes {
	return &Notes{printer{style, w}, map[string]bool{}, listing{}, data}
}

// At prints a message about a place, either part of which may be missing.
func (n *Notes) At(source string, line int, message string) {
	n.note(n.place(source, line), n.line(message, 2000))
}

// Finding prints a finding, with its advice unless that was given before.
func (n *Notes) Finding(f filters.Finding) {
	f, shown := n.listed.admit(f)
	if !shown {
		return
	}
	check := n.paint(red, string(f.Check))
	if f.Level == filters.LevelWarn {
		check = n.paint(yellow, "warning: "+string(f.Check))
	}
	n.note(n.place(f.Source, f.Line), check, n.message(f))
	if f.Advice != "" && !n.advised[f.Advice] {
		n.advised[f.Advice] = true
		n.note(n.paint(faint, "hint: "+n.line(f.Advice, maxDetail)))
	}
}

func (n *Notes) note(parts ...string) {
	if n.data != nil {
		_ = n.data.Flush() // The error stays with the writer.
		defer n.w.Flush()
	}
	n.println("streamq: ", join(": ", parts...))
}

// printFinding prints a finding where findings are the output.
func (p printer) printFinding(f filters.Finding, withAdvice bool) {
	mark, markInk := "✗ ", boldRed
	if f.Level == filters.LevelWarn {
		mark, markInk = "! ", boldYellow
	}
	p.printWrapped("", "  ", plain, join("  ", p.paint(markInk, mark+string(f.Check)), p.message(f), p.paint(faint, p.place(f.Source, f.Line))))
	if withAdvice && f.Advice != "" {
		p.printWrapped("  ", "  ", faint, p.line(f.Advice, maxDetail))
	}
}

// headline returns a verdict in a few words, such as "FAIL (2 failures)".
func headline(v filters.Verdict) (string, ink) {
	counts := join(", ", pluralIfAny(v.Failures, "failure"), pluralIfAny(v.Warnings, "warning"))
	word, wordInk := "✓ PASS", boldGreen
	switch {
	case v.Outcome == filters.Unknown:
		word, wordInk, counts = "? UNKNOWN", boldYellow, pluralIfAny(v.Warnings, "warning")
	case v.Retryable:
		word, wordInk, counts = "✗ FAIL", boldRed, counts+", worth retrying"
	case v.Outcome == filters.Fail:
		word, wordInk = "✗ FAIL", boldRed
	}
	if counts != "" {
		word += " (" + counts + ")"
	}
	return word, wordInk
}

func (p printer) printHeadline(v filters.Verdict) {
	word, wordInk := headline(v)
	p.printWrapped("", "  ", plain, join("  ", p.paint(wordInk, word), figures(v.Totals)))
}

// notChecked returns a line for each reason that some checks were not made.
// It leaves out a check whose finding has said so.
func (s Style) notChecked(v filters.Verdict) (lines []string) {
	at := map[string]int{}
	for _, check := range v.Checks {
		reason, skipped := v.NotChecked[check]
		said := func(f filters.Finding) bool { return f.Check == check && f.NotChecked }
		if !skipped || v.Totals.Runs == 0 || slices.ContainsFunc(v.Findings, said) {
			continue
		}
		if i, listed := at[reason]; listed {
			lines[i] += ", " + string(check)
		} else {
			at[reason], lines = len(lines), append(lines, "Not checked, as "+s.line(reason, maxDetail)+": "+string(check))
		}
	}
	return lines
}
