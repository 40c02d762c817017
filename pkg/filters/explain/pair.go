package explain

import "github.com/streamq/streamq/pkg/runs"

// A Pair chooses the two runs of a comparison: the latest that Against picks, and the
// latest other one that Run picks.
type Pair struct {
	Run, Against func(*runs.Run) bool

	against *Explanation
	// latest are the two latest that Run picks, as one may turn out to be the other side.
	latest [2]*Explanation
}

// Add offers a run that has ended.
func (p *Pair) Add(r *runs.Run) {
	later := func(e *Explanation) bool { return e == nil || r.Number > e.Run }
	isAgainst := p.Against(r) && later(p.against)
	isRun := p.Run(r) && later(p.latest[1]) && (p.latest[0] == nil || r.Number != p.latest[0].Run)
	if !isAgainst && !isRun {
		return
	}
	e := new(Of(r))
	if isAgainst {
		p.against = e
	}
	if isRun && later(p.latest[0]) {
		p.latest = [2]*Explanation{e, p.latest[0]}
	} else if isRun {
		p.latest[1] = e
	}
}

// Runs returns the two runs. ok is false unless there are two different ones.
func (p *Pair) Runs() (run, against *Explanation, ok bool) {
	for _, e := range p.latest {
		if e != nil && p.against != nil && e.Run != p.against.Run {
			return e, p.against, true
		}
	}
	return nil, nil, false
}
