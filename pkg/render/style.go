// Package render shows runs and verdicts: on a terminal, as JSON and CSV, to CI
// systems, and as a page. It is the one place where an agent's text is made
// safe and its secrets are masked.
//
// Views write to a [bufio.Writer] and leave its error to whoever flushes it.
package render

import (
	"bufio"
	"strings"
	"sync"

	"github.com/charmbracelet/x/ansi"
	"github.com/fatih/color"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// A View shows the updates of [runs.Follow], and then the verdict on them.
type View interface {
	// Want returns the parts of events that the view needs.
	Want() events.Want
	Observe(*runs.Update)
	Finish(filters.Verdict)
}

// Style holds the settings that all views share. The zero value is plain text
// with nothing masked.
type Style struct {
	Color bool
	// Width is that of the terminal, or 0 if there is none.
	Width int
	// Masker hides secrets. It may be nil.
	Masker *Masker
	// NamesOnly leaves out the arguments and output of tools.
	NamesOnly bool
}

// text makes an agent's text safe to show, keeping its lines.
func (s Style) text(untrusted string) string { return s.Masker.Mask(Clean(untrusted)) }

// line is text on one line of at most width cells. Masking comes first, since a
// clipped secret could no longer be recognised.
func (s Style) line(untrusted string, width int) string {
	// No secret or escape sequence outlasts a line, so later lines need no look.
	if enough := 2 * max(width, 0); len(untrusted) > enough {
		if end := strings.IndexByte(untrusted[enough:], '\n'); end >= 0 {
			if head := oneLine(s.text(untrusted[:enough+end])); cells(head) > width {
				return clip(head, width)
			}
		}
	}
	return clip(oneLine(s.text(untrusted)), width)
}

// name is line for a name, which is seldom long.
func (s Style) name(untrusted string) string { return s.line(untrusted, 200) }

// detail is line for what a tool was given or gave back.
func (s Style) detail(untrusted string, width int) string {
	return s.line(s.unlessNamesOnly(untrusted), width)
}

func (s Style) unlessNamesOnly(text string) string {
	if s.NamesOnly {
		return ""
	}
	return text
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
		bold: {color.Bold}, faint: {color.Faint}, italic: {color.Italic},
		red: {color.FgRed}, green: {color.FgGreen}, yellow: {color.FgYellow},
		cyan: {color.FgCyan}, magenta: {color.FgMagenta}, blue: {color.FgBlue},
		boldRed: {color.Bold, color.FgRed}, boldGreen: {color.Bold, color.FgGreen}, boldYellow: {color.Bold, color.FgYellow},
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
	for line := range strings.SplitSeq(p.wrap(text, cells(indent)), "\n") {
		p.println(lead, p.paint(i, line))
		lead = indent
	}
}

// wrap breaks text into lines that fit the terminal beside a margin.
func (s Style) wrap(text string, margin int) string {
	if s.Width <= 0 {
		return text
	}
	return ansi.Wrap(text, max(s.Width-margin, 10), "")
}
