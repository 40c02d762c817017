package term

import (
	"strings"

	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// prose is the block of text that a [Log] is printing.
type prose struct {
	speaker  *runs.Agent
	thinking bool
	cleaner  safe.Cleaner
	markup   markup
	masking  safe.Stream
	midLine  bool // in the output
	blanks   int  // blank lines that are owed if more text comes
	started  bool
}

func (l *Log) observeText(u *runs.Update) {
	p := &l.prose
	if u.Kind != runs.Spoke || u.Agent != p.speaker || u.Thinking != p.thinking {
		// Another agent's whole block need not break up the one being streamed.
		if p.speaker != nil && u.Agent != p.speaker {
			l.interject(u)
			return
		}
		l.endProse()
	}
	switch u.Kind {
	case runs.Abandoned:
		l.notice(u.Agent, "↺", yellow, "the text above was abandoned")
	case runs.Spoke:
		p.speaker = u.Agent
		p.thinking = u.Thinking
		p.masking.Masker = l.Masker
		for piece := range strings.Lines(p.cleaner.Clean(u.Text)) {
			piece, ended := strings.CutSuffix(piece, "\n")
			p.masking.Add(piece)
			if ended {
				l.endProseLine()
			}
		}
	}
}

func (l *Log) interject(u *runs.Update) {
	l.interrupt()
	streamed := l.prose
	l.prose = prose{}
	l.observeText(u)
	l.endProse()
	l.prose = streamed
}

func (l *Log) endProse() {
	if l.prose.speaker == nil {
		return
	}
	if !l.prose.masking.IsBlank() {
		l.endProseLine()
	}
	l.printWaitingRows()
	l.prose = prose{}
}

func (l *Log) endProseLine() {
	p := &l.prose
	isBlank := p.masking.IsBlank()
	rest := p.masking.EndLine()
	switch {
	case isBlank && !p.markup.inCode():
		l.printWaitingRows()
		p.blanks++
	case !l.printsWholeLines():
		l.printPart(rest)
		l.endPart()
	case p.thinking:
		l.printProseRows(wrapWords(expandTabs(rest), l.proseWidth()))
	default:
		l.printProseRows(p.markup.next(l.Style, expandTabs(rest), l.proseWidth()))
	}
}

func (l *Log) printWaitingRows() {
	if len(l.prose.markup.table) > 0 {
		l.printProseRows(l.prose.markup.flush(l.Style, l.proseWidth()))
	}
}

func (l *Log) printProseRows(rows []string) {
	for _, row := range l.withLead(l.foldRows(rows)) {
		l.printOwedBlank()
		l.println(row)
	}
}

// printOwedBlank prints one blank line in place of any that came between two lines of a block.
func (l *Log) printOwedBlank() {
	if p := &l.prose; p.started && p.blanks > 0 {
		l.println()
	}
	l.prose.started = true
	l.prose.blanks = 0
}

// proseLead goes before each line of the block.
func (l *Log) proseLead() string {
	lead := "  "
	if a := l.prose.speaker; a.Parent != nil {
		lead += cells.PadRight(l.paint(agentInk(a), a.Label), labelCells) + " "
	}
	if l.prose.thinking {
		lead += l.paint(faint, "┊ ")
	}
	return lead
}

// proseWidth is the room beside the lead. It is one less than there is, as in the footer.
func (l *Log) proseWidth() int { return max(l.columns()-1-cells.Width(l.proseLead()), minWrap) }

func (l *Log) withLead(rows []string) []string {
	lead := l.proseLead()
	for i, row := range rows {
		if l.prose.thinking {
			row = l.paint(faint, row)
		}
		rows[i] = lead + row
	}
	return rows
}

// unfinishedProse returns the rows of text that are not in the log yet, for the footer.
func (l *Log) unfinishedProse() []string {
	p := &l.prose
	if p.speaker == nil {
		return nil
	}
	text := expandTabs(p.masking.Peek())
	if p.thinking && text != "" {
		return l.withLead(wrapWords(text, l.proseWidth()))
	}
	return l.withLead(p.markup.preview(l.Style, text, l.proseWidth()))
}

// Flush implements [render.View].
func (l *Log) Flush() error {
	l.printUnfinishedLine()
	return nil
}

// printUnfinishedLine prints the line of text so far, where no footer shows it.
func (l *Log) printUnfinishedLine() {
	if l.printsWholeLines() || l.isLabelling || l.prose.speaker == nil {
		return
	}
	l.printPart(l.prose.masking.Ready())
}

func (l *Log) printPart(text string) {
	if text != "" && !l.prose.midLine {
		l.printOwedBlank()
		l.print(l.proseLead())
		l.prose.midLine = true
	}
	l.print(text)
}

func (l *Log) endPart() {
	if l.prose.midLine {
		l.println()
		l.prose.midLine = false
	}
}

// interrupt makes way for a line that is not text. It prints first what a
// flush would have, so that the log does not depend on when input arrived.
func (l *Log) interrupt() {
	l.printUnfinishedLine()
	l.endPart()
}

// printsWholeLines is true on a terminal, where a line is wrapped and formatted.
func (l *Log) printsWholeLines() bool { return l.Footer || l.Width > 0 }
