package filters

import (
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/stats"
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
	// Grant, for a denial, is the agent's flag that allows a tool, and the tool's name.
	Grant Grant

	// Transient is true if time alone may cure it, and RetryAt says when, if the agent does.
	Transient bool
	RetryAt   time.Time
	// NotChecked is true if it only says that the input cannot support the check.
	NotChecked bool

	// Run is the number of the run, or 0 for a finding about the whole input.
	Run     int
	Session string
	Source  string
	Line    int // 0 if it is about no one line

	// process is the id of the one that it is about, if that is known.
	process string
}

// Failed returns a finding as a supervisor's log keeps it.
func (f Finding) Failed() events.Failed {
	const longest = 4096
	detail := f.Detail
	if len(detail) > longest {
		// It is cut between words, as half a secret could not be masked.
		detail = detail[:strings.LastIndexAny(detail[:longest], " \t\n")+1]
	}
	return events.Failed{
		Check:     string(f.Check),
		Message:   f.Message,
		Detail:    detail,
		Advice:    f.Advice,
		Transient: f.Transient,
	}
}

// A Grant is what would have let a call run. Flag is empty if the agent has none.
type Grant struct{ Flag, Tool string }

// GrantAdvice returns the advice on a number of denials, which flag would grant for the tools.
func GrantAdvice(flag string, tools []string, denials int) string {
	them := "it"
	if denials > 1 {
		them = "them"
	}
	grant := flag + " " + strings.Join(tools, ",")
	return "Grant " + them + " with the agent's " + grant + ", or accept this with --allow denied."
}

// Outcome is the verdict in a word.
type Outcome string

// The outcomes. Unknown is for a source that never records one.
const (
	Pass    Outcome = "pass"
	Fail    Outcome = "fail"
	Unknown Outcome = "unknown"
)

// A Verdict is the judgement of a whole input, or of one run.
type Verdict struct {
	Outcome Outcome
	// Cause is the first check that failed, if any did.
	Cause Check
	// Retryable is true if it failed only for reasons that time alone may cure.
	Retryable bool
	// RetryAt is then the latest reset that an agent names, or zero.
	RetryAt time.Time
	// Findings leaves out those beyond MaxFindings of a check, which the counts include.
	Findings           []Finding
	Failures, Warnings int
	// Checks are those that were in force, whether or not they could be made.
	Checks []Check
	// NotChecked says why the input could not support a check.
	NotChecked map[Check]string
	Totals     stats.Totals

	// Of the failures, undecided are no-verdict, and lasting are not transient.
	undecided, lasting int
	kept               map[keptKey]int
}

type keptKey struct {
	check Check
	level Level
}

// MaxFindings is how many findings of one check and level a [Verdict] keeps.
const MaxFindings = 1000

func (v *Verdict) add(f Finding) {
	if v.kept == nil {
		v.kept = map[keptKey]int{}
	}
	key := keptKey{f.Check, f.Level}
	v.kept[key]++
	if v.kept[key] <= MaxFindings {
		v.Findings = append(v.Findings, f)
	}
	if f.Level == LevelWarn {
		v.Warnings++
		return
	}
	v.Failures++
	if f.Check == NoVerdict {
		v.undecided++
		return
	}
	if v.Cause == "" {
		v.Cause = f.Check
	}
	if !f.Transient {
		v.lasting++
	}
	if f.RetryAt.After(v.RetryAt) {
		v.RetryAt = f.RetryAt
	}
}

// hasFailed reports whether it has a failure other than no-verdict.
func (v *Verdict) hasFailed() bool { return v.Failures > v.undecided }

// withdraw takes back the transient failures of a process, which has own as its verdict.
func (v *Verdict) withdraw(process string, own Verdict) {
	v.Failures -= own.Failures - own.undecided - own.lasting
	v.Findings = slices.DeleteFunc(v.Findings, func(f Finding) bool {
		isWithdrawn := f.process == process && f.Level == LevelFail && f.Transient
		if isWithdrawn {
			v.kept[keptKey{f.Check, f.Level}]--
		}
		return isWithdrawn
	})
	left := Verdict{}
	for _, f := range v.Findings {
		left.add(f)
	}
	v.Cause = left.Cause
	v.RetryAt = left.RetryAt
}

// withdrawNoVerdict takes back the finding on a saved session, whose log has come since.
func (v *Verdict) withdrawNoVerdict(run int, level Level) {
	v.Findings = slices.DeleteFunc(v.Findings, func(f Finding) bool { return f.Check == NoVerdict && f.Run == run })
	if level == LevelWarn {
		v.Warnings--
		return
	}
	v.Failures--
	v.undecided--
}

func (v *Verdict) decide() {
	switch v.Failures {
	case 0:
		v.Outcome = Pass
	case v.undecided:
		v.Outcome = Unknown
		v.Cause = NoVerdict
	default:
		v.Outcome = Fail
		v.Retryable = v.lasting == 0
	}
	if !v.Retryable {
		v.RetryAt = time.Time{}
	}
}
