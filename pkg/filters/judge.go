package filters

import (
	"cmp"
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Judge follows runs and comes to the one verdict on them.
type Judge struct {
	// OnFinding, if set, is called with each finding as soon as it is known.
	OnFinding func(Finding)

	rules    rules
	stats    *Stats
	verdict  Verdict
	kept     map[Check]map[Level]int
	hopeless bool

	input   inputState
	open    map[*runs.Run]*runState
	latest  *runs.Run
	ending  *runState // of the run that ended last
	made    map[Check]bool
	calls   int
	elapsed time.Duration
}

// runState is what the judge remembers of a run.
type runState struct {
	// transient is true once a turn has failed for a reason worth retrying.
	transient bool
	// said holds findings on an init, which every turn repeats.
	said     map[string]bool
	required []bool
	last     events.Ending
}

// NewJudge returns a judge, or an error if the policy is not sound.
func NewJudge(policy Policy) (*Judge, error) {
	rules, err := policy.compile()
	if err != nil {
		return nil, err
	}
	return &Judge{
		rules: rules, stats: NewStats(StatsOptions{}), verdict: Verdict{NotChecked: map[Check]string{}},
		kept: map[Check]map[Level]int{}, open: map[*runs.Run]*runState{}, made: map[Check]bool{},
	}, nil
}

// Want returns the parts of events that the policy needs.
func (j *Judge) Want() (want events.Want) {
	if j.rules.MaxTokens != nil || len(j.rules.Assert) > 0 {
		want |= events.WantUsage
	}
	if len(j.rules.require)+len(j.rules.forbid)+len(j.rules.allowedCalls) > 0 {
		want |= events.WantInputs
	}
	return want
}

// Observe takes the next update of [runs.Follow].
func (j *Judge) Observe(u *runs.Update) {
	switch u.Kind {
	case runs.Observed:
		j.observeEvent(u)
	case runs.RunStarted:
		j.latest = u.Run
		j.open[u.Run] = &runState{required: make([]bool, len(j.rules.require))}
	case runs.CallEnded:
		j.checkEndedCall(u.Run, u.Call)
	case runs.CallDenied:
		j.checkDenial(u.Run, u.Call)
	case runs.AgentEnded:
		j.checkAgent(u.Run, u.Agent)
	case runs.TurnEnded:
		j.checkTurn(u.Run, u.Event)
	case runs.Spent:
		j.stats.Observe(u)
	case runs.RunEnded:
		j.stats.Observe(u)
		j.checkRun(u.Run)
		j.checkRunPolicies(u.Run)
		j.ending = j.open[u.Run]
		delete(j.open, u.Run)
	}
}

// Hopeless reports whether a load check or a limit has failed for good, so that
// the agent may as well be stopped.
func (j *Judge) Hopeless() bool { return j.hopeless }

// Report adds a finding of one of the checks that the input cannot show.
func (j *Judge) Report(f Finding) {
	transient := f.Check == AgentExit && j.ending != nil && j.ending.transient
	if j.latest != nil && f.Check != Unreadable {
		f.Run, f.Session = j.latest.Number, j.latest.Session
	}
	j.record(f, weight{transient: transient})
}

// Passed notes that one of the checks of [Judge.Report] was made, and found nothing.
func (j *Judge) Passed(check Check) { j.made[check] = true }

// Fails reports whether a finding of a check that fails by default would do so.
func (j *Judge) Fails(check Check) bool { return j.rules.level(check, false, false) == LevelFail }

// LastActivity says what the latest run did last, as in a [Finding].
func (j *Judge) LastActivity() (message, detail string) {
	if j.latest == nil {
		return "no event had come", ""
	}
	return lastActivity(j.latest)
}

// SetElapsed tells how long the agent really ran, for the limit on duration.
func (j *Judge) SetElapsed(elapsed time.Duration) { j.elapsed = elapsed }

// Verdict makes the checks on the whole input and returns the verdict. Call it
// once, when the updates have ended.
func (j *Judge) Verdict() Verdict {
	v := &j.verdict
	v.Totals = j.stats.Totals()
	if j.latest == nil && !j.made[NoEvents] && !j.made[Unreadable] {
		j.noEvents("")
	}
	if j.latest != nil {
		j.checkTotals(v.Totals)
	}
	for _, check := range Checks() {
		if j.rules.inForce(check) && (j.made[check] || !slices.Contains(supervising, check)) {
			v.Checks = append(v.Checks, check)
			if j.latest == nil && !j.made[check] && check != Noise && check != Damaged {
				v.NotChecked[check] = "there are no events"
			}
		}
	}
	v.decide()
	return *v
}

// weight is what, beside its check, decides how much a finding counts.
type weight struct {
	mild      bool // a warning by its nature
	allowed   bool
	transient bool // an error worth retrying, or what follows from one
}

// find records a finding about a run.
func (j *Judge) find(r *runs.Run, f Finding, w weight) {
	f.Run, f.Session, f.Source = r.Number, r.Session, cmp.Or(f.Source, r.Source)
	w.mild = w.mild || slices.Contains(warning, f.Check) ||
		r.Dialect.Attended && slices.Contains(excusedIfAttended, f.Check) && !j.rules.isNamed(f.Check)
	j.record(f, w)
}

// consequence is the weight of a finding that any failed turn can cause.
func (j *Judge) consequence(r *runs.Run) weight { return weight{transient: j.open[r].transient} }

func (j *Judge) record(f Finding, w weight) {
	if !j.rules.inForce(f.Check) {
		return
	}
	j.made[f.Check] = true
	v := &j.verdict
	f.Level, f.transient = j.rules.level(f.Check, w.mild, w.allowed), w.transient
	v.count(f)
	j.hopeless = j.hopeless || f.Level == LevelFail && slices.Contains(stopping, f.Check)
	if j.kept[f.Check] == nil {
		j.kept[f.Check] = map[Level]int{}
	}
	if j.kept[f.Check][f.Level]++; j.kept[f.Check][f.Level] <= MaxFindings {
		v.Findings = append(v.Findings, f)
	}
	if j.OnFinding != nil {
		j.OnFinding(f)
	}
}

// cannotCheck notes that the input cannot support some checks. One that the user
// asked for by name then fails. r is nil for a check on the whole input.
func (j *Judge) cannotCheck(r *runs.Run, reason string, checks ...Check) {
	for _, check := range checks {
		if !j.rules.inForce(check) {
			continue
		}
		j.verdict.NotChecked[check] = reason
		// Under Init, the two failing checks have said it already.
		if !j.rules.isNamed(check) || j.rules.Init && check == MCPNotReady {
			continue
		}
		f := Finding{Check: check, Message: "cannot be checked: " + reason, NotChecked: true}
		if r != nil {
			f.Run, f.Session, f.Source, f.Line = r.Number, r.Session, r.Source, r.Line
		}
		j.record(f, weight{transient: r != nil && check != RequireMCP && j.open[r].transient})
	}
}
