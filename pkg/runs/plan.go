package runs

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/streamq/streamq/pkg/events"
)

// applyPlan changes the task list. newID names an item that the change adds.
func (r *Run) applyPlan(plan *events.Plan, newID string) {
	if !plan.Merge {
		r.Plan = slices.Clone(plan.Items[:min(len(plan.Items), searchLimit)])
		return
	}
	for _, change := range plan.Items {
		at := r.todoIndex(change.ID)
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

func (r *Run) todoIndex(id string) int {
	return slices.IndexFunc(r.Plan, func(t events.Todo) bool { return t.ID == id })
}

// describePlan adds to the subject of a change the item's text, which the call does not repeat.
func (r *Run) describePlan(plan *events.Plan, subject string) string {
	if !plan.Merge || len(plan.Items) != 1 || plan.Items[0].ID == "" {
		return subject
	}
	if at := r.todoIndex(plan.Items[0].ID); at >= 0 && r.Plan[at].Text != "" {
		return subject + ": " + r.Plan[at].Text
	}
	return subject
}
