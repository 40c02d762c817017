package term

import (
	"bufio"
	"bytes"
	"cmp"
	"path"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/runs"
)

// labels is how a [Log] tells apart the lines of runs that go on at once.
type labels struct {
	// isLabelling is true while runs may overlap, and for good once isSure that they do.
	isLabelling, isSure bool
	// widest is the width of the widest label so far.
	widest   int
	prefixer prefixer
	prefixed *bufio.Writer
}

// usualLabel is the width that labels start with, so that a new one seldom shifts the lines.
const usualLabel = 10

// A prefixer writes a prefix before each line.
type prefixer struct {
	w                *bufio.Writer
	prefix           string
	midLine, isMuted bool
}

func (p *prefixer) Write(text []byte) (int, error) {
	if p.isMuted {
		return len(text), nil
	}
	for line := range bytes.Lines(text) {
		if !p.midLine {
			_, _ = p.w.WriteString(p.prefix)
		}
		if !p.midLine && line[0] != '\n' {
			_ = p.w.WriteByte(' ')
		}
		_, _ = p.w.Write(line) // The error stays with the writer.
		p.midLine = line[len(line)-1] != '\n'
	}
	return len(text), nil
}

func (l *Log) startLabelling() {
	if l.isLabelling {
		return
	}
	l.interrupt()
	l.isLabelling = true
	l.widest = usualLabel
	l.prefixer.w = l.w
	l.prefixed = bufio.NewWriter(&l.prefixer)
}

// labelled calls show with the label of the run in hand before each line that it prints.
func (l *Log) labelled(show func()) {
	if !l.isLabelling || l.run == nil || l.w == l.prefixed {
		show()
		return
	}
	l.nameRun(l.runLog)
	l.prefixer.prefix = l.paint(runInk(l.run), cells.PadRight(l.label, l.widest)+" │")
	l.prefixer.isMuted = l.isMuted
	whole := l.printer
	l.w = l.prefixed
	if l.Width > 0 {
		l.Width = max(l.Width-l.widest-len(" | "), minWrap)
	}
	if l.monitor.introduced && !l.isHeaded {
		l.printHeading(l.run)
	}
	show()
	_ = l.prefixed.Flush() // A prefixer does not fail.
	l.printer = whole
}

// foldRows breaks the rows that a terminal would fold under the labels.
func (l *Log) foldRows(rows []string) (folded []string) {
	if !l.isLabelling || l.Width <= 0 {
		return rows
	}
	for _, row := range rows {
		folded = append(folded, strings.Split(ansi.Hardwrap(row, l.proseWidth(), true), "\n")...)
	}
	return folded
}

// runInk avoids red and green, which stand for outcomes.
func runInk(r *runs.Run) ink { return [...]ink{yellow, cyan, magenta, blue}[r.Number%4] }

// nameRun gives a run its label: its number, and the name that best tells it from the others.
func (l *Log) nameRun(of *runLog) {
	if of.isNamed {
		return
	}
	r := of.run
	of.isNamed = r.Setup != nil
	name := l.Name(l.nameOf(r))
	number := strconv.Itoa(r.Number) + " "
	room := min(max(l.columns()/6, 10), 24) - len(number)
	if extra := cells.Width(name) - room; extra > 0 {
		// Names in a series differ at their end.
		name = ansi.Truncate(name, room/2, "") + ansi.TruncateLeft(name, room/2+extra+1, "…")
	}
	of.label = number + name
	if of.isNamed || r.Counts.Calls > 0 {
		l.widest = max(l.widest, cells.Width(of.label))
	}
}

// nameOf returns the name of the run's own file, or else of its directory or its agent.
func (l *Log) nameOf(r *runs.Run) string {
	if l.Parallel && !r.Dialect.Saved {
		return logName(r.Source)
	}
	const compared = 100
	for _, other := range l.open[max(len(l.open)-compared, 0):] {
		if other.run.Dir() != r.Dir() || other.run.Dialect.Agent == r.Dialect.Agent {
			continue
		}
		// The directory does not tell the two apart, so it names neither.
		if !strings.HasSuffix(other.label, " "+other.run.Dialect.Name) {
			other.isNamed = false
			other.row = nil
		}
		return r.Dialect.Name
	}
	return cmp.Or(lastPart(r.Dir()), r.Dialect.Name)
}

// logName returns a file's name without its suffixes, or its folder's if that name says nothing.
func logName(file string) string {
	name := strings.TrimSuffix(strings.TrimSuffix(lastPart(file), ".gz"), ".zst")
	stem := cmp.Or(strings.TrimSuffix(name, path.Ext(name)), name)
	switch strings.ToLower(stem) {
	case "agent", "events", "log", "out", "output", "run", "session", "stdout", "stream", "transcript":
		folder := lastPart(file[:strings.LastIndexAny(file, `/\`)+1])
		return cmp.Or(strings.Trim(folder, "."), stem)
	}
	return stem
}

// lastPart returns the last name in a path of any system.
func lastPart(path string) string {
	path = strings.TrimRight(path, `/\`)
	return path[strings.LastIndexAny(path, `/\`)+1:]
}
