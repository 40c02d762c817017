// Package phrase holds the wording that the views share, so that a figure or a
// finding reads the same on a terminal, in a job summary and on the page.
package phrase

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
)

// Unknown stands for a figure that the input does not give.
const Unknown = "unknown"

// Join joins the parts that are not empty.
func Join(separator string, parts ...string) string {
	var out strings.Builder
	for _, part := range parts {
		if part != "" && out.Len() > 0 {
			out.WriteString(separator)
		}
		out.WriteString(part)
	}
	return out.String()
}

// Plural writes a count with its noun.
func Plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return Grouped(int64(n)) + " " + noun + "s"
}

// PluralIfAny is [Plural], or nothing for none.
func PluralIfAny(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return Plural(n, noun)
}

// CountIfAny writes a count before a word that has no plural, or nothing for none.
func CountIfAny(n int, what string) string {
	if n == 0 {
		return ""
	}
	return Grouped(int64(n)) + " " + what
}

// Grouped writes a count with commas.
func Grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// Rounded writes a count in about four characters.
func Rounded(n int64) string {
	value := float64(n)
	unit := ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if value < 999.5 {
			break
		}
		value /= 1000
		unit = next
	}
	if unit != "" && value < 99.95 {
		return strconv.FormatFloat(value, 'f', 1, 64) + unit
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + unit
}

// Duration writes a duration, to a precision that suits its length.
func Duration(d time.Duration) string {
	switch {
	case d < 100*time.Millisecond:
		return strconv.FormatInt(d.Milliseconds(), 10) + "ms"
	case d < 10*time.Second:
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "s"
	default:
		return Clock(d)
	}
}

// Clock writes a duration to the second.
func Clock(d time.Duration) string {
	switch seconds := int(max(d, 0).Seconds()); {
	case seconds < 60:
		return strconv.Itoa(seconds) + "s"
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds%3600/60)
	}
}

// DurationIf is [Duration], or nothing if it is not known.
func DurationIf(d time.Duration, known bool) string {
	if !known {
		return ""
	}
	return Duration(d)
}

// Millis is [Duration] for milliseconds, which are nil if unknown.
func Millis(ms *int64) string {
	if ms == nil {
		return Unknown
	}
	return Duration(time.Duration(*ms) * time.Millisecond)
}

// Money writes dollars, which are nil if unknown.
func Money(usd *float64) string {
	switch {
	case usd == nil:
		return Unknown
	case *usd > 0 && *usd < 1:
		return fmt.Sprintf("$%.4f", *usd)
	default:
		return fmt.Sprintf("$%.2f", *usd)
	}
}

// Bytes writes a size.
func Bytes(n int) string {
	if n < 1000 {
		return fmt.Sprintf("%d B", n)
	}
	text := Rounded(int64(n))
	return text[:len(text)-1] + " " + text[len(text)-1:] + "B"
}

// Cost writes an amount, with ~ for an estimate.
func Cost(c events.Cost) string {
	switch {
	case !c.Known:
		return Unknown
	case c.Estimated:
		return "~" + Money(&c.USD)
	default:
		return Money(&c.USD)
	}
}

// CostIfKnown is [Cost], or nothing if it is not known.
func CostIfKnown(c events.Cost) string {
	if !c.Known {
		return ""
	}
	return Cost(c)
}

// Percent writes a share, which is nil if unknown.
func Percent(share *float64) string {
	if share == nil {
		return Unknown
	}
	return strconv.Itoa(int(*share*100+0.5)) + "%"
}
