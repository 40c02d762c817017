// Package render is the contract between a stream of runs and what shows it.
// The views themselves are in the packages below:
//
//   - term: text for people at a terminal or reading a log
//   - data: JSON and CSV for programs
//   - ci: annotations, step outputs, job summaries and JUnit reports
//   - report: the HTML page
//
// All of them pass an agent's text through package safe before they show it.
package render

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// A View shows runs and the verdict on them. It only listens: it does not read
// input, judge a run, or change how either is done, except through Want.
//
// A [Driver] calls the methods, all on one goroutine and in this order:
//
//  1. Want, before anything is read.
//  2. For each update, Finding for what the judge found in it, and then Observe.
//  3. RunVerdict once for each run, after its RunEnded update. A run can still
//     get a finding then, such as the agent's exit status, so the call comes
//     just before the next run starts or ends, or else just before Finish, unless
//     a view has asked for [Want.PromptEnds].
//  4. Finish, exactly once, even if the input was empty, unreadable or cut short.
//     Findings on the input as a whole come before it.
//
// Flush can come between any two of these calls, and after Finish.
//
// Most views write to a [bufio.Writer] that they were given, and ignore its
// errors: the writer keeps the first one for its owner, who flushes it.
type View interface {
	// Want says what the view needs. The answer must not change.
	Want() Want
	// Observe takes the next update, which is valid only during the call.
	Observe(*runs.Update)
	// Finding takes a finding as soon as it is known, if [Want.Findings].
	Finding(filters.Finding)
	// RunVerdict takes the verdict on one run, if [Want.RunVerdicts].
	RunVerdict(*runs.Run, filters.Verdict)
	// Flush means that the input may now be silent for a while, so the view
	// writes out what it has held back. An error ends the reading.
	Flush() error
	// Finish takes the verdict on the whole input.
	Finish(filters.Verdict)
}

// Want is all that a view can ask for. Each part costs time or memory.
type Want struct {
	// Events are the costly parts of events to decode, and to keep in each run's story.
	Events events.Want
	// ArrivalTimes gives live events that have no time that of their arrival.
	ArrivalTimes bool
	// Findings asks for calls of [View.Finding]. The view then has to show them.
	Findings bool
	// RunVerdicts asks for calls of [View.RunVerdict].
	RunVerdicts bool
	// RepeatedRuns asks for them also on a run that was read before in another form.
	RepeatedRuns bool
	// PromptEnds asks for [runs.Options.EndPromptly], and for each verdict right after its run's end.
	PromptEnds bool
}

func (w Want) with(other Want) Want {
	return Want{
		Events:       w.Events | other.Events,
		ArrivalTimes: w.ArrivalTimes || other.ArrivalTimes,
		Findings:     w.Findings || other.Findings,
		RepeatedRuns: w.RepeatedRuns || other.RepeatedRuns,
		PromptEnds:   w.PromptEnds || other.PromptEnds,
		RunVerdicts:  w.RunVerdicts || other.RunVerdicts,
	}
}

// Base is a view that does nothing. Embed it, and write the methods that matter.
type Base struct{}

// Want implements [View].
func (Base) Want() Want { return Want{} }

// Observe implements [View].
func (Base) Observe(*runs.Update) {}

// Finding implements [View].
func (Base) Finding(filters.Finding) {}

// RunVerdict implements [View].
func (Base) RunVerdict(*runs.Run, filters.Verdict) {}

// Flush implements [View].
func (Base) Flush() error { return nil }

// Finish implements [View].
func (Base) Finish(filters.Verdict) {}
