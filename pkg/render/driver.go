package render

import (
	"errors"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// A Driver takes updates to a judge and to views, in the order that [View] promises.
type Driver struct {
	judge *filters.Judge
	want  Want

	views        []View
	findingViews []View
	verdictViews []View

	// ended is the run whose verdict is still to be handed over, if any.
	ended      *runs.Run
	isRepeated bool
}

// NewDriver returns a driver, which takes over the judge's OnFinding.
func NewDriver(judge *filters.Judge, views ...View) *Driver {
	d := &Driver{
		judge: judge,
		want:  Want{Events: judge.Want()},
		views: views,
	}
	for _, view := range views {
		want := view.Want()
		d.want = d.want.with(want)
		if want.Findings {
			d.findingViews = append(d.findingViews, view)
		}
		if want.RunVerdicts {
			d.verdictViews = append(d.verdictViews, view)
		}
	}
	judge.OnFinding = d.finding
	return d
}

// Want returns all that the judge and the views need of whoever reads the input.
func (d *Driver) Want() Want { return d.want }

// Observe takes the next update.
func (d *Driver) Observe(u *runs.Update) {
	startsProcess := u.Kind == runs.Observed && u.Event.Kind == events.ProcessStart
	if startsProcess || u.Kind == runs.RunStarted || u.Kind == runs.RunEnded || u.Kind == runs.Repeated {
		d.Settle()
	}
	d.judge.Observe(u)
	for _, view := range d.views {
		view.Observe(u)
	}
	isRepeated := u.Kind == runs.Repeated
	if isRepeated {
		u = u.Inner
	}
	if u.Kind == runs.RunEnded && d.want.RunVerdicts {
		d.ended = u.Run
		d.isRepeated = isRepeated
	}
	if d.want.PromptEnds {
		d.Settle()
	}
}

// Settle hands over the verdict on the run that ended last, which will get no more findings.
func (d *Driver) Settle() {
	run := d.ended
	if run == nil {
		return
	}
	d.ended = nil
	verdict := d.judge.VerdictOf(run)
	for _, view := range d.verdictViews {
		if !d.isRepeated || view.Want().RepeatedRuns {
			view.RunVerdict(run, verdict)
		}
	}
}

// Flush is to be called before any wait for input, and after Finish.
func (d *Driver) Flush() error {
	var err error
	for _, view := range d.views {
		err = errors.Join(err, view.Flush())
	}
	return err
}

// Finish ends the views and returns the verdict. Call it once, after the last update.
func (d *Driver) Finish() filters.Verdict {
	verdict := d.judge.Verdict()
	d.Settle()
	for _, view := range d.views {
		view.Finish(verdict)
	}
	return verdict
}

func (d *Driver) finding(f filters.Finding) {
	for _, view := range d.findingViews {
		view.Finding(f)
	}
}
