package render

import (
	"bufio"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

// TreeOptions are the settings of [NewTree].
type TreeOptions struct {
	// Calls lists the calls of each agent. It needs [runs.Options.KeepCalls].
	Calls bool
	JSON  bool
}

// NewTree returns the view of each run's agents.
func NewTree(w *bufio.Writer, style Style, options TreeOptions) View {
	return &treeView{printer: printer{style, w}, TreeOptions: options}
}

type treeView struct {
	printer
	TreeOptions
	printed bool
}

func (v *treeView) Want() events.Want {
	switch {
	case v.Calls && v.JSON:
		return events.WantOutcomes | events.WantInputs
	case v.Calls:
		return events.WantOutcomes
	default:
		return 0
	}
}

func (v *treeView) Finish(filters.Verdict) {}

func (v *treeView) Observe(u *runs.Update) {
	if u.Kind != runs.RunEnded {
		return
	}
	var calls map[*runs.Agent][]*runs.Call
	if v.Calls {
		calls = map[*runs.Agent][]*runs.Call{}
		for _, c := range u.Run.Calls {
			calls[c.Agent] = append(calls[c.Agent], c)
		}
	}
	if v.JSON {
		var o object
		o.text("session_id", v.name(u.Run.Session))
		v.addAgent(&o, u.Run, u.Run.Main, calls)
		o.writeLine(v.w)
		return
	}
	if v.printed {
		v.println()
	}
	v.printed = true
	v.printTable(v.agentTree(u.Run, calls))
}

func (s Style) addAgent(o *object, r *runs.Run, a *runs.Agent, calls map[*runs.Agent][]*runs.Call) {
	o.text("name", a.Label)
	o.text("type", s.name(a.Type))
	o.text("description", s.detail(a.Description, 200))
	o.text("status", string(a.Status))
	o.numberIf("tool_calls", int64(a.Calls()), countsCalls(r, a))
	o.flag("background", a.Background)
	o.numberIf("duration_ms", a.Duration.Milliseconds(), a.Timed)
	if calls != nil {
		o.list("calls", len(calls[a]), func(i int) { s.addCall(o, calls[a][i]) })
	}
	o.list("children", len(a.Children), func(i int) { s.addAgent(o, r, a.Children[i], calls) })
}

// maxIndent is the depth past which a tree gives a number in place of more indent.
const maxIndent = 12

// agentTree draws a run's agents, with any calls under each.
func (s Style) agentTree(r *runs.Run, calls map[*runs.Agent][]*runs.Call) *table {
	t := &table{align: "lllrr"}
	var guides []string // for each depth above the agent's: does a sibling follow?
	for a, depth := range r.Main.Walk() {
		branch, guide := "", ""
		if depth > 0 {
			if branch, guide = "├ ", "│ "; a == a.Parent.Children[len(a.Parent.Children)-1] {
				branch, guide = "└ ", "  "
			}
		}
		guides = append(guides[:depth], guide)
		indent := strings.Join(guides[:min(depth, maxIndent)], "")
		if depth > maxIndent {
			branch += "(" + strconv.Itoa(depth) + ") "
		}
		about := join(" · ", s.detail(a.Description, 80), s.name(a.Type))
		if depth == 0 {
			about = join(" · ", s.name(r.Model), s.name(r.Session))
		}
		mark, markInk := agentMark(a.Status)
		t.add(s.paint(faint, indent+branch)+s.paint(markInk, mark)+" "+s.paint(agentInk(a), a.Label),
			about, s.paint(markInk, string(a.Status)), agentCalls(r, a), s.paint(faint, durationIf(a.Duration, a.Timed)))

		if indent += guide + "  "; len(a.Children) > 0 {
			indent = strings.TrimSuffix(indent, "  ") + "│ "
		}
		for _, c := range calls[a] {
			st := s.callStep(r, c)
			st.label = ""
			t.add(string(s.appendStep([]byte(s.paint(faint, indent)), st, s.columns()-cells(indent))))
		}
	}
	t.squeeze(1, 8, s.columns())
	return t
}
