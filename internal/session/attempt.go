package session

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/streamq/streamq/internal/agent"
	"github.com/streamq/streamq/internal/host"
	"github.com/streamq/streamq/internal/input"
	"github.com/streamq/streamq/internal/supervise"
	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runlog"
	"github.com/streamq/streamq/pkg/sources"
)

// An attempt is one start of the agent. What it tells the fold of its process it
// also writes to the log, so that reading the log comes to the same.
type attempt struct {
	*runner
	process *agent.Process
	info    *events.Process
	source  ndjson.Source
	started time.Time
	// relayed is closed when the agent's stderr has ended.
	relayed chan struct{}
	// heard is called once the agent has printed something, or ended.
	heard func()
	// lingered is true if it was ended for staying on after its result.
	lingered atomic.Bool
	stopTold bool
	// needsPrices is true while only our estimates can stop it at the limit on cost.
	needsPrices bool
	// end is nil until the process has ended, and again once that is logged.
	end *runlog.Record
}

func (r *runner) startAttempt() error {
	plan := r.next.Plan(r.costLeft())
	a := &attempt{runner: r, info: r.describe(plan), started: r.control.now(), relayed: make(chan struct{})}
	a.needsPrices = r.judge.Fails(filters.MaxCost) && !plan.KeepsBudget
	// Until the agent is heard, a wrapper may be prompting on the terminal.
	var isHeard atomic.Bool
	isHeard.Store(!plan.Wrapped)
	a.heard = func() {}
	if plan.Wrapped {
		r.footer.HideFooter()
		a.heard = sync.OnceFunc(func() {
			isHeard.Store(true)
			r.footer.ShowFooter()
		})
	}
	var err error
	if a.process, err = agent.Start(plan.Words, r.stdin(), r.Environ); err != nil {
		return err
	}
	if err := a.record(runlog.Record{Event: runlog.Start, Process: a.info}); err != nil {
		a.process.Kill()
		a.process.Wait()
		return err
	}
	output := input.Observed(a.process.Stdout, func(int) { a.heard() })
	a.source = a.logged(sources.Reader(r.sourceName(plan), output, r.taps...))
	r.attempt = a
	r.supervisor.Begin(supervise.Input{Noted: a.logStop, Stop: a.process.Stop, Finish: func() {
		a.lingered.Store(true)
		a.process.Terminate()
	}})
	r.control.attach(a.process)
	go func() {
		defer close(a.relayed)
		r.relayStderr(a.process.Stderr, &isHeard)
	}()
	return nil
}

// describe returns what is known of the process that a plan will start.
func (r *runner) describe(plan agent.Plan) *events.Process {
	words := make([]string, len(plan.Words))
	for i, word := range plan.Words {
		words[i] = safe.ShellWord(word)
	}
	p := &events.Process{
		ID:           runlog.NewID(),
		Started:      time.Now(),
		Agent:        r.AgentName,
		AgentGiven:   r.command.Given,
		Command:      r.errStyle.Text(strings.Join(words, " ")),
		Dir:          plan.Dir,
		Model:        plan.Model,
		WantsPayload: plan.WantsPayload,
		Schema:       readSchema(plan.SchemaFile),
		Allow:        r.judge.Allowed(),
	}
	if plan.Agent != nil {
		p.Agent = plan.Agent.Name
	}
	if r.attempt != nil {
		p.Retries = r.attempt.info.ID
		p.Resumes = r.resumes
	}
	return p
}

// readSchema returns nil for a file that holds no JSON, which the agent will complain
// of, and for a pipe, which only the agent may read.
func readSchema(path string) json.RawMessage {
	if !host.IsRegularPath(path) {
		return nil
	}
	if text, err := os.ReadFile(path); err == nil && json.Valid(text) {
		return text
	}
	return nil
}

// read yields the attempt's events, and reports whether all were taken.
func (a *attempt) read(ctx context.Context, yield func(*events.Event, error) bool) bool {
	over := make(chan struct{})
	defer close(over)
	if left, isLimited := a.timeLeft(); isLimited {
		message := "the agent was stopped at the limit of " + a.Policy.MaxDuration.String()
		overtime := &filters.Finding{Check: filters.MaxDuration, Message: message}
		go a.control.after(a.control.now().Add(left), over, func() { a.supervisor.Stop(overtime) })
	}
	if !yield(a.event(events.ProcessStart, nil), nil) {
		return false
	}
	a.beforeWait()
	for e, err := range agents.Scan(ctx, []ndjson.Source{a.source}, a.options.Options) {
		// An agent that prints a log has no say on its own process.
		if e != nil && e.Kind.IsOfProcess() {
			continue
		}
		if e != nil && !a.tellBefore(e, yield) || !yield(e, err) {
			return false
		}
		if e != nil && e.Kind == events.ReplyUsage && a.needsPrices {
			a.warnOfUnknownPrice()
		}
	}
	return ctx.Err() == nil
}

func (a *attempt) warnOfUnknownPrice() {
	if a.lastRun != nil && a.lastRun.Spending().Unpriced {
		a.needsPrices = false
		a.note("a model of this run has no known price, so --max-cost may not stop it: give --prices, or --max-tokens")
	}
}

// tellBefore gives an event its process, and yields what has happened to that meanwhile.
func (a *attempt) tellBefore(e *events.Event, yield func(*events.Event, error) bool) bool {
	e.Process = a.info
	if e.Kind == events.SourceEnd {
		a.awaitEnd(e.Fault != nil)
	}
	if reason, _ := a.supervisor.Stopped(); reason != nil && !a.stopTold {
		a.stopTold = true
		stop := &events.Exit{StoppedBy: string(reason.Check), Failures: []events.Failed{reason.Failed()}}
		if !yield(a.event(events.ProcessStop, stop), nil) {
			return false
		}
	}
	return e.Kind != events.SourceEnd || yield(a.event(events.ProcessEnd, a.end.Exit), nil)
}

func (a *attempt) event(kind events.Kind, exit *events.Exit) *events.Event {
	return &events.Event{Kind: kind, Exit: exit, Origin: events.Origin{Process: a.info, Time: time.Now()}}
}

// awaitEnd waits for the process, whose output has ended or could not be read.
func (a *attempt) awaitEnd(unreadable bool) {
	if unreadable {
		a.supervisor.Stop(nil)
	}
	// An agent can close its output and hang on.
	a.beforeWait()
	state := a.process.Wait()
	<-a.relayed
	now := a.control.now()
	if code := state.ExitCode(); code < 0 || code > 128 {
		a.control.awaitSignal()
	}
	a.control.attach(nil)
	reason, stopped := a.supervisor.End()
	a.judge.SetElapsed(now.Sub(a.began))

	exit := &events.Exit{DurationMS: now.Sub(a.started).Milliseconds()}
	if code := state.ExitCode(); code >= 0 {
		exit.Status = &code
	} else {
		exit.Signal = strings.TrimPrefix(state.String(), "signal: ")
	}
	switch {
	case reason != nil:
		exit.StoppedBy = string(reason.Check)
	case stopped:
		exit.StoppedBy = string(filters.Unreadable)
	case a.lingered.Load():
		exit.StoppedBy = "grace"
	}
	a.end = &runlog.Record{Event: runlog.End, Time: time.Now(), Exit: exit}
}

// logged returns a source that also goes to the log, if there is one.
func (a *attempt) logged(source ndjson.Source) ndjson.Source {
	if a.log == nil {
		return source
	}
	return ndjson.Source{Name: source.Name, Open: func() (io.ReadCloser, error) {
		stream, err := source.Open()
		return struct {
			io.Reader
			io.Closer
		}{io.TeeReader(stream, a), stream}, err
	}}
}

// Write adds the agent's output to the log.
func (a *attempt) Write(p []byte) (int, error) {
	n, err := a.log.Write(p)
	return n, a.logError(err)
}

func (a *attempt) record(record runlog.Record) error {
	if a.log == nil {
		return nil
	}
	record.ID = a.info.ID
	if record.Time.IsZero() {
		record.Time = time.Now()
	}
	return a.logError(a.log.Record(record))
}

// logError does not wrap its cause, which would be shown without the log's name.
func (a *attempt) logError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("cannot write to %s: %s", a.Log, input.Cause(err).Error())
}

// logStop comes before the agent's reaction, so that a reader knows that for what it is.
func (a *attempt) logStop(reason *filters.Finding) {
	if reason != nil {
		_ = a.record(runlog.Record{Event: runlog.Stop, Failed: new(reason.Failed())}) // The end will fail too.
	}
}

func (a *attempt) logEnd(verdict filters.Verdict) error {
	end := a.end
	if end == nil {
		return nil
	}
	a.end = nil
	end.Exit = new(*end.Exit)
	end.Failures = firstFailures(verdict)
	return a.record(*end)
}

// firstFailures returns the first failure of each check.
func firstFailures(verdict filters.Verdict) (failures []events.Failed) {
	for _, f := range verdict.Findings {
		isSaid := func(failed events.Failed) bool { return failed.Check == string(f.Check) }
		if f.Level == filters.LevelFail && !slices.ContainsFunc(failures, isSaid) {
			failures = append(failures, f.Failed())
		}
	}
	return failures
}
