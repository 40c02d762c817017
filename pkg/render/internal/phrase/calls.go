package phrase

import (
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/runs"
)

// ToolName shortens mcp__server__tool to server:tool.
func ToolName(name string) string {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		return strings.Replace(rest, "__", ":", 1)
	}
	return name
}

// Outcome says in a word or two what came of a call.
func Outcome(g safe.Guard, c *runs.Call) string {
	o := &c.Outcome
	added, removed, counted := c.Changed()
	switch {
	case o.ExitCode != 0:
		return "exit " + strconv.Itoa(o.ExitCode)
	case o.Status == events.CallError && c.Kind == events.PayloadTool:
		return "rejected"
	case o.Status != events.CallOK:
		return string(o.Status)
	case c.BackgroundStatus != "", c.Subagent != nil && c.Subagent.Background:
		return "background"
	case c.Subagent != nil && c.Subagent.Calls() > 0:
		return Plural(c.Subagent.Calls(), "call")
	case counted:
		return ChangedLines(added, removed)
	case c.Kind == events.PayloadTool:
		return "accepted"
	case c.Kind == events.PlanTool, c.Kind == events.AgentTool, c.Kind == events.EditTool, c.Kind == events.WriteTool:
		return "ok"
	case o.Output == "[image]":
		return "image"
	case o.Lines == 1 && (strings.HasPrefix(o.Output, "Found ") || strings.HasPrefix(o.Output, "No ")) && !g.NamesOnly:
		// Some searches give a summary in place of what they found.
		return g.Line(strings.TrimPrefix(o.Output, "Found "), 24)
	case o.Lines > 0:
		return Plural(o.Lines, "line")
	default:
		return "ok"
	}
}

// AgentCalls counts an agent's calls, unless the input hides them.
func AgentCalls(r *runs.Run, a *runs.Agent) string {
	if !CountsCalls(r, a) {
		return "? calls"
	}
	return Plural(a.Calls(), "call")
}

// CountsCalls reports whether the input tells how many calls an agent made.
func CountsCalls(r *runs.Run, a *runs.Agent) bool {
	return a.Calls() > 0 || !a.HidesCalls() && r.ShowsSteps()
}

// PlanCount says how many items of a plan are done.
func PlanCount(items []events.Todo) string {
	done := 0
	for _, item := range items {
		if item.Status == "completed" {
			done++
		}
	}
	return strconv.Itoa(done) + "/" + strconv.Itoa(len(items)) + " done"
}

// PlanProgress gives the count and the item in hand, which is untrusted.
func PlanProgress(items []events.Todo) string {
	var next string
	for _, item := range items {
		if item.Status == "in_progress" {
			next = item.Text
			break
		}
		if item.Status != "completed" && next == "" {
			next = item.Text
		}
	}
	return Join(" · ", PlanCount(items), next)
}

// Extent places a stretch of time within a run, as two shares of the whole.
func Extent(r *runs.Run, started time.Time, took time.Duration, timed bool) (from, to float64, ok bool) {
	whole := float64(r.Ended.Sub(r.Started))
	if started.IsZero() || whole <= 0 {
		return 0, 0, false
	}
	from = min(max(float64(started.Sub(r.Started))/whole, 0), 1)
	to = 1
	if timed {
		to = min(from+float64(took)/whole, 1)
	}
	return from, to, true
}

// Answer returns a run's payload, indented, or else its final text, made safe and cut to about limit bytes.
func Answer(g safe.Guard, r *runs.Run, limit int) string {
	answer := r.Answer
	if r.Payload != nil {
		answer = g.Indented(r.Payload)
	}
	return strings.TrimSpace(g.Excerpt(answer, limit, "streamq result prints all of it"))
}

// Resume returns the command that resumes a run's session, or nothing if there is none.
func Resume(g safe.Guard, r *runs.Run) string {
	command := r.Dialect.Launch.ResumeCommand
	if command == "" || r.Session == "" {
		return ""
	}
	return command + " " + safe.ShellWord(g.Name(r.Session))
}

// CallMark returns the sign for a call's status.
func CallMark(status events.CallStatus) string {
	switch status {
	case events.CallOK:
		return "✓"
	case events.CallError:
		return "✗"
	case events.CallDenied:
		return "⊘"
	case events.CallSkipped:
		return "-"
	default:
		return "…"
	}
}

// CallsByAgent sorts the calls that a run has kept by who made them.
func CallsByAgent(r *runs.Run) map[*runs.Agent][]*runs.Call {
	calls := map[*runs.Agent][]*runs.Call{}
	if r.Story == nil {
		return calls
	}
	for _, c := range r.Story.Calls {
		calls[c.Agent] = append(calls[c.Agent], c)
	}
	return calls
}

// Diff returns the lines of all the hunks of a call's changes.
func Diff(c *runs.Call) (lines []string) {
	for _, change := range c.Changes {
		for _, hunk := range change.Hunks {
			lines = append(lines, hunk.Lines...)
		}
	}
	return lines
}
