package events

// Tokens are counted alike for every agent: Input excludes the cached tokens,
// and Output includes thinking.
type Tokens struct {
	Input      int64 `json:"input"`
	CacheWrite int64 `json:"cache_write"`
	CacheRead  int64 `json:"cache_read"`
	Output     int64 `json:"output"`
}

// Total returns the sum of all four counts.
func (t Tokens) Total() int64 { return t.Context() + t.Output }

// Context returns the size of the prompt, cached or not.
func (t Tokens) Context() int64 { return t.Input + t.CacheWrite + t.CacheRead }

// Plus returns the sum of t and u.
func (t Tokens) Plus(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.CacheWrite + u.CacheWrite, t.CacheRead + u.CacheRead, t.Output + u.Output}
}

// Minus returns t less u, count by count.
func (t Tokens) Minus(u Tokens) Tokens {
	return Tokens{t.Input - u.Input, t.CacheWrite - u.CacheWrite, t.CacheRead - u.CacheRead, t.Output - u.Output}
}

// Beyond is Minus, with 0 for each count in which t is not ahead.
func (t Tokens) Beyond(u Tokens) Tokens {
	d := t.Minus(u)
	return Tokens{max(d.Input, 0), max(d.CacheWrite, 0), max(d.CacheRead, 0), max(d.Output, 0)}
}

// Covers reports whether no count of t is below that of u.
func (t Tokens) Covers(u Tokens) bool { return u.Beyond(t) == Tokens{} }

// WithoutCached corrects counts whose Input includes the cached tokens.
func (t Tokens) WithoutCached() Tokens {
	t.Input = max(t.Input-t.CacheRead-t.CacheWrite, 0)
	return t
}

// A Cost is an amount that may be unknown.
type Cost struct {
	USD   float64
	Known bool
	// Estimated is true if any of it comes from list prices or from a guess.
	Estimated bool
}

// Plus returns the sum of what is known of c and d.
func (c Cost) Plus(d Cost) Cost {
	return Cost{c.USD + d.USD, c.Known || d.Known, c.Estimated || d.Estimated}
}

// A Spend is the usage of one model, whose name may be empty.
type Spend struct {
	Model  string
	Tokens Tokens
	Cost   Cost
}

// Plus returns s with the tokens and cost of more added.
func (s Spend) Plus(more Spend) Spend {
	s.add(&more)
	return s
}

func (s *Spend) add(more *Spend) {
	s.Tokens = s.Tokens.Plus(more.Tokens)
	s.Cost = s.Cost.Plus(more.Cost)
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
	for i := range *s {
		if spend := &(*s)[i]; spend.Model == more.Model {
			spend.add(&more)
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
	for i := range s {
		total.add(&s[i])
	}
	return total
}

// Tokens returns those of all the models together.
func (s Spends) Tokens() (total Tokens) {
	for i := range s {
		total = total.Plus(s[i].Tokens)
	}
	return total
}

// Usage is what one request to a model used. Several events may tell of one
// reply; the largest of each count is then the true one.
type Usage struct {
	// Reply is the reply's id. Without one, each event is a request of its own.
	Reply string
	Spend
	// HourCacheWrite is the part of the cache writes that is kept for an hour, which costs more.
	HourCacheWrite int64
	// Provisional is true if more may have been used than this says.
	Provisional bool
	// Side is true for a request beside the conversation, whose size is not the agent's context.
	Side bool
}

// A Bill is the cost so far, as a saved session notes it now and then.
type Bill struct {
	// Account names the running total. Sessions that go on from one another share it.
	Account string
	// Costs are by model. One without a model is for them all.
	Costs Spends
}
