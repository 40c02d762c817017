package filters

import (
	"cmp"

	"github.com/streamq/streamq/pkg/runs"
)

// Level is how much a finding weighs.
type Level string

// The levels of a finding.
const (
	LevelFail Level = "fail"
	LevelWarn Level = "warn"
)

// A Finding is one problem with the input.
type Finding struct {
	Check Check
	Level Level
	// Message says what happened. It holds names, but no arguments or output.
	Message string
	// Detail is the agent's own text about it, uncut. It is untrusted.
	Detail string
	// Advice says what to do about it.
	Advice string

	// NotChecked is true if it only says that the input cannot support the check.
	NotChecked bool
	// Run is the number of the run, or 0 for a finding about the whole input.
	Run     int
	Session string
	Source  string
	Line    int // 0 if it is about no one line

	transient bool // it is an error worth retrying, or follows from one
}

// Outcome is the verdict in a word.
type Outcome string

// The outcomes. Unknown is for a source that never records one.
const (
	Pass    Outcome = "pass"
	Fail    Outcome = "fail"
	Unknown Outcome = "unknown"
)

// A Verdict is the judgement of a whole input.
type Verdict struct {
	Outcome Outcome
	// Retryable is true if it failed only for reasons that a later try may not meet.
	Retryable bool
	// Findings leaves out those beyond MaxFindings of a check, which the counts include.
	Findings           []Finding
	Failures, Warnings int
	// Checks are those that were in force, whether or not they could be made.
	Checks []Check
	// NotChecked says why the input could not support a check.
	NotChecked map[Check]string
	Totals     Totals

	// Of the failures, undecided are no-verdict, and lasting are not transient.
	undecided, lasting int
	// ofRuns holds the outcome of each run that did not pass.
	ofRuns map[int]Outcome
}

// MaxFindings is how many findings of one check and level a [Verdict] keeps.
const MaxFindings = 1000

// OfRun returns the outcome of the run with a number, by its own findings.
func (v *Verdict) OfRun(number int) Outcome { return cmp.Or(v.ofRuns[number], Pass) }

// VerdictOf returns the verdict on one run that has ended, given its findings.
func VerdictOf(r *runs.Run, findings []Finding) Verdict {
	var t tally
	t.addRun(r, r.Usage.Cost.Known)
	t.addWork(r)
	for _, spend := range r.Usage.Models {
		t.addSpend(spend, false)
	}
	v := Verdict{Findings: findings, Totals: t.totals()}
	for _, f := range findings {
		v.count(f)
	}
	v.decide()
	return v
}

func (v *Verdict) count(f Finding) {
	if f.Level == LevelWarn {
		v.Warnings++
		return
	}
	v.Failures++
	if v.ofRuns == nil {
		v.ofRuns = map[int]Outcome{}
	}
	if f.Check == NoVerdict {
		v.undecided++
		v.ofRuns[f.Run] = cmp.Or(v.ofRuns[f.Run], Unknown)
	} else {
		v.ofRuns[f.Run] = Fail
	}
	if !f.transient {
		v.lasting++
	}
}

func (v *Verdict) decide() {
	switch v.Failures {
	case 0:
		v.Outcome = Pass
	case v.undecided:
		v.Outcome = Unknown
	default:
		v.Outcome, v.Retryable = Fail, v.lasting == 0
	}
}
