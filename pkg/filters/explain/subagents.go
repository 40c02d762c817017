package explain

import (
	"cmp"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Subagent is one subagent's own part of a run.
type Subagent struct {
	Label, Description string
	Status             events.TaskStatus
	Calls              int
	// Tokens is 0, and Cost unknown, if the input does not show its replies.
	Tokens int64
	Cost   events.Cost
	// Duration is 0 if it is not known.
	Duration time.Duration
}

func subagents(r *runs.Run) []Subagent {
	spent := map[*runs.Agent]events.Spend{}
	for _, reply := range r.Story.Replies {
		spent[reply.Agent] = spent[reply.Agent].Plus(reply.Spend)
	}
	var all []Subagent
	for _, a := range r.Subagents {
		if a == mainOf(r) {
			continue
		}
		s := Subagent{Label: a.Label, Description: a.Description, Status: a.Status, Calls: a.Calls()}
		s.Tokens = spent[a].Tokens.Total()
		s.Cost = spent[a].Cost
		if a.Timed {
			s.Duration = a.Duration
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b Subagent) int {
		return cmp.Or(cmp.Compare(b.Cost.USD, a.Cost.USD), cmp.Compare(b.Tokens, a.Tokens),
			cmp.Compare(b.Duration, a.Duration))
	})
	return all
}
