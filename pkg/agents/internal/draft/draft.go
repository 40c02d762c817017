// Package draft joins deltas into a whole block, for a stream that may not repeat them as one.
package draft

import (
	"bytes"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

// A Draft holds the deltas of one block. The zero value is empty.
type Draft struct {
	text []byte
	// whole is lent for each block in turn.
	whole *events.Event
}

// Add appends the text of a delta. The block has the origin of its first one.
func (d *Draft) Add(delta *events.Event) {
	if d.whole == nil {
		d.whole = &events.Event{Block: new(events.Block)}
	}
	if len(d.text) == 0 {
		d.whole.Origin = delta.Origin
		d.whole.Raw = nil
	}
	d.text = append(d.text, delta.Block.Text...)
}

// End emits the block as an event of a kind, unless it is blank, and empties the draft.
func (d *Draft) End(kind events.Kind, emit func(*events.Event)) {
	if len(bytes.TrimSpace(d.text)) > 0 {
		d.whole.Kind = kind
		*d.whole.Block = events.Block{Text: string(d.text)}
		emit(d.whole)
	}
	d.Discard()
}

// Discard empties the draft.
func (d *Draft) Discard() { d.text = d.text[:0] }

// Starts reports whether the draft has text, and a whole block starts with that.
func (d *Draft) Starts(block string) bool {
	return len(d.text) > 0 && strings.HasPrefix(block, string(d.text))
}
