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
			if head := oneLine(g.Text(untrusted[:enough+end])); cells.Width(head) > width {
				return cells.Clip(head, width)
			}
		}
	}
	return cells.Clip(oneLine(g.Text(untrusted)), width)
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

// Place returns FILE:LINE, or as much of it as is known.
func (g Guard) Place(source string, line int) string {
	source = g.Line(source, 1000)
	if source == "" || line == 0 {
		return source
	}
	return source + ":" + strconv.Itoa(line)
}

// DiffLines makes a diff safe as a whole, since a secret can span its lines.
func (g Guard) DiffLines(diff []string) []string {
	if g.NamesOnly || len(diff) == 0 {
		return nil
	}
	return strings.Split(g.Text(strings.Join(diff, "\n")), "\n")
}

// Shorten keeps the start and the end of safe text that is over limit bytes.
func Shorten(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head := strings.ToValidUTF8(text[:limit/2], "")
	tail := strings.ToValidUTF8(text[len(text)-limit/2:], "")
	return head + "\n… " + strconv.Itoa(len(text)-len(head)-len(tail)) + " bytes left out …\n" + tail
}

// ShellWord quotes text that is shown as part of a command to paste.
func ShellWord(text string) string {
	if endOf(text, 0, func(b byte) bool { return isAlphanumeric(b) || b == '-' || b == '_' }) == len(text) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
