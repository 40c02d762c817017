package events

import "github.com/streamq/streamq/pkg/ndjson"

// claudeRow decodes a row of a session that Claude Code saved.
func (d *decoder) claudeRow(kind string, v, session ndjson.Value) {
	switch kind {
	case "user", "assistant":
		d.beginRow(claudeSaved, v, session)
		first := len(d.events)
		d.claudeRowMessage(kind, v)
		if d.base.TaskID == "" && v.Get("isSidechain").True() {
			d.markSidechain(first, v)
		}
	case "progress":
		// Versions 2.1 repeat a subagent's rows inside those of the main agent.
		data := v.Get("data")
		if string(data.Get("type").Quoted()) != "agent_progress" {
			d.beginUnused(v, session)
			return
		}
		row := data.Get("message")
		d.begin(claudeSaved, session, either(row.Get("timestamp"), v.Get("timestamp")))
		d.base.ParentCall, d.base.TaskID = d.word(v.Get("parentToolUseID")), d.word(data.Get("agentId"))
		d.claudeRowMessage(d.word(row.Get("type")), row)
	case "system":
		d.beginRow(claudeSaved, v, session)
		d.claudeSystem(v.Get("subtype").Text(), v)
	case "cost-state":
		d.begin(claudeSaved, session, ndjson.Value{})
		for _, spend := range claudeSpends(v.Get("modelUsage")) {
			// A fork goes on counting from its parent, whose start time it keeps.
			e := d.add(Usage)
			e.Spend, e.hint.mark = &Spend{Model: spend.Model, Cost: spend.Cost}, markCostTotal
			e.ID = string(either(v.Get("startTime"), session).Raw()) + spend.Model
		}
	default:
		d.beginUnused(v, session)
	}
}

func (d *decoder) claudeRowMessage(kind string, row ndjson.Value) {
	if kind == "assistant" {
		d.assistantMessage(row)
	} else {
		d.userMessage(row, row.Get("toolUseResult"))
	}
}

// markSidechain puts an event before those from first on that says where their
// row hangs: in versions 1.0 only a chain of parents leads back to the prompt.
func (d *decoder) markSidechain(first int, v ndjson.Value) {
	e := d.add(Other)
	e.hint.mark, e.ID, e.Reply = markSidechain, v.Get("uuid").Text(), v.Get("parentUuid").Text()
	if e.Reply == "" {
		e.Text = blocksText(v.Get("message").Get("content"))
	}
	link := *e
	copy(d.events[first+1:], d.events[first:])
	d.events[first] = link
}

// sidechains finds the call that each inline sidechain belongs to.
type sidechains struct {
	byPrompt map[string][]string // the calls that no chain has claimed
	byRow    map[string]string
	line     int // of the row that call is for
	call     string
}

func (s *sidechains) mend(e *Event) bool {
	if e.hint.mark == markSidechain {
		s.link(e)
		return false
	}
	if e.Line == s.line {
		e.ParentCall = s.call
	}
	if e.Kind == ToolCall && e.Call.Kind == AgentTool {
		if s.byPrompt == nil {
			s.byPrompt = map[string][]string{}
		}
		s.byPrompt[e.Call.prompt] = append(s.byPrompt[e.Call.prompt], e.Call.ID)
	}
	return true
}

func (s *sidechains) link(row *Event) {
	call, known := s.byRow[row.Reply]
	if calls := s.byPrompt[row.Text]; !known && len(calls) > 0 {
		call, s.byPrompt[row.Text] = calls[0], calls[1:]
	} else if !known {
		call = "sidechain " + row.ID
	}
	if s.byRow == nil {
		s.byRow = map[string]string{}
	}
	s.byRow[row.ID], s.line, s.call = call, row.Line, call
}
