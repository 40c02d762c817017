package render

import (
	"strings"

	"github.com/streamq/streamq/pkg/runs"
)

// prose is the block of text that a [Log] is printing.
type prose struct {
	speaker  *runs.Agent
	thinking bool
	cleaner  cleaner
	markup   markup
	line     []byte // the unfinished line, clean but not masked
	shown    int    // how much of it has been printed
	midLine  bool   // in the output
	blanks   int    // blank lines that are owed if more text comes
	started  bool
	inKey    bool // between the first and the last line of a private key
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
		p.speaker, p.thinking = u.Agent, u.Thinking
		for piece := range strings.Lines(p.cleaner.clean(u.Text)) {
			piece, ended := strings.CutSuffix(piece, "\n")
			if p.line = append(p.line, piece...); ended {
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
	if l.prose.speaker != nil {
		l.endProseLine()
		l.prose = prose{line: l.prose.line}
	}
}

func (l *Log) endProseLine() {
	p := &l.prose
	line := string(p.line)
	secrets, _ := l.Masker.find(line)
	if p.inKey {
		secrets, p.inKey = []span{{0, len(line)}}, !strings.Contains(line, keyEnds)
	} else if l.Masker != nil && opensKey(line) {
		p.inKey = strings.Count(line, keyEnds) == 1
	}
	rest := without(line, p.shown, len(line), secrets)
	switch {
	case strings.TrimSpace(line) == "" && p.shown == 0:
		p.blanks++
	case l.printsWholeLines():
		l.oweBlanks()
		for _, row := range l.proseRows(rest, &p.markup) {
			l.println(row)
		}
	default:
		l.printPart(rest)
		l.endPart()
	}
	p.line, p.shown = p.line[:0], 0
}

// oweBlanks prints one blank line for any between two lines of a block.
func (l *Log) oweBlanks() {
	if p := &l.prose; p.started && p.blanks > 0 {
		l.println()
	}
	l.prose.started, l.prose.blanks = true, 0
}

// proseLead goes before each line of the block.
func (l *Log) proseLead() string {
	lead := "  "
	if a := l.prose.speaker; a.Parent != nil {
		lead += padRight(l.paint(agentInk(a), a.Label), labelCells) + " "
	}
	if l.prose.thinking {
		lead += l.paint(faint, "┊ ")
	}
	return lead
}

// proseRows formats and wraps a line that is already safe.
func (l *Log) proseRows(line string, m *markup) []string {
	lead, hanging := l.proseLead(), 0
	if line = expandTabs(line); !l.prose.thinking {
		line, hanging = m.format(l.Style, line)
	}
	rows := strings.Split(l.wrap(line, cells(lead)+hanging), "\n")
	for i, row := range rows {
		if l.prose.thinking {
			row = l.paint(faint, row)
		}
		if rows[i] = lead + row; i > 0 {
			rows[i] = lead + spaces(hanging) + row
		}
	}
	return rows
}

// settledProse returns what is new in the unfinished line, as far as no later
// text can turn it into a secret.
func (l *Log) settledProse() (text string, end int) {
	p := &l.prose
	line := string(p.line)
	secrets, end := l.Masker.settled(line)
	if p.inKey || end <= p.shown || strings.TrimSpace(line) == "" {
		return "", p.shown
	}
	return without(line, p.shown, end, secrets), end
}

// Flush prints the unfinished line of text, where no footer shows it.
func (l *Log) Flush() {
	if l.printsWholeLines() || l.prose.speaker == nil {
		return
	}
	var text string
	text, l.prose.shown = l.settledProse()
	l.printPart(text)
}

func (l *Log) printPart(text string) {
	if text != "" && !l.prose.midLine {
		l.oweBlanks()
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
	l.Flush()
	l.endPart()
}

// printsWholeLines is true on a terminal, where a line is wrapped and formatted.
func (l *Log) printsWholeLines() bool { return l.Footer || l.Width > 0 }
