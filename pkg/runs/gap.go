package runs

// A Gap is a reason why a run's input may not show all of its calls.
type Gap struct {
	Kind GapKind
	// Name is the subagent's label, or the type of the unknown record.
	Name string
	Line int
}

// GapKind says what is missing.
type GapKind uint8

// The kinds of gap.
const (
	NoGap          GapKind = iota
	OnlyResult             // the input has nothing but results
	LostHead               // its start is missing
	LostTail               // its end is missing
	DamagedRecord          // a record in it could not be read
	UnknownRecord          // a record of an unknown type looks like a call
	UnshownCalls           // the agent counts more calls, or gives a result for one that it never showed
	OpaqueSubagent         // a subagent's calls are not shown
)

// Gap returns the first reason why some of the run's calls may not be in the input.
func (r *Run) Gap() Gap {
	s := &r.state
	switch {
	case s.gap.Kind != NoGap:
		return s.gap
	case !r.ShowsSteps():
		return Gap{Kind: OnlyResult, Line: r.Line}
	case r.Unclosed() && !s.exited:
		return Gap{Kind: LostTail, Line: r.Last.Line}
	}
	for _, a := range r.Subagents {
		if a.HidesCalls() {
			return Gap{OpaqueSubagent, a.Label, a.Line}
		}
	}
	if s.reportedCalls > s.shownCalls {
		return Gap{Kind: UnshownCalls, Line: r.Last.Line}
	}
	return Gap{}
}

func (s *runState) noteGap(gap Gap) {
	if s.gap.Kind == NoGap {
		s.gap = gap
	}
}
