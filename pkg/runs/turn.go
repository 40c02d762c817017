package runs

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
)

func (f *fold) beginTurn(r *Run, setup *events.Setup) {
	f.endBlock(r, r.Main)
	r.Setup, r.Model = setup, cmp.Or(setup.Model, r.Model)
	r.state.inits++
	r.state.showsSteps = true
	r.state.answer.reset()
}

func (f *fold) endTurn(r *Run, agent *Agent, report *events.Report) {
	// Qwen reports a subagent's failure as if it were the main agent's.
	if report.Anonymous && r.state.runningAgents > 0 {
		r.state.strayError = report.Error
		return
	}
	if agent != r.Main {
		return
	}
	f.endBlock(r, r.Main)
	r.Turns++
	r.state.midTurn = false
	r.state.reported += report.Duration
	r.state.waited = r.state.waited || report.Unprompted
	r.state.reportedCalls += report.Calls
	f.settleDenials(r, report.Denials)
	f.settleAgents(r, report.Subagents)
	f.book(r, report)
	if report.Payload != nil {
		r.Payload = report.Payload
	}

	// A report may repeat only a part of the answer, or none of it.
	if r.Answer = ""; report.Ending == events.Succeeded {
		if r.Answer = r.state.answer.text(); !strings.Contains(r.Answer, report.Answer) {
			r.Answer = report.Answer
		}
	} else {
		r.state.failed = true
	}
	if !r.state.showsText && r.Answer != "" && (report.Payload == nil || !r.ShowsSteps()) {
		f.emit(Update{Kind: Spoke, Run: r, Agent: r.Main, Text: r.Answer})
		f.emit(Update{Kind: BlockEnded, Run: r, Agent: r.Main})
	}
	f.emit(Update{Kind: TurnEnded, Run: r, Agent: r.Main})
}

// applyPlan changes the task list. newID names an item that the change adds.
func (r *Run) applyPlan(plan *events.Plan, newID string) {
	if !plan.Merge {
		r.Plan = slices.Clone(plan.Items[:min(len(plan.Items), searchLimit)])
		return
	}
	for _, change := range plan.Items {
		at := slices.IndexFunc(r.Plan, func(t events.Todo) bool { return t.ID == change.ID })
		switch {
		case change.ID == "" && len(r.Plan) < searchLimit:
			change.ID = cmp.Or(newID, strconv.Itoa(len(r.Plan)+1))
			r.Plan = append(r.Plan, change)
		case at < 0:
		case change.Status == "deleted":
			r.Plan = slices.Delete(r.Plan, at, at+1)
		default:
			r.Plan[at].Status = cmp.Or(change.Status, r.Plan[at].Status)
		}
	}
}
