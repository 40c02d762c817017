package field

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Counts are the members of a record that hold token counts.
type Counts struct{ Input, CacheWrite, CacheRead, Output ndjson.Value }

// Tokens reads the counts, and tells out if one is there but is no count.
func (c Counts) Tokens(out *events.Sink) events.Tokens {
	return events.Tokens{
		Input:      tokenCount(c.Input, out),
		CacheWrite: cacheCount(c.CacheWrite, out),
		CacheRead:  cacheCount(c.CacheRead, out),
		Output:     tokenCount(c.Output, out),
	}
}

// cacheCount allows null, which a provider without a cache gives.
func cacheCount(v ndjson.Value, out *events.Sink) int64 {
	if v.Kind() == ndjson.Null {
		return 0
	}
	return tokenCount(v, out)
}

func tokenCount(v ndjson.Value, out *events.Sink) int64 {
	if n := Count(v); n > 0 || v.Kind() == ndjson.Absent || string(v.Raw()) == "0" {
		return n
	}
	if f, ok := number(v).Float(); !ok || f != 0 {
		out.Undercounted = true
	}
	return 0
}
