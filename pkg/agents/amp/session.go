package amp

import (
	"slices"
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/events"
)

// A streamSession gives a result what only the turn's steps tell: how the last
// reply ended, whether the replies hold all of the usage, and which calls were denied.
type streamSession struct {
	stopReason string
	used       events.Tokens
	// open holds the tool of each call that has not ended, and refused the calls that may have been denied.
	open    map[string]string
	refused []refusal
	// failed is true after an error that has stood in for the result.
	failed bool
}

type refusal struct {
	id, tool string
	certain  bool
}

// maxRefusals keeps a long turn in constant memory.
const maxRefusals = 500

func (s *streamSession) Next(e *events.Event, emit func(*events.Event)) {
	switch {
	case e.Mark == markStop:
		if e.IsMain() {
			s.stopReason = e.Block.Text
		}
		return
	case e.Kind == events.Init, e.Kind == events.Prompt && e.IsMain():
		s.failed = false
	case e.Kind == events.ReplyUsage:
		s.failed = false
		s.used = s.used.Plus(e.Usage.Tokens)
	case e.Kind == events.ToolCall:
		if s.open == nil {
			s.open = map[string]string{}
		}
		s.open[e.Call.ID] = e.Call.Tool
	case e.Kind == events.ToolResult:
		s.noteOutcome(e.Outcome)
	case e.Kind == events.Result && e.IsMain():
		if s.failed {
			return
		}
		s.settleUsage(e.Report)
		s.settleEnding(e.Report)
		s.settleDenials(e.Report.Denials)
		*s = streamSession{failed: e.Mark == markSystemError}
	}
	emit(e)
}

func (s *streamSession) End(func(*events.Event)) {}

func (s *streamSession) noteOutcome(o *events.Outcome) {
	if o.MayBeDenial && len(s.refused) < maxRefusals {
		s.refused = append(s.refused, refusal{o.CallID, s.open[o.CallID], o.Status == events.CallDenied})
	}
	delete(s.open, o.CallID)
}

// settleUsage lets a result's usage count where it is more than that of the
// replies. It is optional, and not known to cover them all.
func (s *streamSession) settleUsage(report *events.Report) {
	if report.Own.Total() > s.used.Total() {
		report.Fresh = events.Spends{{Tokens: report.Own}}
	}
}

func (s *streamSession) settleEnding(report *events.Report) {
	if report.Ending != events.Claimed {
		return
	}
	switch s.stopReason {
	case "", "end_turn", "stop_sequence":
	case "tool_use":
		report.Stop(events.StoppedEarly, "no reply followed its last tool call")
		report.Answer = ""
	case "max_tokens":
		report.Stop(events.StoppedEarly, "its answer was cut at the output limit")
		report.Remedy = events.RaiseLimit
	default:
		report.Stop(events.StoppedEarly, "its last reply ended with "+s.stopReason)
	}
}

// settleDenials finds the call for each entry of a result's list. An entry is
// only a string, which may be a call's id or start with a tool's name.
func (s *streamSession) settleDenials(denials []events.Call) {
	for i := range denials {
		denial := &denials[i]
		if denial.ID != "" {
			continue
		}
		tool := denial.Tool[:strings.IndexAny(denial.Tool+" ", " (:")]
		fits := func(r refusal) bool { return r.id == denial.Tool || r.tool == tool }
		at := slices.IndexFunc(s.refused, func(r refusal) bool { return r.certain && fits(r) })
		if at < 0 {
			at = slices.IndexFunc(s.refused, fits)
		}
		if at >= 0 {
			denial.ID = s.refused[at].id
			s.refused = slices.Delete(s.refused, at, at+1)
		}
	}
}

// isDenial looks only at the start of an error, as a tool's own output may quote the words.
func isDenial(text string) bool {
	const enough = 80
	start := strings.ToLower(text[:min(len(text), enough)])
	return field.ContainsAny(start, "permissions rule", "rejected by user")
}
