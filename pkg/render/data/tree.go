package data

import (
	"bufio"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// NewTree returns the view of each run's agents as one nested object, if asked with their calls.
func NewTree(w *bufio.Writer, guard safe.Guard, withCalls bool) render.View {
	return &treeView{Guard: guard, w: w, withCalls: withCalls}
}

type treeView struct {
	render.Base
	safe.Guard
	w         *bufio.Writer
	withCalls bool
	row       object
}

func (v *treeView) Want() render.Want {
	if !v.withCalls {
		return render.Want{}
	}
	return render.Want{Events: events.WantOutcomes | events.WantInputs | events.WantStory}
}

func (v *treeView) Observe(u *runs.Update) {
	if u.Kind != runs.RunEnded {
		return
	}
	v.row.text("session_id", v.Name(u.Run.Session))
	v.addAgent(u.Run, u.Run.Main, phrase.CallsByAgent(u.Run))
	v.row.writeLine(v.w)
}

func (v *treeView) addAgent(r *runs.Run, a *runs.Agent, calls map[*runs.Agent][]*runs.Call) {
	o := &v.row
	o.text("name", a.Label)
	o.text("type", v.Name(a.Type))
	o.text("description", v.Detail(a.Description, 200))
	o.text("status", string(a.Status))
	o.numberIf("tool_calls", int64(a.Calls()), phrase.CountsCalls(r, a))
	o.flag("background", a.Background)
	o.numberIf("duration_ms", a.Duration.Milliseconds(), a.Timed)
	if v.withCalls {
		o.list("calls", len(calls[a]), func(i int) { addCall(o, v.Guard, calls[a][i]) })
	}
	o.list("children", len(a.Children), func(i int) { v.addAgent(r, a.Children[i], calls) })
}
