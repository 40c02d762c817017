package data

import (
	"bufio"
	"cmp"
	"strconv"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewEvents returns the view of one JSON row for each event, all with the same
// keys. It is data, so nothing is masked. Deltas, which whole blocks repeat,
// are left out unless asked for.
func NewEvents(w *bufio.Writer, deltas bool) render.View { return &eventsView{w: w, deltas: deltas} }

type eventsView struct {
	render.Base
	w      *bufio.Writer
	deltas bool
	o      object
}

func (v *eventsView) Want() render.Want {
	if v.deltas {
		return render.Want{Events: events.WantAll}
	}
	return render.Want{Events: events.WantAll &^ events.WantDeltas}
}

// A row holds the values that depend on the kind of event.
type row struct {
	id, name, status, text, model string
	data                          events.JSON
	durationMS                    int64
	timed                         bool
	spend                         *events.Spend
}

// Observe takes usage from the run's account and not from the events, so that
// the rows add up to the run's totals.
func (v *eventsView) Observe(u *runs.Update) {
	if u.Kind == runs.Repeated && u.Inner.Kind == runs.Spent {
		u = u.Inner
	}
	switch {
	case u.Kind == runs.Spent:
		usage := &events.Event{Kind: events.ReplyUsage, Origin: events.Origin{Source: u.Run.Source, Time: u.Time}}
		v.write(u, usage, row{model: u.Spend.Model, spend: &u.Spend})
	case u.Kind != runs.Observed:
	case u.Event.Kind == events.ReplyUsage, u.Event.Kind == events.RunningCost, u.Event.Kind == events.SourceEnd:
	case !v.deltas && (u.Event.Kind == events.ReplyStart || u.Event.Kind == events.ReplyEnd):
	default:
		v.write(u, u.Event, rowOf(u))
	}
}

func rowOf(u *runs.Update) row {
	e := u.Event
	var r row
	if c := u.Call; c != nil {
		r.id = c.ID
		r.name = c.Tool
	}
	switch {
	case e.Block != nil:
		r.text = e.Block.Text
		if e.Kind != events.Prompt && e.Kind != events.ReplyStart {
			r.id = e.Block.ID
		}
	case e.Fault != nil:
		r.text = e.Fault.Cause
	case e.Kind == events.ToolProgress, e.Kind == events.Denial:
		r.id = e.Outcome.CallID
		r.text = e.Outcome.Output
	case e.Setup != nil:
		r.model = e.Setup.Model
		r.name = e.Setup.Version
		r.text = e.Setup.Dir
	case e.Kind == events.ToolCall:
		r.text = u.Call.Target
		r.data = e.Call.Input
	case e.Outcome != nil:
		r.id = e.Outcome.CallID
		r.status = string(e.Outcome.Status)
		r.text = e.Outcome.Output
		if c := u.Call; c != nil {
			r.status = string(c.Outcome.Status)
			r.durationMS = c.Duration.Milliseconds()
			r.timed = c.Timed
		}
	case e.Task != nil:
		r.id = e.Task.ID
		r.name = e.Task.Type
		r.status = string(e.Task.Status)
		r.text = cmp.Or(e.Task.Text, e.Task.Description)
		r.durationMS = e.Task.Duration.Milliseconds()
		r.timed = e.Task.Duration > 0
	case e.Attempt != nil:
		r.text = e.Attempt.Cause
		r.durationMS = e.Attempt.Delay.Milliseconds()
		r.timed = e.Attempt.Delay > 0
	case e.Notice != nil:
		r.name = e.Notice.Name
		r.status = e.Notice.Status
		r.text = e.Notice.Text
	case e.Plan != nil:
		r.text = phrase.PlanProgress(e.Plan.Items)
	case e.Report != nil:
		r.status = "ok"
		r.text = e.Report.Answer
		r.data = e.Report.Payload
		if e.Report.Ending != events.Succeeded {
			r.status = "error"
			r.text = e.Report.Error
		}
		r.durationMS = e.Report.Duration.Milliseconds()
		r.timed = e.Report.Duration > 0
	case e.Kind == events.ProcessStart:
		r.id = e.Process.ID
		r.name = e.Process.Agent
		r.text = e.Process.Command
	case e.Exit != nil:
		r.id = e.Process.ID
		r.name = e.Exit.StoppedBy
		r.status = e.Exit.Signal
		if e.Exit.Status != nil {
			r.status = strconv.Itoa(*e.Exit.Status)
		}
		r.durationMS = e.Exit.DurationMS
		r.timed = e.Kind == events.ProcessEnd
	case e.Unknown != nil:
		r.name = e.Unknown.Type
	}
	return r
}

func (v *eventsView) write(u *runs.Update, e *events.Event, r row) {
	var number int
	var session, cli, agent, parent string
	if run := u.Run; run != nil {
		number = run.Number
		session = run.Session
		cli = run.Dialect.Name
	}
	if u.Agent != nil {
		agent = u.Agent.Label
		if u.Agent.Parent != nil {
			parent = u.Agent.Parent.Label
		}
	}
	o := &v.o
	o.text("type", e.Kind.String())
	o.time("time", e.Time)
	o.numberIf("run", int64(number), number > 0)
	o.text("session_id", session)
	o.text("cli", cli)
	o.text("agent", agent)
	o.text("parent", parent)
	o.text("id", r.id)
	o.text("name", r.name)
	o.text("status", r.status)
	o.longText(v.w, "text", r.text)
	o.value("data", r.data, nil)
	o.numberIf("duration_ms", r.durationMS, r.timed)
	o.text("model", r.model)
	var spend events.Spend
	if r.spend != nil {
		spend = *r.spend
	}
	o.numberIf("input_tokens", spend.Tokens.Input, r.spend != nil)
	o.numberIf("cache_write_tokens", spend.Tokens.CacheWrite, r.spend != nil)
	o.numberIf("cache_read_tokens", spend.Tokens.CacheRead, r.spend != nil)
	o.numberIf("output_tokens", spend.Tokens.Output, r.spend != nil)
	if spend.Cost.Known {
		o.raw("cost_usd", strconv.FormatFloat(spend.Cost.USD, 'f', 9, 64))
	} else {
		o.raw("cost_usd", "null")
	}
	o.text("file", e.Source)
	o.numberIf("line", int64(e.Line), e.Line > 0)
	o.writeLine(v.w)
}
