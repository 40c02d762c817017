// Package term holds the views for people at a terminal, or reading a log.
package term

import (
	"bufio"
	"cmp"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// Style holds the settings that the views share. The zero value is plain text
// with nothing masked.
type Style struct {
	safe.Guard
	Color bool
	// Width is that of the terminal, or 0 if there is none.
	Width int
}

// columns returns the width to lay out for.
func (s Style) columns() int {
	const withoutTerminal = 240
	if s.Width <= 0 {
		return withoutTerminal
	}
	return max(s.Width, 20)
}

// An ink is a colour or an emphasis. Only the terminal's own basic colours are
// used, since its theme makes them legible on its background.
type ink uint8

const (
	plain ink = iota
	bold
	faint
	italic
	red
	green
	yellow
	cyan
	magenta
	blue
	boldRed
	boldGreen
	boldYellow
)

// escapes holds what goes before and after the text in each ink.
var escapes = sync.OnceValue(func() (all [boldYellow + 1][2]string) {
	for i, attributes := range [][]color.Attribute{
		bold:       {color.Bold},
		faint:      {color.Faint},
		italic:     {color.Italic},
		red:        {color.FgRed},
		green:      {color.FgGreen},
		yellow:     {color.FgYellow},
		cyan:       {color.FgCyan},
		magenta:    {color.FgMagenta},
		blue:       {color.FgBlue},
		boldRed:    {color.Bold, color.FgRed},
		boldGreen:  {color.Bold, color.FgGreen},
		boldYellow: {color.Bold, color.FgYellow},
	} {
		c := color.New(attributes...)
		c.EnableColor()
		all[i][0], all[i][1], _ = strings.Cut(c.Sprint("\x00"), "\x00")
	}
	return all
})

func (s Style) paint(i ink, text string) string {
	if !s.Color || i == plain || text == "" {
		return text
	}
	around := escapes()[i]
	return around[0] + text + around[1]
}

// agentInk avoids red and green, which stand for outcomes.
func agentInk(a *runs.Agent) ink {
	if a.Number == 0 {
		return bold
	}
	return [...]ink{cyan, magenta, blue, yellow}[(a.Number-1)%4]
}

// fit cuts a line that is already safe, and may be painted, to the terminal.
func (s Style) fit(line string) string {
	if s.Width <= 0 {
		return line
	}
	return ansi.Truncate(line, s.Width, "…")
}

// A printer writes lines in a style.
type printer struct {
	Style
	w *bufio.Writer
}

func (p printer) print(parts ...string) {
	for _, part := range parts {
		_, _ = p.w.WriteString(part)
	}
}

func (p printer) println(parts ...string) {
	p.print(parts...)
	_ = p.w.WriteByte('\n')
}

// printWrapped prints safe text behind lead, with later lines behind indent.
func (p printer) printWrapped(lead, indent string, i ink, text string) {
	for line := range strings.SplitSeq(text, "\n") {
		for _, row := range p.wrap(line, cells.Width(indent)) {
			p.println(lead, p.paint(i, row))
			lead = indent
		}
	}
}

func callInk(status events.CallStatus) ink {
	switch status {
	case events.CallOK:
		return green
	case events.CallError, events.CallDenied:
		return red
	case events.CallSkipped:
		return faint
	default:
		return yellow
	}
}

func outcomeInk(outcome filters.Outcome) ink {
	switch outcome {
	case filters.Pass:
		return boldGreen
	case filters.Fail:
		return boldRed
	default:
		return boldYellow
	}
}

func agentMark(status events.TaskStatus) (string, ink) {
	switch status {
	case events.TaskCompleted:
		return "✓", green
	case events.TaskFailed:
		return "✗", red
	case events.TaskStopped, runs.Unfinished:
		return "…", yellow
	default:
		return "·", faint
	}
}

func (s Style) verdictCell(outcome filters.Outcome, cause filters.Check) string {
	switch outcome {
	case filters.Pass:
		return s.paint(green, "✓ pass")
	case filters.Fail:
		return s.paint(red, "✗ "+cmp.Or(string(cause), "fail"))
	default:
		return s.paint(yellow, "? unknown")
	}
}
