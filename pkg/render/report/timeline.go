package report

import (
	"cmp"
	"math"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// How much a timeline draws.
const (
	timelineLanes = 200
	timelineDepth = 12
	timelineTicks = 1500 // of calls that went well; the others are always drawn
)

// A lane is an agent's row in the tree and on the timeline.
type lane struct {
	Label, About, Calls, Time string
	Status                    events.TaskStatus
	Depth, Colour             int
	Life                      stretch
	Ticks                     []tick
}

// A stretch is a part of the axis, in percent.
type stretch struct{ Left, Width float64 }

type tick struct {
	stretch
	Status events.CallStatus
	Title  string
}

func percentOf(share float64) float64 { return math.Round(min(max(share, 0), 1)*1e4) / 100 }

func between(from, to float64) stretch { return stretch{percentOf(from), percentOf(to - from)} }

// timeline places agents and calls by time, or by line if the agent gives none.
func (v *htmlView) timeline(r *runs.Run, rows []*callRow) (lanes []lane, axis string) {
	timed := r.Ended.After(r.Started)
	byLine := func(line int) float64 { return float64(line-r.Line) / float64(max(r.Last.Line-r.Line, 1)) }
	laneOf := map[*runs.Agent]int{}
	for a, depth := range r.Main.Walk() {
		if len(lanes) == timelineLanes {
			break
		}
		l := lane{
			Label: a.Label, About: phrase.Join(" · ", v.Detail(a.Description, 120), v.Name(a.Type)), Status: a.Status,
			Calls: phrase.AgentCalls(r, a), Time: phrase.DurationIf(a.Duration, a.Timed), Depth: min(depth, timelineDepth), Colour: colourOf(a),
		}
		if from, to, ok := phrase.Extent(r, a.Started, a.Duration, a.Timed); depth == 0 {
			l.Life = between(0, 1)
		} else if ok {
			l.Life = between(from, to)
		} else {
			l.Life = between(byLine(a.Line), byLine(cmp.Or(a.EndLine, r.Last.Line)))
		}
		laneOf[a], lanes = len(lanes), append(lanes, l)
	}
	stride := len(rows)/timelineTicks + 1
	for i, row := range rows {
		at, drawn := laneOf[row.call.Agent]
		if !drawn || i%stride != 0 && row.Status == events.CallOK {
			continue
		}
		from, to := byLine(row.call.Line), byLine(row.end)
		if timed {
			from, to, _ = phrase.Extent(r, row.call.Started, row.call.Duration, row.Status != events.CallUnfinished)
		}
		lanes[at].Ticks = append(lanes[at].Ticks, tick{between(from, to), row.Status, phrase.Join(" ", row.Tool, cells.Clip(row.Subject, 60), row.Time)})
	}
	if !timed {
		return lanes, "in the order of the log, as the agent gives no times"
	}
	return lanes, phrase.Duration(r.Ended.Sub(r.Started)) + " from the first event to the last"
}
