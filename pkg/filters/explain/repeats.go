package explain

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// A Repeat is a call that one agent made more than once, with the same arguments.
type Repeat struct {
	Call // the first
	// Count includes the first. Failed counts those that failed, and the Denied ones too.
	Count, Failed, Denied int
	// SameError is true if several failed, all with the same output.
	SameError bool
	// Idle counts the repeats before which no file had been edited since the last one.
	Idle int
	// Cost is that of the replies which asked for the repeats, shared with their other calls.
	Cost events.Cost
}

type repeatTally struct {
	Repeat
	firstError string
	edits      int // in the run, when it was last made
}

func repeats(r *runs.Run, h history) (found []Repeat, total int) {
	type key struct {
		agent           *runs.Agent
		tool, arguments string
	}
	callsIn := make([]int, len(h.points))
	for _, c := range r.Story.Calls {
		if i, ok := h.replyOf(c); ok {
			callsIn[i]++
		}
	}
	byKey := map[key]*repeatTally{}
	var tallies []*repeatTally
	edits := 0
	for _, c := range r.Story.Calls {
		k := key{c.Agent, c.Tool, c.Subject}
		// A command's other arguments only describe it. Two reads of a file may differ in their range.
		if c.Kind != events.ShellTool {
			k.arguments += string(c.Input)
		}
		t := byKey[k]
		if t == nil {
			t = &repeatTally{Repeat: Repeat{Call: callOf(r, c)}}
			byKey[k] = t
			tallies = append(tallies, t)
		} else if i, ok := h.replyOf(c); ok {
			cost := h.points[i].Cost
			cost.USD /= float64(callsIn[i])
			t.Cost = t.Cost.Plus(cost)
		}
		t.add(c, edits)
		if c.Outcome.Status == events.CallOK && (c.Kind == events.EditTool || c.Kind == events.WriteTool) {
			edits++
		}
	}
	for _, t := range largest(tallies, func(t *repeatTally) int64 { return int64(t.Count - 1) }) {
		found = append(found, t.Repeat)
	}
	return found, len(r.Story.Calls) - len(tallies)
}

func (t *repeatTally) add(c *runs.Call, edits int) {
	if t.Count > 0 && t.edits == edits {
		t.Idle++
	}
	t.edits = edits
	t.Count++
	if status := c.Outcome.Status; status != events.CallError && status != events.CallDenied {
		return
	}
	if c.Outcome.Status == events.CallDenied {
		t.Denied++
	}
	t.Failed++
	if t.Failed == 1 {
		t.firstError = c.Outcome.Output
		return
	}
	t.SameError = (t.SameError || t.Failed == 2) && c.Outcome.Output == t.firstError
}
