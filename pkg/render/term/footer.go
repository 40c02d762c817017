package term

import (
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/render/internal/cells"
	"github.com/streamq/streamq/pkg/render/internal/phrase"
)

// FooterFrame is how often a footer changes by itself.
const FooterFrame = 250 * time.Millisecond

// Footer draws the status at now for a terminal of the given size. It takes at
// most half of the rows, so that the log stays in sight.
func (s Status) Footer(now time.Time, width, height int) string {
	style := s.style
	// The last column stays free, as a terminal may wrap a line that fills it.
	style.Width = max(width-1, 1)
	frames := []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")
	frame := now.UnixMilli() / FooterFrame.Milliseconds() % int64(len(frames))
	spinner := style.paint(cyan, string(frames[frame]))

	room := max(height/2, 3) - 1
	if s.rows != nil {
		return s.footerOfRuns(style, spinner, now, room)
	}
	notices := s.notices[:min(len(s.notices), room-2)]
	room -= len(notices)
	prose := s.prose[len(s.prose)-min(len(s.prose), max(room-len(s.agents), room/3)):]
	room -= len(prose)

	lines := append(append([]string{}, prose...), s.spendRule(style))
	if s.wait != nil {
		lines = append(lines, spinner+" "+style.paint(yellow, s.wait.Notice(now)))
	} else if len(s.agents) == 0 {
		lines = append(lines, spinner+" "+style.paint(faint, s.idle))
	}
	shown := s.agents
	if len(shown) > room {
		shown = shown[:room-1]
	}
	lines = append(lines, agentRows(style, shown, spinner, now)...)
	if more := len(s.agents) - len(shown); more > 0 {
		lines = append(lines, style.paint(faint, "  … and "+phrase.Plural(more, "more agent")))
	}
	lines = append(lines, notices...)
	for i, line := range lines {
		lines[i] = style.fit(line)
	}
	return strings.Join(lines, "\n")
}

// spendRule draws the footer's rule, with the spend at its right end if there is room.
func (s Status) spendRule(style Style) string {
	const shortest = 4
	length := cells.Width(style.rule()) - cells.Width(s.spend) - 1
	if s.spend == "" || length < shortest {
		return style.rule()
	}
	return style.paint(faint, strings.Repeat("─", length)) + " " + s.spend
}

func agentRows(style Style, agents []agentStatus, spinner string, now time.Time) []string {
	const counterCells = 18
	names := make([]string, len(agents))
	nameCells := labelCells + 1
	for i, a := range agents {
		names[i] = spinner + " "
		if a.depth > 0 {
			names[i] = cells.Spaces(2*min(a.depth, 5)) + style.paint(faint, "└ ")
		}
		names[i] += style.paint(a.ink, a.label)
		nameCells = max(nameCells, cells.Width(names[i]))
	}
	room := min(style.columns(), cells.Width(style.rule())) - nameCells - 2 - counterCells
	rows := make([]string, len(agents))
	for i, a := range agents {
		text, silence, textInk := a.activity(now)
		text = style.paint(textInk, withSilence(text, silence, room))
		counters := cells.PadLeft(phrase.Clock(now.Sub(a.since)), 7)
		counters += cells.PadLeft(phrase.PluralIfAny(a.calls, "call"), counterCells-7)
		counters = style.paint(faint, strings.TrimRight(counters, " "))
		rows[i] = cells.PadRight(names[i], nameCells) + "  " + cells.PadRight(text, room) + counters
	}
	return rows
}

// withSilence fits an activity and its silence in room. The activity gives way first.
func withSilence(activity, silence string, room int) string {
	if silence != "" {
		activity = cells.Clip(activity, room-len(silence)-3)
	}
	return cells.Clip(phrase.Join(" · ", activity, silence), room)
}
