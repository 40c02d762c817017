// Package cells measures and cuts text by its width on a terminal.
package cells

import (
	"encoding/binary"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

// Width returns the width on a terminal of text, which may be painted.
func Width(text string) int {
	if _, width, whole := measure(text, len(text)); whole {
		return width
	}
	return ansi.StringWidth(text)
}

// measure returns how much of text fits in limit cells, and its width. It stops
// at an escape sequence. Most text is ASCII, which needs no search for clusters.
func measure(text string, limit int) (length, width int, whole bool) {
	for length < len(text) {
		if rest := text[length:]; len(rest) > 8 && width+8 <= limit && IsPrintableASCII(rest) {
			length += 8
			width += 8
			continue
		}
		size := 1
		wide := 1
		if b := text[length]; b < ' ' {
			break
		} else if b >= utf8.RuneSelf || length+1 < len(text) && text[length+1] >= utf8.RuneSelf {
			var cluster string
			cluster, wide = ansi.FirstGraphemeCluster(text[length:], ansi.GraphemeWidth)
			size = len(cluster)
		}
		// Characters without width could otherwise make a line of any length.
		if width+wide > limit || length+size > 32*limit {
			break
		}
		length += size
		width += wide
	}
	return length, width, length == len(text)
}

// IsPrintableASCII tests eight bytes at once, and that no mark follows them.
func IsPrintableASCII(text string) bool {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	word := binary.LittleEndian.Uint64([]byte(text[:8]))
	return (word|(word-ones*' ')|(word+ones))&highs == 0 && text[8] < utf8.RuneSelf
}

// Clip cuts one line of clean text to width cells.
func Clip(text string, width int) string {
	if len(text) <= width {
		return text
	}
	if width <= 0 {
		return ""
	}
	length, used, _ := measure(text, width-1)
	if _, _, fits := measure(text[length:], width-used); fits {
		return text
	}
	return text[:length] + "…"
}

const blanks = "                                                                "

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string {
	if n > len(blanks) {
		return strings.Repeat(" ", n)
	}
	return blanks[:max(n, 0)]
}

// PadRight fills text up to width cells.
func PadRight(text string, width int) string { return text + Spaces(width-Width(text)) }

// PadLeft is [PadRight] with the spaces in front.
func PadLeft(text string, width int) string { return Spaces(width-Width(text)) + text }
