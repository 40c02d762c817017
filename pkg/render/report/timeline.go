package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// How much a timeline draws.
const (
	maxLanes = 100
	maxTicks = 400 // of the calls that went well, and of those that did not
)

// A timeline has a lane for each agent, with a tick for each call.
type timeline struct {
	Axis    string
	Lanes   []*lane
	LeftOut int
}

type lane struct {
	Label, About, Indent, Figures, Target string
	// Trouble is the agent's status, if that is a bad one.
	Trouble events.TaskStatus
	Colour  int
	Life    stretch
	Ticks   []tick
}

// A stretch is a part of an axis, in percent.
type stretch struct{ Left, Width float64 }

// between keeps even a moment wide enough to be seen and clicked.
func between(from, to float64) stretch {
	const least = 0.009
	from = min(from, 1-least)
	return stretch{percent(from, 1), percent(max(to-from, least), 1)}
}

type tick struct {
	At            stretch
	Status        events.CallStatus
	Title, Target string
}

func colourOf(a *runs.Agent) int {
	const colours = 5
	if a.Number == 0 {
		return 0
	}
	return 1 + (a.Number-1)%colours
}

func agentFigures(r *runs.Run, a *runs.Agent) string {
	return phrase.Join(" · ", phrase.AgentCalls(r, a), phrase.DurationIf(a.Duration, a.Timed))
}

// timeline returns nil for a run that did nothing but talk.
func (t *teller) timeline() *timeline {
	r := t.run
	if len(t.stepOf) == 0 && len(r.Subagents) == 0 {
		return nil
	}
	line := &timeline{Axis: "by the lines of the log, which does not time the calls"}
	isUntimed := func(c *runs.Call) bool { return c.Started.IsZero() && !c.Hidden }
	t.isTimed = r.Ended.After(r.Started) && !slices.ContainsFunc(r.Story.Calls, isUntimed)
	if t.isTimed {
		line.Axis = phrase.Duration(r.Ended.Sub(r.Started)) + " from the first event to the last"
	}
	laneOf := map[*runs.Agent]*lane{}
	for a, depth := range r.Main.Walk() {
		if len(line.Lanes) == maxLanes {
			break
		}
		laneOf[a] = t.laneOf(a, depth)
		line.Lanes = append(line.Lanes, laneOf[a])
	}
	line.LeftOut = len(r.Subagents) + 1 - len(line.Lanes)
	// The calls that went wrong are drawn last, so that they lie on top.
	t.addTicks(laneOf, false)
	t.addTicks(laneOf, true)
	return line
}

func (t *teller) laneOf(a *runs.Agent, depth int) *lane {
	l := &lane{
		Label:   a.Label,
		About:   t.Detail(a.Description, 120),
		Figures: agentFigures(t.run, a),
		Target:  t.ID,
		Colour:  colourOf(a),
		Life:    between(0, 1),
	}
	if depth == 0 {
		return l
	}
	l.Indent = strings.Repeat("   ", min(depth, maxDepth)-1) + "└ "
	l.Life = t.stretchOf(a.Started, a.Duration, a.Timed, a.Line, a.EndLine)
	if holder := t.holders[a]; holder != nil {
		l.Target = holder.ID
	}
	if a.Status == events.TaskFailed || a.Status == events.TaskStopped || a.Status == runs.Unfinished {
		l.Trouble = a.Status
	}
	return l
}

// addTicks draws the calls that are problems, or the others. Of too many it draws an even choice.
func (t *teller) addTicks(laneOf map[*runs.Agent]*lane, problems bool) {
	var calls []*runs.Call
	for _, c := range t.run.Story.Calls {
		if s := t.stepOf[c]; s != nil && s.IsProblem == problems && laneOf[c.Agent] != nil {
			calls = append(calls, c)
		}
	}
	for i := 0; i < len(calls); i += len(calls)/maxTicks + 1 {
		c := calls[i]
		s := t.stepOf[c]
		hasEnded := c.Outcome.Status != events.CallUnfinished
		laneOf[c.Agent].Ticks = append(laneOf[c.Agent].Ticks, tick{
			At:     t.stretchOf(c.Started, c.Duration, hasEnded, c.Line, c.EndLine),
			Status: c.Outcome.Status,
			Title:  phrase.Join(" · ", s.Call.Tool, cells.Clip(s.Call.Subject, 60), s.Call.Outcome),
			Target: s.ID,
		})
	}
}

// stretchOf places something by its time, or by its lines if the agent gives no times.
func (t *teller) stretchOf(started time.Time, took time.Duration, hasEnded bool, line, endLine int) stretch {
	r := t.run
	if from, to, known := phrase.Extent(r, started, took, hasEnded); known && t.isTimed {
		return between(from, to)
	}
	lines := float64(max(r.Last.Line-r.Line, 1))
	return between(float64(line-r.Line)/lines, float64(cmp.Or(endLine, r.Last.Line)-r.Line)/lines)
}
