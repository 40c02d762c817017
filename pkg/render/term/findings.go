package term

import (
	"bufio"
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// Notes are the messages that go to standard error, beside a command's data.
type Notes struct {
	printer
	advised map[string]bool
	data    *bufio.Writer
}

// NewNotes returns notes that go to w. If data is not nil, it and w are flushed
// in turn, which suits a terminal or a log that takes both.
func NewNotes(w *bufio.Writer, style Style, data *bufio.Writer) *Notes {
	return &Notes{printer{style, w}, map[string]bool{}, data}
}

// At prints a message about a place, either part of which may be missing.
func (n *Notes) At(source string, line int, message string) {
	n.note(n.Place(source, line), n.Line(message, 2000))
}

// LeftOut says that some logs were not read, as they have not changed for a time.
func (n *Notes) LeftOut(logs int, recent time.Duration) {
	span := strings.NewReplacer("m00s", "m", "h00m", "h").Replace(phrase.Clock(recent))
	n.note("left out " + phrase.Plural(logs, "log") + " with no change in the last " + span + "; --recent 0 reads all")
}

// Findings returns a view that prints the findings as notes, with each piece of advice once.
func (n *Notes) Findings() render.View { return newFindingQueue(n.Guard, n.noteGroup) }

func (n *Notes) noteGroup(group *phrase.Group) {
	check := n.paint(red, string(group.Check))
	if group.Level == filters.LevelWarn {
		check = n.paint(yellow, "warning: "+string(group.Check))
	}
	run := ""
	if group.Run > 0 {
		run = n.paint(faint, "("+phrase.RunName(group.Run)+")")
	}
	for _, c := range group.Cases[:min(len(group.Cases), groupCases)] {
		n.note(n.Place(c.Source, c.Line), check, phrase.Join(" ", n.caseText(group, c), phrase.Times(c.Count), run))
	}
	if more := group.CountAfter(groupCases); more > 0 {
		n.note(check, andMore(more))
	}
	if group.Advice != "" && !n.advised[group.Advice] {
		n.advised[group.Advice] = true
		n.note(n.paint(faint, "hint: "+group.Advice))
	}
}

func (n *Notes) note(parts ...string) {
	if n.data != nil {
		_ = n.data.Flush() // The error stays with the writer.
		defer n.w.Flush()
	}
	n.println("streamq: ", phrase.Join(": ", parts...))
}

// groupCases is how many different findings of a group are listed.
const groupCases = 4

// printGroup prints findings where they are the output. run names their run, or is empty.
func (p printer) printGroup(group *phrase.Group, run string) {
	if len(group.Cases) == 1 {
		c := group.Cases[0]
		place := p.paintWords(faint, phrase.Join(", ", run, p.Place(c.Source, c.Line)))
		p.printWrapped("", "  ", plain, phrase.Join("  ", p.checkName(group), c.Text(), place))
	} else {
		p.println(phrase.Join("  ", p.checkName(group), p.paint(faint, run)))
		p.printCases(group)
	}
	if group.Advice != "" {
		p.printWrapped("  ", "  ", faint, group.Advice)
	}
}

// printCases gives each a line. Only the first has its file, unless a later one has another.
func (p printer) printCases(group *phrase.Group) {
	source := ""
	for _, c := range group.Cases[:min(len(group.Cases), groupCases)] {
		place := p.Place(c.Source, c.Line)
		if c.Source == source && c.Line > 0 {
			place = "line " + strconv.Itoa(c.Line)
		}
		source = c.Source
		text := p.caseText(group, c)
		p.printWrapped("  ", "    ", plain, phrase.Join("  ", text, phrase.Times(c.Count), p.paintWords(faint, place)))
	}
	if more := group.CountAfter(groupCases); more > 0 {
		p.println("  ", p.paint(faint, andMore(more)))
	}
}

func andMore(n int) string {
	return "… and " + phrase.Grouped(int64(n)) + " more, which gate --json lists"
}

// caseText cuts a finding to about a line, if it is one of many.
func (s Style) caseText(group *phrase.Group, c phrase.Case) string {
	if len(group.Cases) <= groupCases {
		return c.Text()
	}
	return cells.Clip(c.Text(), max(s.columns()-20, 60))
}

func (s Style) checkName(group *phrase.Group) string {
	name := phrase.Join(" ", string(group.Check), group.Times())
	if group.Level == filters.LevelWarn {
		return s.paint(boldYellow, "! "+name)
	}
	return s.paint(boldRed, "✗ "+name)
}

// printHeadline prints a verdict with its figures. run names its run, or is empty.
func (p printer) printHeadline(v filters.Verdict, run string) {
	headline := p.paint(outcomeInk(v.Outcome), phrase.Headline(v))
	p.printWrapped("", "  ", plain, phrase.Join("  ", headline, phrase.Join(" · ", run, phrase.Figures(v.Totals))))
}
