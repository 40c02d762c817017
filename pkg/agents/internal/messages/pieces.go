package messages

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Delta decodes a content_block_delta. These are most of a stream's records, and
// few commands want them, so the envelope is read last.
func Delta(r *events.Record, event ndjson.Value, out *events.Sink) {
	if !out.Want.Has(events.WantDeltas) {
		return
	}
	delta := event.Get("delta")
	kind, text := events.TextDelta, delta.Get("text")
	if !text.Exists() && out.Want.Has(events.WantThinking) {
		kind, text = events.ThinkingDelta, delta.Get("thinking")
	}
	if len(text.Quoted()) > 0 {
		Begin(r, out)
		out.Block(kind, events.Block{Text: text.Text()})
	}
}

// A Joiner restores a character that the API split between two deltas, as the
// halves of a surrogate pair.
type Joiner struct{ firstHalf rune }

// Join corrects the text of a delta. It must see every delta of a session.
func (j *Joiner) Join(e *events.Event) {
	// A lone half has been decoded as the replacement character.
	const replacement, escape = string(utf8.RuneError), len(`\ud83d`)
	waiting := j.firstHalf
	j.firstHalf = 0
	text := e.Block.Text
	if waiting == 0 && !strings.HasSuffix(text, replacement) {
		return
	}
	delta := ndjson.Parse(e.Raw).Get("event").Get("delta")
	quoted := field.First(delta, "text", "thinking").Quoted()
	if waiting != 0 {
		joined := utf16.DecodeRune(waiting, surrogate(quoted[:min(escape, len(quoted))]))
		if joined != utf8.RuneError {
			text = strings.TrimPrefix(text, replacement)
		}
		text = string(joined) + text
	}
	if half := surrogate(quoted[max(len(quoted)-escape, 0):]); half != 0 && half < 0xdc00 {
		if rest, ok := strings.CutSuffix(text, replacement); ok {
			j.firstHalf = half
			text = rest
		}
	}
	e.Block.Text = text
}

// surrogate returns the half of a pair that an escape spells, or 0.
func surrogate(escape []byte) rune {
	digits, isEscape := strings.CutPrefix(string(escape), `\u`)
	n, err := strconv.ParseUint(digits, 16, 16)
	if !isEscape || err != nil || !utf16.IsSurrogate(rune(n)) {
		return 0
	}
	return rune(n)
}
