package runs

import "time"

// Figures are the counts that add up over runs. Those of a run that was read
// before hold only what this record of it changes, and can be negative.
type Figures struct {
	Duration time.Duration

	Runs, Turns, Subagents              int32
	Calls, Failed, Denied, Skipped      int32
	Retries, SchemaRetries, Compactions int32

	// These count runs: whose tokens, time or calls are only a lower bound; that have a time;
	// and whose cost is known, unknown, partly unknown, or estimated.
	InexactTokens, InexactTime, InexactCalls  int32
	Timed                                     int32
	Priced, Unpriced, PartlyPriced, Estimated int32
}

// Plus returns the sum of f and g.
func (f Figures) Plus(g Figures) Figures { return f.add(g, 1) }

func (f Figures) minus(g Figures) Figures { return f.add(g, -1) }

func (f Figures) add(g Figures, sign int32) Figures {
	f.Duration += time.Duration(sign) * g.Duration
	more := g.counts()
	for i, count := range f.counts() {
		*count += sign * *more[i]
	}
	return f
}

func (f *Figures) counts() [18]*int32 {
	return [...]*int32{
		&f.Runs, &f.Turns, &f.Subagents, &f.Calls, &f.Failed, &f.Denied, &f.Skipped,
		&f.Retries, &f.SchemaRetries, &f.Compactions, &f.InexactTokens, &f.InexactTime, &f.InexactCalls,
		&f.Timed, &f.Priced, &f.Unpriced, &f.PartlyPriced, &f.Estimated,
	}
}

// Presence returns the figures that say only that runs took part, and how well
// their usage is known. They suit a share of a run, such as one day of it.
func (f Figures) Presence() Figures {
	return Figures{
		Runs: f.Runs, InexactTokens: f.InexactTokens,
		Priced: f.Priced, Unpriced: f.Unpriced, PartlyPriced: f.PartlyPriced, Estimated: f.Estimated,
	}
}

func (r *Run) ownFigures() Figures {
	s, usage := &r.state, &r.Usage
	duration, timed := r.Duration()
	f := Figures{
		Duration:      duration,
		Runs:          1,
		Turns:         int32(r.Turns),
		Subagents:     int32(len(r.Subagents)),
		Calls:         int32(r.Counts.Calls),
		Failed:        int32(r.Counts.Failed),
		Denied:        int32(r.Counts.Denied),
		Skipped:       int32(r.Counts.Skipped),
		Retries:       int32(r.Counts.Retries),
		SchemaRetries: int32(r.Counts.SchemaRetries),
		Compactions:   int32(r.Counts.Compactions),
		InexactTokens: oneIf(!usage.Exact),
		InexactTime:   oneIf(s.measured == 0 && (!timed || r.Unclosed() || r.Clocked())),
		InexactCalls:  oneIf(!r.Counts.AllCalls),
		Timed:         oneIf(timed),
		Priced:        oneIf(usage.Cost.Known),
		Unpriced:      oneIf(!usage.Cost.Known),
		PartlyPriced:  oneIf(usage.Cost.Known && usage.Unpriced),
		Estimated:     oneIf(usage.Cost.Estimated),
	}
	switch {
	case s.continues:
		f.Runs = 0
		f.Unpriced = 0
		f.PartlyPriced = oneIf(usage.Unpriced)
	case s.copiedTurns > 0 && s.copiedTurns == r.Turns:
		// An earlier record had its results, but not all of its steps.
		f = Figures{Subagents: f.Subagents, Calls: f.Calls, Failed: f.Failed, Skipped: f.Skipped}
	}
	return f
}

func oneIf(condition bool) int32 {
	if condition {
		return 1
	}
	return 0
}
