package term

import (
	"bufio"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// maxListed is how many findings of one kind are printed for people to read.
const maxListed = 100

// A listing counts the findings of each kind that have been printed.
type listing map[[2]string]int

// admit returns what to print for a finding: itself, a last word, or nothing.
func (l listing) admit(f filters.Finding) (_ filters.Finding, shown bool) {
	kind := [2]string{string(f.Check), string(f.Level)}
	l[kind]++
	if l[kind] == maxListed+1 {
		const message = "there are more of these, which gate --json lists"
		return filters.Finding{Check: f.Check, Level: f.Level, Message: message}, true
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
	n.note(n.Place(source, line), n.Line(message, 2000))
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
	n.note(n.Place(f.Source, f.Line), check, phrase.Finding(n.Guard, f))
	if f.Advice != "" && !n.advised[f.Advice] {
		n.advised[f.Advice] = true
		n.note(n.paint(faint, "hint: "+n.Line(f.Advice, phrase.MaxDetail)))
	}
}

func (n *Notes) note(parts ...string) {
	if n.data != nil {
		_ = n.data.Flush() // The error stays with the writer.
		defer n.w.Flush()
	}
	n.println("streamq: ", phrase.Join(": ", parts...))
}

// printFinding prints a finding where findings are the output.
func (p printer) printFinding(f filters.Finding, withAdvice bool) {
	mark := "✗ "
	markInk := boldRed
	if f.Level == filters.LevelWarn {
		mark = "! "
		markInk = boldYellow
	}
	check := p.paint(markInk, mark+string(f.Check))
	place := p.paint(faint, p.Place(f.Source, f.Line))
	p.printWrapped("", "  ", plain, phrase.Join("  ", check, phrase.Finding(p.Guard, f), place))
	if withAdvice && f.Advice != "" {
		p.printWrapped("  ", "  ", faint, p.Line(f.Advice, phrase.MaxDetail))
	}
}

func (p printer) printHeadline(v filters.Verdict) {
	headline := p.paint(outcomeInk(v.Outcome), phrase.Headline(v))
	p.printWrapped("", "  ", plain, phrase.Join("  ", headline, phrase.Figures(v.Totals)))
}
