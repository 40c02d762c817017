package events

import (
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
)

// A Report is the agent's own account of a turn.
type Report struct {
	Ending Ending
	// Answer is the final text as far as the agent repeats it here. It is never
	// error text, which is in Error.
	Answer, Error string
	// Transient is true if the error is one that a later try may not meet.
	Transient bool
	Payload   JSON
	Denials   []Call
	Duration  time.Duration
	// Unprompted is true if background work caused the turn.
	Unprompted bool
	// Anonymous is true if a failed subagent's report would look the same.
	Anonymous bool
	Subagents Tally
	// Calls is how many tools were called, shown or not; 0 if not given.
	Calls int

	// Totals run on from earlier reports of the session, as does Cost.
	Totals Spends
	Cost   Cost
	// Fresh, unless nil, is what Totals grew by.
	Fresh Spends
	// Own is the main agent's usage in this turn alone.
	Own Tokens
	// OmitsSubagents is true if the tokens of subagents are in none of these.
	OmitsSubagents bool
}

// Ending is how a turn ended.
type Ending uint8

// The endings of a turn.
const (
	Succeeded Ending = iota
	Errored
	LimitReached // of turns or money
	StoppedByHook
)

// A Tally counts a run's subagents by how they ended.
type Tally struct{ Started, Completed, Failed int }

// Tokens are counted alike for every agent: Input excludes the cached tokens,
// and Output includes thinking.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheWrite int64 `json:"cache_write"`
	CacheRead  int64 `json:"cache_read"`
	Output     int64 `json:"output"`
}

// Total returns the sum of all four counts.
func (t Tokens) Total() int64 { return t.Input + t.CacheWrite + t.CacheRead + t.Output }

// Plus returns the sum of t and u.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.CacheWrite + u.CacheWrite, t.CacheRead + u.CacheRead, t.Output + u.Output}
}

// Beyond returns what t has more than u, count by count.
func (t Tokens) Beyond(u Tokens) Tokens {
	return Tokens{max(t.Input-u.Input, 0), max(t.CacheWrite-u.CacheWrite, 0), max(t.CacheRead-u.CacheRead, 0), max(t.Output-u.Output, 0)}
}

// Covers reports whether no count of t is below that of u.
func (t Tokens) Covers(u Tokens) bool { return u.Beyond(t) == Tokens{} }

// withoutCached mends counts whose input includes the cache reads.
func (t Tokens) withoutCached() Tokens {
	t.Input = max(t.Input-t.CacheRead, 0)
	return t
}

// A Cost is an amount that may be unknown.
type Cost struct {
	USD   float64
	Known bool
}

// Plus returns the sum of what is known of c and d.
func (c Cost) Plus(d Cost) Cost { return Cost{c.USD + d.USD, c.Known || d.Known} }

// A Spend is the usage of one model, whose name may be empty.
type Spend struct {
	Model  string
	Tokens Tokens
	Cost   Cost
	// Provisional is true if more may have been spent than this says.
	Provisional bool
}

// Plus returns s with the tokens and cost of more added.
func (s Spend) Plus(more Spend) Spend {
	s.Tokens, s.Cost = s.Tokens.Plus(more.Tokens), s.Cost.Plus(more.Cost)
	return s
}

// Spends hold one [Spend] for each model.
type Spends []Spend

// Of returns the spend of a model, which is zero if it has none.
func (s Spends) Of(model string) Spend {
	for _, spend := range s {
		if spend.Model == model {
			return spend
		}
	}
	return Spend{}
}

// maxModels keeps the search in [Spends] short, whatever the input.
const maxModels = 200

// Add adds more to the spend of its model, and returns that model. Models past
// the first 200 count as one without a name.
func (s *Spends) Add(more Spend) string {
	for i, spend := range *s {
		if spend.Model == more.Model {
			(*s)[i] = spend.Plus(more)
			return more.Model
		}
	}
	if len(*s) >= maxModels && more.Model != "" {
		more.Model = ""
		return s.Add(more)
	}
	*s = append(*s, more)
	return more.Model
}

// Sum returns the spend of all the models together.
func (s Spends) Sum() (total Spend) {
	for _, spend := range s {
		total = total.Plus(spend)
	}
	return total
}

// maxAmount is beyond any real count or cost, and keeps sums from overflowing.
const maxAmount = 1 << 42

// number reads one that has been quoted too, as by a tool that rewrote the log.
func number(v ndjson.Value) ndjson.Value {
	if quoted := v.Quoted(); quoted != nil {
		return ndjson.Parse(quoted)
	}
	return v
}

func count(v ndjson.Value) int64 { return min(max(number(v).Int(), 0), maxAmount) }

func cost(v ndjson.Value) Cost {
	if usd, ok := number(v).Float(); ok && usd >= 0 && usd < maxAmount {
		return Cost{usd, true}
	}
	return Cost{}
}
