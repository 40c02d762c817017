package phrase

import (
	"strconv"

	"github.com/streamq/streamq/pkg/events"
)

// Retry gives "retry 2/10 in 3s: 529 overloaded", as far as that is known.
func Retry(attempt events.Attempt, wait string) string {
	text := "retry"
	if attempt.Number > 0 {
		text += " " + strconv.Itoa(attempt.Number)
	}
	if attempt.Number > 0 && attempt.Limit > 0 {
		text += "/" + strconv.Itoa(attempt.Limit)
	}
	return Join(": ", Join(" in ", text, wait), attempt.Cause)
}

// Compaction says how a compaction of the context went.
func Compaction(notice *events.Notice) string {
	switch {
	case notice.Trouble:
		return "could not compact the context"
	case notice.Tokens > 0:
		return "compacted a context of " + Rounded(notice.Tokens) + " tokens"
	default:
		return "compacted the context"
	}
}

// Fallback says that the model changed. The names in it are untrusted.
func Fallback(notice *events.Notice) string {
	return "the model changed from " + notice.Text + " to " + notice.Name
}
