// Package safe makes an agent's text safe to show: a terminal or a CI runner will
// not obey it, and the secrets in it are masked.
package safe

import (
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/render/internal/cells"
)

// A Guard makes an agent's text safe to show. The zero value masks nothing.
type Guard struct {
	// Masker hides secrets. It may be nil.
	Masker *Masker
	// NamesOnly leaves out the arguments and output of tools.
	NamesOnly bool
}

// Text makes an agent's text safe to show, keeping its lines.
func (g Guard) Text(untrusted string) string { return g.Masker.Mask(Clean(untrusted)) }

// Line is [Guard.Text] on one line of at most width cells. Masking comes first, since a
// clipped secret could no longer be recognised.
func (g Guard) Line(untrusted string, width int) string {
	// No secret or escape sequence outlasts a line, so later lines need no look.
	if enough := 2 * max(width, 0); len(untrusted) > enough {
		if end := strings.IndexByte(untrusted[enough:], '\n'); end >= 0 {
			if head := oneLine(g.head(untrusted[:enough+end], MaxLineBytes)); cells.Width(head) > width {
				return cells.Clip(head, width)
			}
		}
	}
	return cells.Clip(oneLine(g.head(untrusted, MaxLineBytes)), width)
}

// Name is [Guard.Line] for a name, which is seldom long.
func (g Guard) Name(untrusted string) string { return g.Line(untrusted, 200) }

// Detail is [Guard.Line] for what a tool was given or gave back.
func (g Guard) Detail(untrusted string, width int) string {
	return g.Line(g.UnlessNamesOnly(untrusted), width)
}

// UnlessNamesOnly returns text as it is, or nothing if only names are to be shown.
func (g Guard) UnlessNamesOnly(text string) string {
	if g.NamesOnly {
		return ""
	}
	return text
}

// Stray is [Guard.Detail] for a line of the input that is no event.
func (g Guard) Stray(untrusted string, width int) string {
	return g.Detail(g.Masker.maskStray(Clean(start(untrusted, margin))), width)
}

// Place returns FILE:LINE, or as much of it as is known.
func (g Guard) Place(source string, line int) string {
	source = g.Line(source, 1000)
	if source == "" || line == 0 {
		return source
	}
	return source + ":" + strconv.Itoa(line)
}

// DiffLines makes the lines of a diff safe in order, since a private key spans
// several. Each keeps its sign, and is cut to about [MaxLineBytes].
func (g Guard) DiffLines(diff []string) []string {
	if g.NamesOnly {
		return nil
	}
	stream := Stream{Masker: g.Masker}
	lines := make([]string, len(diff))
	for i, line := range diff {
		sign := " "
		if line != "" && oneOf(line[0], "+- ") {
			sign = line[:1]
			line = line[1:]
		}
		line = Clean(strings.TrimSuffix(start(line, MaxLineBytes), "\r"))
		lines[i] = sign + stream.Line(strings.ReplaceAll(line, "\n", " "))
	}
	return lines
}

// ShellWord quotes text that is shown as part of a command to paste.
func ShellWord(text string) string {
	if all(text, isNameByte) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
