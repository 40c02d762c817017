package field

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Counts are the members of a record that hold token counts.
type Counts struct{ Input, CacheWrite, CacheRead, Output ndjson.Value }

// Tokens reads the counts as [TokenCount] does.
func (c Counts) Tokens(out *events.Sink) events.Tokens {
	return events.Tokens{
		Input:      TokenCount(c.Input, out),
		CacheWrite: OptionalCount(c.CacheWrite, out),
		CacheRead:  OptionalCount(c.CacheRead, out),
		Output:     TokenCount(c.Output, out),
	}
}

// OptionalCount also allows null, which a provider gives that has no cache, or no reasoning.
func OptionalCount(v ndjson.Value, out *events.Sink) int64 {
	if v.Kind() == ndjson.Null {
		return 0
	}
	return TokenCount(v, out)
}

// TokenCount is [Count] for one that a total rests on. It tells out if v is there but is no count.
func TokenCount(v ndjson.Value, out *events.Sink) int64 {
	if n := Count(v); n > 0 || v.Kind() == ndjson.Absent || string(v.Raw()) == "0" {
		return n
	}
	if f, ok := number(v).Float(); !ok || f != 0 {
		out.Undercounted = true
	}
	return 0
}
