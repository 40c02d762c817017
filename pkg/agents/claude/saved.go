package claude

import (
	"strings"

	"github.com/streamq/streamq/pkg/agents/internal/field"
	"github.com/streamq/streamq/pkg/agents/internal/messages"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

func recognizeSaved(r *events.Record) events.Claim {
	session := r.Get("sessionId")
	switch {
	case r.Type == "":
		if messages.IsTaskFile(r) && !r.Get("parentSessionId").Exists() {
			return events.Claim{Fit: events.Own}
		}
	case isJournalEntry(r):
		return events.Claim{Fit: events.Aside}
	case !session.Exists():
		if r.Type == "summary" || strings.HasPrefix(r.Type, "file-history-") {
			return events.Claim{Fit: events.Aside}
		}
	case r.Type == "user", r.Type == "assistant":
		if r.Get("message").Get("content").Exists() {
			return events.Claim{Fit: events.Own, Session: session}
		}
		return events.Claim{Fit: events.Shared, Session: session}
	case r.Type == "progress":
		return events.Claim{Fit: events.Shared, Session: session}
	default:
		// Each version adds rows for its own bookkeeping.
		return events.Claim{Fit: events.Aside, Session: session}
	}
	return events.Claim{}
}

// isJournalEntry reports whether a record is from the journal of a workflow,
// which lies among its agents' files.
func isJournalEntry(r *events.Record) bool {
	switch r.Type {
	case "launched":
		return r.Get("inputSha256").Exists()
	case "started", "result", "failed":
		return r.Get("key").Exists() && r.Get("agentId").Exists()
	default:
		return false
	}
}

func decodeSaved(r *events.Record, out *events.Sink) {
	switch {
	case r.Type == "user", r.Type == "assistant":
		beginRow(r, out)
		if out.TaskID == "" && r.Get("isSidechain").True() {
			addSidechainRow(r, out)
		}
		decodeRowMessage(r.Value, out)
	case r.Type == "progress" && r.Get("data").Get("type").Is("agent_progress"):
		// Versions 2.1 repeat a subagent's rows inside those of the main agent.
		row := r.Get("data").Get("message")
		out.Time = field.Time(field.Either(row.Get("timestamp"), r.Get("timestamp")))
		out.ParentCall = out.Word(r.Get("parentToolUseID"))
		out.TaskID = out.Word(r.Get("data").Get("agentId"))
		decodeRowMessage(row, out)
	case r.Type == "system":
		beginRow(r, out)
		decodeSystem(r, out)
	case r.Type == "attachment" && r.Get("attachment").Get("type").Is("queued_command"):
		// This is how a task's end is saved if it came in the middle of a turn.
		beginRow(r, out)
		if prompt := r.Get("attachment").Get("prompt"); prompt.Kind() == ndjson.String {
			decodeUserText(r.Value, prompt, out)
		}
	case r.Type == "cost-state":
		decodeCostState(r, out)
	case r.Type == "":
		messages.TaskFile(r, out)
	case out.Want.Has(events.WantOther):
		out.Time = field.Time(r.Get("timestamp"))
		out.Ignore(r.Value)
	}
}

// beginRow starts on a row of the conversation. A saved session has no init, but
// each such row tells as much.
func beginRow(r *events.Record, out *events.Sink) {
	out.Time = field.Time(r.Get("timestamp"))
	if out.Once() {
		out.Add(events.Init).Setup = &events.Setup{Version: r.Get("version").Text(), Dir: r.Get("cwd").Text()}
	}
	out.TaskID = out.Word(r.Get("agentId"))
}

func decodeRowMessage(row ndjson.Value, out *events.Sink) {
	if row.Get("type").Is("assistant") {
		decodeAssistant(row, out)
	} else {
		decodeUser(row, row.Get("toolUseResult"), out)
	}
}

func decodeCostState(r *events.Record, out *events.Sink) {
	// A fork goes on counting from its parent, whose start time it keeps.
	bill := &events.Bill{Account: string(field.First(r.Value, "startTime", "sessionId").Raw())}
	for _, spend := range spends(r.Get("modelUsage"), out) {
		// Replies name the model without the size of its context, as in "[1m]".
		model, _, _ := strings.Cut(spend.Model, "[")
		spend.Cost.Estimated = spend.Cost.Estimated || r.Get("hasUnknownModelCost").True()
		bill.Costs.Add(events.Spend{Model: model, Cost: spend.Cost})
	}
	if !bill.Costs.Sum().Cost.Known {
		bill.Costs = events.Spends{{Cost: field.Cost(r.Get("totalCostUSD"))}}
	}
	out.Add(events.RunningCost).Bill = bill
}
