package copilot

import "github.com/streamq/streamq/pkg/events"

func recognizeSaved(r *events.Record) events.Claim {
	if id := r.Get("data").Get("sessionId"); r.Type == "session.start" && id.Exists() {
		return events.Claim{Fit: events.Own, Place: events.Opening, Session: id}
	}
	if r.Get("ephemeral").True() {
		return events.Claim{}
	}
	return events.Claim{Fit: fit(r)}
}

func decodeSaved(r *events.Record, out *events.Sink) {
	switch r.Type {
	case "session.start":
		data := begin(r, out)
		out.Add(events.Init).Setup = &events.Setup{
			Model:   data.Get("selectedModel").Text(),
			Version: data.Get("copilotVersion").Text(),
			Dir:     data.Get("context").Get("cwd").Text(),
		}
	case "session.usage_record":
		usage := begin(r, out).Get("usage")
		spend := events.Spend{Model: out.Word(usage.Get("model")), Tokens: tokens(usage, out)}
		spend.Cost = credits(usage.Get("copilotUsage"))
		out.Usage(events.Usage{Reply: r.Get("id").Text(), Spend: spend})
	case "session.shutdown":
		addTotals(begin(r, out), out)
	default:
		decodeRecord(r, out)
	}
}

// A savedSession adds the usage that only the totals at a shutdown have. In older versions that is all of it.
type savedSession struct {
	// counted is the usage that has been passed on, and recent the part of it since the last shutdown.
	counted, recent   events.Spends
	begun, hasRecords bool
	// uncounted is the latest reply whose usage has not been told, if any.
	uncounted *events.Origin
}

func (s *savedSession) Next(e *events.Event, emit func(*events.Event)) {
	switch e.Kind {
	case events.Init:
		// A second start is that of a copy.
		isCopy := s.begun
		*s = savedSession{begun: true}
		if isCopy {
			return
		}
	case events.ReplyUsage:
		s.hasRecords = true
		s.counted.Add(e.Usage.Spend)
		s.recent.Add(e.Usage.Spend)
	case events.ReplyEnd:
		if !s.hasRecords {
			s.uncounted = &events.Origin{Source: e.Source, Line: e.Line, Time: e.Time}
		}
	case events.Result:
		s.addRest(e, emit)
		return
	}
	emit(e)
}

func (s *savedSession) addRest(e *events.Event, emit func(*events.Event)) {
	totals := e.Report.Totals
	known := s.counted
	// Some versions count from zero again when a session is resumed.
	if !totals.Tokens().Covers(known.Tokens()) {
		known = s.recent
	}
	// The totals may name a model otherwise than the records do.
	isAhead := totals.Tokens().Total() > known.Tokens().Total()
	for _, total := range totals {
		before := known.Of(total.Model)
		total.Tokens = total.Tokens.Beyond(before.Tokens)
		total.Cost.USD = max(total.Cost.USD-before.Cost.USD, 0)
		if isAhead && total.Tokens.Total() > 0 {
			s.counted.Add(total)
			rest := e.Sibling(events.ReplyUsage)
			rest.Usage = &events.Usage{Spend: total, Side: true}
			emit(rest)
		}
	}
	s.recent = nil
	if len(totals) > 0 {
		s.uncounted = nil
	}
}

// End says so if replies are left that no usage covers.
func (s *savedSession) End(emit func(*events.Event)) {
	if s.uncounted != nil {
		emit(missingUsage(*s.uncounted))
	}
}
