package render

import (
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/runs"
)

const unknown = "unknown"

// join joins the parts that are not empty.
func join(separator string, parts ...string) string {
	var out strings.Builder
	for _, part := range parts {
		if part != "" && out.Len() > 0 {
			out.WriteString(separator)
		}
		out.WriteString(part)
	}
	return out.String()
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return grouped(int64(n)) + " " + noun + "s"
}

// pluralIfAny is plural, or nothing for none.
func pluralIfAny(n int, noun string) string {
	if n == 0 {
		return ""
	}
	return plural(n, noun)
}

// grouped writes a count with commas.
func grouped(n int64) string {
	digits := strconv.FormatInt(n, 10)
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// rounded writes a count in about four characters.
func rounded(n int64) string {
	value, unit := float64(n), ""
	for _, next := range []string{"k", "M", "G", "T"} {
		if value < 999.5 {
			break
		}
		value, unit = value/1000, next
	}
	if unit != "" && value < 99.95 {
		return strconv.FormatFloat(value, 'f', 1, 64) + unit
	}
	return strconv.FormatFloat(value, 'f', 0, 64) + unit
}

func duration(d time.Duration) string {
	switch {
	case d < 100*time.Millisecond:
		return strconv.FormatInt(d.Milliseconds(), 10) + "ms"
	case d < 10*time.Second:
		return strconv.FormatFloat(d.Seconds(), 'f', 1, 64) + "s"
	default:
		return clock(d)
	}
}

// clock writes a duration to the second.
func clock(d time.Duration) string {
	switch seconds := int(max(d, 0).Seconds()); {
	case seconds < 60:
		return strconv.Itoa(seconds) + "s"
	case seconds < 3600:
		return fmt.Sprintf("%dm%02ds", seconds/60, seconds%60)
	default:
		return fmt.Sprintf("%dh%02dm", seconds/3600, seconds%3600/60)
	}
}

// durationIf is duration, or nothing if it is not known.
func durationIf(d time.Duration, known bool) string {
	if !known {
		return ""
	}
	return duration(d)
}

func millis(ms *int64) string {
	if ms == nil {
		return unknown
	}
	return duration(time.Duration(*ms) * time.Millisecond)
}

func money(usd *float64) string {
	switch {
	case usd == nil:
		return unknown
	case *usd > 0 && *usd < 1:
		return fmt.Sprintf("$%.4f", *usd)
	default:
		return fmt.Sprintf("$%.2f", *usd)
	}
}

// totalCost marks an estimate with ~ and a lower bound with ≥.
func totalCost(t filters.Totals) string {
	text := money(t.CostUSD)
	if t.CostEstimated {
		text = "~" + text
	}
	return atLeast(text, t.Exact || t.CostUSD == nil)
}

func totalTokens(t filters.Totals) string {
	if t.Tokens.Total() == 0 && !t.Exact {
		return unknown
	}
	return atLeast(rounded(t.Tokens.Total()), t.Exact)
}

func totalTime(t filters.Totals) string {
	return atLeast(millis(t.DurationMS), t.DurationExact || t.DurationMS == nil)
}

func totalCalls(t filters.Totals) string {
	if t.ToolCalls == 0 && !t.ToolCallsExact {
		return unknown
	}
	return atLeast(grouped(int64(t.ToolCalls)), t.ToolCallsExact)
}

func atLeast(text string, exact bool) string {
	if exact {
		return text
	}
	return "≥" + text
}

// figures gives the time, cost, tokens and calls of totals in one phrase.
func figures(t filters.Totals) string {
	if t.Runs == 0 {
		return ""
	}
	var runCount, took, cost, tokens, calls string
	if t.Runs > 1 {
		runCount = plural(t.Runs, "run")
	}
	if t.DurationMS != nil {
		took = totalTime(t)
	}
	if cost = totalCost(t); t.CostUSD == nil {
		cost = "cost unknown"
	}
	if t.Tokens.Total() > 0 {
		tokens = totalTokens(t) + " tokens"
	}
	if t.ToolCalls > 0 || t.ToolCallsExact {
		calls = atLeast(plural(t.ToolCalls, "call"), t.ToolCallsExact)
	}
	return join(" · ", runCount, took, cost, tokens, calls)
}

// bar draws a share of width cells, to an eighth of one.
func bar(share float64, width int) string {
	eighths := int(min(max(share, 0), 1)*float64(width*8) + 0.5)
	if share > 0 {
		eighths = max(eighths, 1)
	}
	return strings.Repeat("█", eighths/8) + [...]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}[eighths%8]
}

func callMark(status events.CallStatus) (string, ink) {
	switch status {
	case events.CallOK:
		return "✓", green
	case events.CallError:
		return "✗", red
	case events.CallDenied:
		return "⊘", red
	case events.CallSkipped:
		return "-", faint
	default:
		return "…", yellow
	}
}

func agentMark(status events.TaskStatus) (string, ink) {
	switch status {
	case events.TaskCompleted:
		return "✓", green
	case events.TaskFailed:
		return "✗", red
	case events.TaskStopped, runs.Unfinished:
		return "…", yellow
	default:
		return "·", faint
	}
}

// agentCalls counts an agent's calls, unless the input hides them.
func agentCalls(r *runs.Run, a *runs.Agent) string {
	if !countsCalls(r, a) {
		return "? calls"
	}
	return plural(a.Calls(), "call")
}

func countsCalls(r *runs.Run, a *runs.Agent) bool {
	return a.Calls() > 0 || !a.HidesCalls() && r.ShowsSteps()
}

// clipText keeps the start and the end of safe text that is over limit bytes.
func clipText(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	head, tail := strings.ToValidUTF8(text[:limit/2], ""), strings.ToValidUTF8(text[len(text)-limit/2:], "")
	return head + "\n… " + plural(len(text)-len(head)-len(tail), "byte") + " left out …\n" + tail
}
