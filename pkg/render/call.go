package render

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/runs"
)

// The columns of a call's line. Lines are printed as calls end, so the widths
// are fixed, and a longer entry pushes the next one along.
const (
	labelCells   = 7
	outcomeCells = 11
	timeCells    = 5
	// outcomeColumn is where the outcome starts if there is room to spare.
	outcomeColumn = 62
)

// A step is the line of a call, or of an agent's end, in safe parts.
type step struct {
	mark             string
	ink              ink
	label            string
	labelInk         ink
	tool             string
	toolCells        int
	subject          string // untrusted
	isPath           bool
	outcome, elapsed string
	// reason follows the rest if there is room. It is untrusted.
	reason string
}

func (s Style) callStep(r *runs.Run, c *runs.Call) step {
	st := step{
		label: c.Agent.Label, labelInk: agentInk(c.Agent), tool: s.line(toolName(c.Tool), 40), toolCells: r.Dialect.ToolNameLength,
		subject: c.Target, isPath: c.Kind.TakesPath(), outcome: s.outcome(c), elapsed: durationIf(c.Duration, c.Timed),
	}
	st.mark, st.ink = callMark(c.Outcome.Status)
	return st
}

// toolName shortens mcp__server__tool to server:tool.
func toolName(name string) string {
	if rest, ok := strings.CutPrefix(name, "mcp__"); ok {
		return strings.Replace(rest, "__", ":", 1)
	}
	return name
}

// appendStep lays out a step in width cells.
func (s Style) appendStep(line []byte, st step, width int) []byte {
	start := len(line)
	used := 0
	add := func(i ink, text string, least int) {
		n := cells(text)
		line = append(append(line, s.paint(i, text)...), spaces(least-n)...)
		used += max(n, least)
	}
	line, used = append(append(line, s.paint(st.ink, st.mark)...), ' '), 2
	if st.label != "" {
		add(st.labelInk, st.label, labelCells)
		add(plain, " ", 0)
	}
	add(plain, clip(st.tool, max(width/3, 6)), min(st.toolCells, width/4-3))
	add(plain, " ", 0)

	outcome := clip(st.outcome, max(width/4, outcomeCells))
	room := width - used - max(cells(outcome), outcomeCells) - timeCells - 3
	var subject string
	if !st.isPath {
		subject = s.detail(st.subject, room)
	} else if subject = s.detail(st.subject, maxLineBytes); len(subject) > room && cells(subject) > room {
		subject = clip(ansi.TruncateLeft(subject, cells(subject)-room+1, "…"), room)
	}
	add(plain, subject, min(outcomeColumn-2-used, room))
	add(plain, "  ", 0)
	if st.ink == green {
		st.ink = faint
	}
	add(st.ink, outcome, outcomeCells)
	if st.elapsed != "" {
		add(plain, spaces(timeCells+1-len(st.elapsed)), 1)
		add(faint, st.elapsed, 0)
	}
	if room := min(width-used-2, 100); st.reason != "" && room >= 16 {
		add(plain, "  ", 0)
		add(faint, s.detail(st.reason, room), 0)
	}
	return line[:start+len(bytes.TrimRight(line[start:], " "))]
}

// outcome says in a word or two what came of a call.
func (s Style) outcome(c *runs.Call) string {
	o := &c.Outcome
	switch {
	case o.ExitCode != 0:
		return "exit " + strconv.Itoa(o.ExitCode)
	case o.Status == events.CallError && c.Kind == events.PayloadTool:
		return "rejected"
	case o.Status != events.CallOK:
		return string(o.Status)
	case o.Task != nil && o.Task.Background, c.Subagent != nil && c.Subagent.Background:
		return "background"
	case c.Subagent != nil && c.Subagent.Calls() > 0:
		return plural(c.Subagent.Calls(), "call")
	case c.Changed().Known:
		return "+" + strconv.Itoa(c.Changed().Added) + " −" + strconv.Itoa(c.Changed().Removed)
	case c.Kind == events.PayloadTool:
		return "accepted"
	case c.Kind == events.PlanTool, c.Kind == events.AgentTool, c.Kind == events.EditTool, c.Kind == events.WriteTool:
		return "ok"
	case o.Output == "[image]":
		return "image"
	case o.Lines == 1 && (strings.HasPrefix(o.Output, "Found ") || strings.HasPrefix(o.Output, "No ")) && !s.NamesOnly:
		// Some searches give a summary in place of what they found.
		return s.line(strings.TrimPrefix(o.Output, "Found "), 24)
	case o.Lines > 0:
		return plural(o.Lines, "line")
	default:
		return "ok"
	}
}

// lastLines returns the last lines of a tool's output that are not blank, made
// safe, and how many came before them.
func (s Style) lastLines(output string, count, width int) (lines []string, earlier int) {
	if s.NamesOnly {
		return nil, 0
	}
	for line := range strings.Lines(s.text(output)) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	earlier = max(len(lines)-count, 0)
	lines = lines[earlier:]
	for i, line := range lines {
		lines[i] = clip(expandTabs(strings.TrimRight(line, " \t\n")), width)
	}
	return lines, earlier
}

func expandTabs(line string) string { return strings.ReplaceAll(line, "\t", "    ") }
