package filters

import (
	"slices"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/runs"
)

// A Judge follows runs and comes to the one verdict on them.
type Judge struct {
	// OnFinding, if set, is called with each finding as soon as it is known.
	OnFinding func(Finding)
	// Supervising is true if the agent can be stopped. A limit on spending then fails
	// at the first reply that crosses it.
	Supervising bool

	policy compiledPolicy
	// checks are those in force, and due holds them by the moments at which they are made.
	checks []*check
	due    [inputEnd + 1][]*check

	stats   *stats.Stats
	verdict Verdict
	open    map[*runs.Run]*runState
	// latest is the state of the run that began last, and ended that of the one that ended last.
	latest, ended *runState
	// undecided holds the numbers of the runs that have a no-verdict finding, with its level.
	undecided map[int]Level

	// processes holds those that are running or may be retried, and attempt the one that began last.
	processes map[string]*processState
	attempt   *processState
	// spent is what the runs that have ended used.
	spent events.Spend

	// source is that of the group in hand.
	source       sourceState
	group        int32
	otherSources map[int32]sourceState

	calls    int
	elapsed  time.Duration
	hopeless *Finding
	// stopped is true once the input is being ended for a failure, and anyEnded once a run has failed too soon.
	stopped, anyEnded bool
	noneSelected      bool
}

// A check is a rule that is in force.
type check struct {
	rule
	named, allowed bool
	// made is true once it has a finding, or was reported as passed.
	made bool
	// notChecked says why the input could not support it, if so.
	notChecked string
}

// runState is what the judge remembers of a run.
type runState struct {
	run     *runs.Run
	verdict *Verdict      // nil until it has a finding, as most runs never do
	process *processState // nil if no supervisor tells of it
	// ended is true once it has failed for a cause that ends a run too soon.
	ended bool
	// repeats is true if it was read before in another form.
	repeats bool
	// said holds the findings that every turn, or a second record of the run, would repeat.
	said map[string]bool
	// last is the report of its latest turn, or nil.
	last       *events.Report
	required   []bool
	unfinished []*runs.Call
	// denial is the latest call whose denial failed it.
	denial *runs.Call
	doubt  string // why a call may or may not be a forbidden one
}

// NewJudge returns a judge, or an error if the policy is not sound.
func NewJudge(policy Policy) (*Judge, error) {
	compiled, err := compile(policy)
	if err != nil {
		return nil, err
	}
	j := &Judge{
		policy:       compiled,
		stats:        stats.New(stats.Options{}),
		open:         map[*runs.Run]*runState{},
		undecided:    map[int]Level{},
		otherSources: map[int32]sourceState{},
		processes:    map[string]*processState{},
	}
	for _, r := range rules() {
		if !policy.inForce(&r) {
			continue
		}
		c := &check{rule: r, named: policy.isNamed(&r), allowed: slices.Contains(compiled.allowed, r.check)}
		j.checks = append(j.checks, c)
		for moment := range j.due {
			if r.on&(1<<moment) != 0 {
				j.due[moment] = append(j.due[moment], c)
			}
		}
	}
	return j, nil
}

// Want implements [runs.Observer]. A verdict rests only on what is always decoded.
func (j *Judge) Want() events.Want { return 0 }

// Observe implements [runs.Observer].
func (j *Judge) Observe(u *runs.Update) {
	j.stats.Observe(u)
	repeats := u.Kind == runs.Repeated
	if repeats {
		u = u.Inner
	}
	if u.Kind == runs.RunStarted {
		j.latest = &runState{run: u.Run, repeats: repeats, required: make([]bool, len(j.policy.require))}
		j.latest.process = j.processOf(u)
		j.open[u.Run] = j.latest
	}
	due := j.due[momentOf(u)]
	isSupervised := u.Event != nil && u.Event.Process != nil
	if len(due) == 0 && u.Kind != runs.RunEnded && u.Kind != runs.TurnEnded && !isSupervised {
		return
	}
	j.turnToGroup(u.Event)
	state := j.latest
	if state == nil || state.run != u.Run {
		state = j.open[u.Run]
	}
	if u.Kind == runs.TurnEnded {
		state.last = u.Event.Report
	}
	t := trial{Judge: j, Update: u, state: state, process: j.processOf(u)}
	if t.process != nil {
		t.observeProcess()
	}
	for _, c := range due {
		// A saved session adds to its log only the calls and the turns that the log lacks.
		if !repeats || !u.Run.Dialect.Saved || c.check == ForbidTool || c.check == NoVerdict {
			t.check = c
			c.test(t)
		}
	}
	if t.process != nil {
		t.closeProcess()
	}
	switch {
	case u.Kind == runs.RunEnded:
		j.ended = state
		j.spent.Tokens = j.spent.Tokens.Plus(u.Run.Usage.Tokens)
		j.spent.Cost = j.spent.Cost.Plus(u.Run.Usage.Cost)
		delete(j.open, u.Run)
	case u.Kind == runs.Observed && u.Event.Kind == events.SourceEnd:
		j.source = sourceState{}
	}
}

// turnToGroup makes the source in hand that of an event, where several are open at once.
func (j *Judge) turnToGroup(e *events.Event) {
	if e == nil || e.Group == j.group {
		return
	}
	if j.source != (sourceState{}) {
		j.otherSources[j.group] = j.source
	}
	j.group = e.Group
	j.source = j.otherSources[e.Group]
	delete(j.otherSources, e.Group)
}

// NoneSelected says that the input had runs, although the judge was told of none.
func (j *Judge) NoneSelected() { j.noneSelected = true }

// VerdictOf returns the verdict on a run by its own findings, right after the
// update that ended it. Limits and assertions on the whole input are not in it.
func (j *Judge) VerdictOf(r *runs.Run) Verdict {
	var v Verdict
	if j.ended != nil && j.ended.run == r && j.ended.verdict != nil {
		v = *j.ended.verdict
	}
	v.Totals = stats.Of(r)
	v.decide()
	return v
}

// Verdict makes the checks on the whole input and returns the verdict. Call it
// once, when the updates have ended.
func (j *Judge) Verdict() Verdict {
	v := &j.verdict
	v.Totals = j.stats.Totals()
	v.NotChecked = map[Check]string{}
	for _, c := range j.due[inputEnd] {
		if j.latest != nil || c.check == NoEvents {
			c.test(trial{Judge: j, check: c})
		}
	}
	for _, c := range j.checks {
		if c.traits.has(external) && !c.made {
			continue
		}
		v.Checks = append(v.Checks, c.check)
		if j.latest == nil && !c.made && c.check != Noise && c.check != Damaged {
			c.notChecked = "there are no events"
		}
		if c.notChecked != "" {
			v.NotChecked[c.check] = c.notChecked
		}
	}
	v.decide()
	return *v
}

// inForce returns a check, or nil if it is not in force.
func (j *Judge) inForce(name Check) *check {
	if at := slices.IndexFunc(j.checks, func(c *check) bool { return c.check == name }); at >= 0 {
		return j.checks[at]
	}
	return nil
}
