package explain

import (
	"cmp"
	"slices"
	"sort"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Point is one reply of the main agent.
type Point struct {
	Line   int
	Tokens events.Tokens
	// Cost is an estimate where it is the reply's share of the run's.
	Cost events.Cost
	// Compacted is true if the context was compacted since the reply before.
	Compacted bool
	// Missed counts the tokens that were in the cache, and had to be sent anew.
	Missed int64
}

// A history ties the calls of the main agent to its replies.
type history struct {
	main    *runs.Agent
	points  []Point
	byID    map[string]int
	partial bool
}

func newHistory(r *runs.Run) history {
	h := history{main: mainOf(r), byID: map[string]int{}}
	var last *runs.Reply
	for _, reply := range r.Story.Replies {
		if reply.Agent != h.main || reply.Side || reply.Tokens.Context() == 0 {
			continue
		}
		p := Point{Line: reply.Line, Tokens: reply.Tokens, Cost: reply.Cost}
		if last != nil {
			p.Compacted = slices.ContainsFunc(r.Story.Steps[last.Step:reply.Step], func(s runs.Step) bool {
				return s.Kind == events.Compaction && s.Agent == h.main && !s.Notice.Trouble
			})
			if !p.Compacted {
				p.Missed = missed(last.Tokens, reply.Tokens)
			}
		}
		if reply.ID != "" {
			h.byID[reply.ID] = len(h.points)
		}
		h.points = append(h.points, p)
		last = reply
	}
	h.partial = len(h.byID) > 0 && slices.ContainsFunc(r.Story.Calls, func(c *runs.Call) bool {
		_, measured := h.byID[c.Reply]
		return c.Agent == h.main && c.Reply != "" && !measured
	})
	return h
}

// missed returns how much of the cache a reply did not get, if that is most of it.
func missed(before, now events.Tokens) int64 {
	const least = 1000
	cached := min(before.CacheRead+before.CacheWrite, now.Context())
	if lost := cached - now.CacheRead; lost >= least && lost > cached/2 {
		return lost
	}
	return 0
}

// replyOf returns the index of the reply that made a call, if the main agent did.
func (h history) replyOf(c *runs.Call) (index int, ok bool) {
	if c.Agent != h.main {
		return 0, false
	}
	if c.Reply != "" && len(h.byID) > 0 {
		index, ok = h.byID[c.Reply]
		return index, ok
	}
	after := sort.Search(len(h.points), func(i int) bool { return h.points[i].Line > c.Line })
	return after - 1, after > 0
}

// An Output is what a call gave back to the model.
type Output struct {
	Call
	Bytes int
	// Tokens is its share, by size, of what the context grew by. It is 0 if unknown.
	Tokens int64
	// Reply is the number of the first reply that had it in its context, from 1, and
	// Replies how many did before a compaction or the end. Both are 0 if unknown.
	Reply, Replies int
}

func largestOutputs(r *runs.Run, h history) []Output {
	bytesAfter := make([]int, len(h.points))
	for _, c := range r.Story.Calls {
		if i, ok := h.replyOf(c); ok {
			bytesAfter[i] += c.Outcome.Bytes
		}
	}
	var outputs []Output
	for _, c := range largest(r.Story.Calls, func(c *runs.Call) int64 { return int64(c.Outcome.Bytes) }) {
		o := Output{Call: callOf(r, c), Bytes: c.Outcome.Bytes}
		if i, ok := h.replyOf(c); ok && !h.partial && i+1 < len(h.points) && !h.points[i+1].Compacted {
			before, later := h.points[i].Tokens, h.points[i+1:]
			growth := max(later[0].Tokens.Context()-before.Total(), 0)
			// A token is at least a byte, so any further growth has another cause.
			o.Tokens = min(growth*int64(o.Bytes)/int64(bytesAfter[i]), int64(o.Bytes))
			o.Reply = i + 2
			o.Replies = len(later)
			if end := slices.IndexFunc(later, func(p Point) bool { return p.Compacted }); end >= 0 {
				o.Replies = end
			}
		}
		outputs = append(outputs, o)
	}
	return outputs
}

// largest returns the few items with the largest sizes above 0, in order.
func largest[T any](items []T, size func(T) int64) []T {
	items = slices.DeleteFunc(slices.Clone(items), func(item T) bool { return size(item) <= 0 })
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(size(b), size(a)) })
	return items[:min(len(items), maxListed)]
}
