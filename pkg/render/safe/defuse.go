package safe

import (
	"io"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Defuse returns a writer that keeps a CI runner from obeying what passes
// through it. GitHub reads "::" at the start of a line as a command, and it,
// Azure and TeamCity read "##[" or "##name[" anywhere. A space breaks both. In
// JSON, where only the second can occur, an escape does so and keeps the value.
func Defuse(w io.Writer, isJSON bool) io.Writer {
	d := &defuser{w: w, bracket: " ["}
	if isJSON {
		d.bracket = `\u005b`
	}
	return d
}

type defuser struct {
	w       io.Writer
	bracket string
	out     []byte

	midLine bool   // something other than white space or a first colon has come
	colon   bool   // that first colon
	hashes  int    // in a row, with only letters since
	letters bool   // since the hashes
	partial []byte // a character of several bytes, at the start of a line
}

// Write takes a piece at a time, so that a huge text is not copied whole.
func (d *defuser) Write(p []byte) (int, error) {
	written := 0
	for piece := range slices.Chunk(p, 64<<10) {
		if _, err := d.w.Write(d.defuse(piece)); err != nil {
			return written, err
		}
		written += len(piece)
	}
	return written, nil
}

func (d *defuser) defuse(p []byte) []byte {
	d.out = d.out[:0]
	for _, b := range p {
		if b == '\n' || b == '\r' {
			d.midLine = false
			d.colon = false
		} else if !d.midLine {
			d.startLine(b)
		}
		switch {
		case b == '[' && d.hashes >= 2:
			d.out = append(d.out, d.bracket...)
			d.hashes = 0
			continue
		case b == '#' && d.letters:
			d.hashes = 1
			d.letters = false
		case b == '#':
			d.hashes++
		case 'a' <= b|0x20 && b|0x20 <= 'z':
			d.letters = true
		default:
			d.hashes = 0
			d.letters = false
		}
		d.out = append(d.out, b)
	}
	return d.out
}

// startLine looks for the two colons past all that the runner trims or ignores.
func (d *defuser) startLine(b byte) {
	d.partial = append(d.partial, b)
	if !utf8.FullRune(d.partial) {
		return
	}
	r, _ := utf8.DecodeRune(d.partial)
	d.partial = d.partial[:0]
	switch {
	case b == ':' && d.colon:
		d.out = append(d.out, ' ')
		d.midLine = true
	case b == ':':
		d.colon = true
	case !unicode.IsSpace(r) && !unicode.In(r, unicode.Cf, unicode.Mn):
		d.midLine = true
	}
}
