package runs

import "github.com/streamq/streamq/pkg/events"

// A saved session may repeat the rows of another, in any order, so each row is remembered by itself.

// takeRow drops what an earlier saved row has said. If the session was read
// before, its init waits for something new, so that a mere copy begins no run.
func (f *fold) takeRow(e *events.Event) {
	id := identifyRow(e)
	if id != 0 && !f.copies.seen.add(id) && !f.awaits(e) {
		return
	}
	if e.Kind == events.Prompt && e.IsMain() && e.Block.ID != "" && e.Dialect.Shows.Has(events.ShowsSessionLast) {
		put(&f.history.prompted, hashText(e.Block.ID), e.Session)
	}
	if f.openRun(e.SessionNumber) != nil || !f.history.knows(e) {
		f.apply(e)
		return
	}
	t := f.traceOf(e)
	if e.Kind == events.Init {
		t.held = append(t.held, e.Clone())
	} else if id != 0 {
		f.release(t)
		f.apply(e)
	}
}

// awaits reports whether an event is the result of a call that is open, and so
// was no copy. Some providers use the same ids for the calls of every session.
func (f *fold) awaits(e *events.Event) bool {
	r := f.openRun(e.SessionNumber)
	return e.Kind == events.ToolResult && r != nil && r.state.open[e.Outcome.CallID] != nil
}

// identifyRow returns the identity of an event of a saved session. It holds the
// time and not the session, as a resumed session repeats rows under its new id.
func identifyRow(e *events.Event) identity {
	var id identity
	// Without an id of its own, only its session sets a row apart from another's of the same moment.
	ofSession := e.Time.IsZero() || e.Dialect.Distinct
	switch e.Kind {
	case events.Text, events.ToolCall, events.ToolResult:
		id, _ = identify(e)
	case events.Prompt:
		id = hashText(e.Block.ID)
	case events.Thinking:
		id = mix(hashText(e.Block.Reply), hashText(e.Block.Text))
	case events.ReplyUsage:
		id = mix(hashText(e.Usage.Reply), uint64(e.Usage.Tokens.Total())<<1+uint64(oneIf(e.Usage.Provisional)))
	case events.Failure:
		id = hashText(e.Fault.Cause)
		ofSession = true
	case events.TaskStart, events.TaskEnd:
		id = hashText(e.Task.ID) + hashText(e.Task.CallID)
		ofSession = true
	case events.Compaction, events.Retry, events.Fallback, events.Hook:
		ofSession = true
	default:
		return 0
	}
	if ofSession {
		id = mix(id, hashText(e.Session))
	}
	return mix(id, uint64(e.Time.UnixMilli())<<8+uint64(e.Kind))
}
