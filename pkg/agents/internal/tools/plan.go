package tools

import (
	"cmp"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Plan returns a tool that writes the task list, or changes one item of it.
func Plan() events.Tool {
	describe := func(call *events.Call, input ndjson.Value, want events.Want) {
		if want.Has(events.WantOutcomes) {
			call.Plan = ReadPlan(input)
			call.Subject = CurrentItem(call.Plan)
		}
	}
	return events.Tool{Kind: events.PlanTool, Describe: describe}
}

// ReadPlan reads an object that holds a task list, or is one item.
func ReadPlan(input ndjson.Value) *events.Plan {
	list := field.First(input, "todos", "items", "plan")
	if !list.Exists() {
		return &events.Plan{Items: []events.Todo{todo(input)}, Merge: true}
	}
	plan := new(events.Plan)
	for item := range list.Elements() {
		plan.Items = append(plan.Items, todo(item))
	}
	return plan
}

func todo(item ndjson.Value) events.Todo {
	t := events.Todo{
		ID:     item.Get("taskId").Text(),
		Text:   field.First(item, "content", "subject", "text", "step", "description").Text(),
		Status: item.Get("status").Text(),
	}
	if item.Get("completed").True() {
		t.Status = "completed"
	}
	return t
}

// CurrentItem names the item that a plan is about.
func CurrentItem(plan *events.Plan) string {
	for _, item := range plan.Items {
		if plan.Merge && item.ID != "" {
			return strings.TrimSpace("#" + item.ID + " " + cmp.Or(item.Status, item.Text))
		}
		if plan.Merge || item.Status != "completed" {
			return item.Text
		}
	}
	return "all done"
}
