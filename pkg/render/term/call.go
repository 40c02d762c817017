package term

import (
	"bytes"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
	"github.com/streamq/streamq/pkg/render/safe"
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
	return step{
		mark:      phrase.CallMark(c.Outcome.Status),
		ink:       callInk(c.Outcome.Status),
		label:     c.Agent.Label,
		labelInk:  agentInk(c.Agent),
		tool:      s.Line(phrase.ToolName(c.Tool), 40),
		toolCells: r.Dialect.ToolNameLength,
		subject:   c.Target,
		isPath:    c.Kind.TakesPath(),
		outcome:   phrase.Outcome(s.Guard, c),
		elapsed:   phrase.DurationIf(c.Duration, c.Timed),
	}
}

// subjectOf fits a step's subject into width cells. A path keeps its end, which tells it from others.
func (s Style) subjectOf(st step, width int) string {
	if !st.isPath {
		return s.Detail(st.subject, width)
	}
	path := s.Detail(st.subject, safe.MaxLineBytes)
	if len(path) <= width || cells.Width(path) <= width {
		return path
	}
	return cells.Clip(ansi.TruncateLeft(path, cells.Width(path)-width+1, "…"), width)
}

// appendStep lays out a step in width cells.
func (s Style) appendStep(line []byte, st step, width int) []byte {
	start := len(line)
	used := 0
	add := func(i ink, text string, least int) {
		n := cells.Width(text)
		line = append(line, s.paint(i, text)...)
		line = append(line, cells.Spaces(least-n)...)
		used += max(n, least)
	}
	add(st.ink, st.mark, 2)
	if st.label != "" {
		add(st.labelInk, st.label, labelCells)
		add(plain, " ", 0)
	}
	add(plain, cells.Clip(st.tool, max(width/3, 6)), min(st.toolCells, width/4-3))
	add(plain, " ", 0)

	outcome := cells.Clip(st.outcome, max(width/4, outcomeCells))
	room := width - used - max(cells.Width(outcome), outcomeCells) - timeCells - 3
	add(plain, s.subjectOf(st, room), min(outcomeColumn-2-used, room))
	add(plain, "  ", 0)
	if st.ink == green {
		st.ink = faint
	}
	add(st.ink, outcome, outcomeCells)
	if st.elapsed != "" {
		add(plain, cells.Spaces(timeCells+1-len(st.elapsed)), 1)
		add(faint, st.elapsed, 0)
	}
	if room := min(width-used-2, 100); st.reason != "" && room >= 16 {
		add(plain, "  ", 0)
		add(faint, s.Detail(st.reason, room), 0)
	}
	return line[:start+len(bytes.TrimRight(line[start:], " "))]
}

// lastLines returns the last lines of a tool's output that are not blank, made
// safe, and how many came before them.
func (s Style) lastLines(output string, count, width int) (lines []string, earlier int) {
	if s.NamesOnly {
		return nil, 0
	}
	const lookedAt = 64 << 10
	end := strings.TrimRight(output, " \t\r\n")
	for line := range strings.Lines(s.Tail(end, lookedAt)) {
		if strings.TrimSpace(line) != "" {
			lines = append(lines, line)
		}
	}
	earlier = max(len(lines)-count, 0)
	lines = lines[earlier:]
	if len(end) > lookedAt {
		earlier = max(strings.Count(end, "\n")+1-len(lines), 0)
	}
	for i, line := range lines {
		lines[i] = cells.Clip(expandTabs(strings.TrimRight(line, " \t\n")), width)
	}
	return lines, earlier
}

func expandTabs(line string) string { return strings.ReplaceAll(line, "\t", "    ") }
