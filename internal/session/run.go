package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/render/term"
	"github.com/streamq/streamq/pkg/runlog"
	"github.com/streamq/streamq/pkg/runs"
	"github.com/streamq/streamq/pkg/sources"
)

// longestDelay is where the delay between attempts stops growing.
const longestDelay = 15 * time.Minute

// A runner starts an agent, and again after a failure that passes with time. The
// output of all attempts is the session's input.
type runner struct {
	*session
	control *control
	footer  footerView
	taps    []sources.Tap
	log     *runlog.Writer // nil without --log
	prompt  *agent.Prompt  // nil unless stdin may have to be repeated
	// command is the user's, and next the one that the next attempt starts.
	command, next agent.Command
	resumes       bool
	retries       int
	began         time.Time
	// attempt is the latest one, or nil.
	attempt *attempt
	err     error
}

// prepareRun opens all that a run needs. The agent starts when its events are asked for.
func (s *session) prepareRun(taps []sources.Tap) error {
	r := &runner{session: s, taps: taps, footer: noFooter{}}
	r.command = agent.Command{Words: s.Agent, Agents: agents.All(), Environ: s.Environ}
	r.command.Dir, _ = os.Getwd() // Without it, a policy on paths says that it cannot be checked.
	if s.AgentName != "" {
		r.command.Agents = []*events.Agent{s.options.Dialects[0].Agent}
		r.command.Given = true
	}
	r.next = r.command
	if s.Retry > 0 && s.Stdin != nil {
		r.prompt = agent.NewPrompt(s.Stdin)
	}
	if s.Log != "" {
		if err := r.openLog(); err != nil {
			return err
		}
	}
	if footer, ok := s.view.(footerView); ok {
		r.footer = footer
	}
	var release func()
	r.control, release = catchSignals(s.supervisor, r.footer)
	s.atClose = append(s.atClose, func() error { release(); return nil })
	r.began = r.control.now()
	s.judge.Supervising = true
	s.runner = r
	r.warnOfBudgets(r.command.Plan(0))
	return nil
}

func (r *runner) openLog() error {
	file, err := r.create(r.Log, os.O_APPEND, input.Private)
	if err != nil {
		return err
	}
	if r.Tee != "" && input.CheckOutput(r.Tee, []string{r.Log}, nil) != nil {
		return errors.Join(errors.New("--tee would overwrite the file of --log"), file.Close())
	}
	// It stays open, as the reader of a pipe would take its closing for the end.
	r.atClose = append(r.atClose, file.Close)
	r.log = runlog.NewWriter(r.Log)
	return nil
}

// warnOfBudgets says which limits will only be judged afterwards.
func (r *runner) warnOfBudgets(plan agent.Plan) {
	showsUsage := func(d *events.Dialect) bool {
		return d.Agent == plan.Agent && !d.Saved && d.Shows.Has(events.ShowsReplyUsage)
	}
	if plan.Agent == nil || slices.ContainsFunc(agents.Dialects(), showsUsage) {
		return
	}
	for _, limit := range []filters.Check{filters.MaxCost, filters.MaxTokens} {
		if r.judge.Fails(limit) {
			r.note(fmt.Sprintf("%s does not report its usage as it goes, so --%s cannot stop it; "+
				"--max-duration and --max-tool-calls can", plan.Agent.Title, limit))
		}
	}
}

// note says something on stderr at once, out of the footer's way.
func (r *runner) note(message string) {
	r.footer.HideFooter()
	defer r.footer.ShowFooter()
	_, _ = fmt.Fprintln(r.Stderr, "streamq:", r.errStyle.Line(message, 2000))
}

// events yields those of each attempt, between what is known of its process.
func (r *runner) events(ctx context.Context) iter.Seq2[*events.Event, error] {
	return func(yield func(*events.Event, error) bool) {
		for {
			if r.err = r.startAttempt(); r.err != nil {
				return
			}
			if !r.attempt.read(ctx, yield) || !r.awaitRetry() {
				return
			}
		}
	}
}

// stdin returns what the next attempt reads.
func (r *runner) stdin() io.Reader {
	switch {
	case r.resumes, host.IsTerminal(r.Stdin):
		// A resumed session has its prompt, and an agent that finds a terminal may wait for a person.
		return nil
	case r.prompt != nil:
		return r.prompt.Reader()
	}
	return r.Stdin
}

// costLeft returns what the next attempt may spend, or 0 for no limit.
func (r *runner) costLeft() float64 {
	if !r.judge.Fails(filters.MaxCost) {
		return 0
	}
	return max(*r.Policy.MaxCost-r.judge.Spent().Cost.USD, 0)
}

// timeLeft returns how long the run may go on, if there is a limit.
func (r *runner) timeLeft() (left time.Duration, isLimited bool) {
	if !r.judge.Fails(filters.MaxDuration) {
		return 0, false
	}
	return *r.Policy.MaxDuration - r.control.now().Sub(r.began), true
}

// A waitView can show the wait before another attempt.
type waitView interface{ ShowWait(term.Wait) }

// awaitRetry waits for the next attempt, and reports whether there is to be one.
func (r *runner) awaitRetry() bool {
	verdict := r.judge.Attempt()
	if !verdict.Retryable || r.control.received() != 0 || r.writeErr != nil || r.unreadable {
		return false
	}
	// The clock on the wall goes on while the machine sleeps.
	now := time.Now().Round(0)
	wait := term.Wait{Attempts: r.Retry + 1, Until: verdict.RetryAt}
	switch run := r.attemptRun(); {
	case r.resumes && (run == nil || !run.ShowsSteps()):
		// The agent no longer has the session. That was no attempt, and needs no wait.
		r.next = r.command
		r.resumes = false
		wait.Until = now
	case r.retries == r.Retry:
		return false
	default:
		r.retries++
		r.resumeIfWorked(run)
		if !wait.Until.After(now) {
			wait.Until = now.Add(retryDelay(r.RetryDelay, r.retries))
		}
	}
	if left, isLimited := r.timeLeft(); isLimited && wait.Until.Sub(now) >= left {
		r.note("there is no further attempt, as the wait for it would go past --max-duration")
		return false
	}
	wait.Attempt = r.retries + 1
	wait.Resumes = r.resumes
	if r.err = r.attempt.logEnd(verdict); r.err != nil {
		return false
	}
	r.driver.Settle()
	if view, ok := r.view.(waitView); ok {
		view.ShowWait(wait)
	} else {
		r.output.Notes.At("", 0, wait.Notice(now))
	}
	r.flush()
	for left := time.Until(wait.Until); left > 0; left = time.Until(wait.Until) {
		select {
		case <-r.control.interrupted:
			return false
		case <-time.After(min(left, time.Second)):
		}
	}
	return r.writeErr == nil
}

// retryDelay doubles the first delay with each attempt.
func retryDelay(first time.Duration, attempts int) time.Duration {
	delay := first
	for ; attempts > 1 && 0 < delay && delay < longestDelay; attempts-- {
		delay = min(2*delay, longestDelay)
	}
	return delay
}

// attemptRun returns the last run of the latest attempt, or nil.
func (r *runner) attemptRun() *runs.Run {
	if r.lastRun == nil || r.lastRun.Process != r.attempt.info {
		return nil
	}
	return r.lastRun
}

// resumeIfWorked has the next attempt resume a run in which work was done. Otherwise it repeats the last.
func (r *runner) resumeIfWorked(run *runs.Run) {
	if run == nil || run.Counts.Calls == 0 {
		return
	}
	if resuming, ok := r.command.Resuming(run.Session); ok {
		r.next = resuming
		r.resumes = true
	}
}

// finish closes the log's last attempt with the verdict on the whole.
func (r *runner) finish(verdict filters.Verdict) error {
	if r.attempt == nil {
		return r.err
	}
	return errors.Join(r.err, r.attempt.logEnd(verdict))
}

// sourceName is what findings call the agent's output.
func (r *runner) sourceName(plan agent.Plan) string {
	if r.Tee != "" && r.attempt == nil {
		return r.Tee // Its lines are numbered as that file's are.
	}
	var name string
	if plan.Agent != nil {
		name = plan.Agent.Name
	}
	return "<" + cmp.Or(name, filepath.Base(r.Agent[0])) + ">"
}
