package term

import (
	"bufio"
	"slices"
	"strconv"
	"strings"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/runs"
)

// NewTree returns the view of each run's agents, if asked with the calls of each.
func NewTree(w *bufio.Writer, style Style, withCalls bool) render.View {
	return &treeView{printer: printer{style, w}, withCalls: withCalls}
}

type treeView struct {
	render.Base
	printer
	withCalls bool
	printed   bool
}

func (v *treeView) Want() render.Want {
	if !v.withCalls {
		return render.Want{}
	}
	return render.Want{Events: events.WantOutcomes | events.WantStory}
}

func (v *treeView) Observe(u *runs.Update) {
	if u.Kind != runs.RunEnded {
		return
	}
	if v.printed {
		v.println()
	}
	v.printed = true
	var calls map[*runs.Agent][]*runs.Call
	if v.withCalls {
		calls = phrase.CallsByAgent(u.Run)
	}
	v.printTable(v.agentTree(u.Run, calls))
}

// AgentTree draws the agents of a run, a line for each.
func (s Style) AgentTree(r *runs.Run) []string { return slices.Collect(s.agentTree(r, nil).lines()) }

// maxIndent is the depth past which a tree gives a number in place of more indent.
const maxIndent = 12

// agentTree draws a run's agents, with any calls under each.
func (s Style) agentTree(r *runs.Run, calls map[*runs.Agent][]*runs.Call) *table {
	t := &table{align: "lllrr"}
	var guides []string // what each of the agent's ancestors draws beside it
	for a, depth := range r.Main.Walk() {
		branch, guide := branchOf(a)
		guides = append(guides[:depth], guide)
		indent := strings.Join(guides[:min(depth, maxIndent)], "")
		if depth > maxIndent {
			branch += "(" + strconv.Itoa(depth) + ") "
		}
		t.add(s.agentRow(r, a, indent+branch)...)

		indent += guide
		if len(a.Children) > 0 {
			indent += "│ "
		} else {
			indent += "  "
		}
		for _, c := range calls[a] {
			st := s.callStep(r, c)
			st.label = ""
			line := []byte(s.paint(faint, indent))
			t.add(string(s.appendStep(line, st, s.columns()-cells.Width(indent))))
		}
	}
	t.squeeze(1, 8, s.columns())
	return t
}

// branchOf returns what stands before an agent's name, and before the lines below it.
func branchOf(a *runs.Agent) (branch, guide string) {
	switch {
	case a.Parent == nil:
		return "", ""
	case a == a.Parent.Children[len(a.Parent.Children)-1]:
		return "└ ", "  "
	default:
		return "├ ", "│ "
	}
}

func (s Style) agentRow(r *runs.Run, a *runs.Agent, lead string) []string {
	about := phrase.Join(" · ", s.Detail(a.Description, 80), s.Name(a.Type))
	if a == r.Main {
		about = phrase.Join(" · ", s.Name(r.Model), s.Name(r.Session))
	}
	mark, markInk := agentMark(a.Status)
	return []string{
		s.paint(faint, lead) + s.paint(markInk, mark) + " " + s.paint(agentInk(a), a.Label),
		about,
		s.paint(markInk, string(a.Status)),
		phrase.AgentCalls(r, a),
		s.paint(faint, phrase.DurationIf(a.Duration, a.Timed)),
	}
}
