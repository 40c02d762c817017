package agents

import (
	"maps"
	"slices"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runlog"
)

// A log may hold the lines of several processes in turns. Each has sessions of its
// own, so that a line without a session id goes to the right one.

// A writer is a process of a log, or with a nil process whatever else writes there.
type writer struct {
	process  *events.Process
	progress progress
	// sessions are kept here while another writer has its turn.
	sessions sessions
}

// writers is the router's memory of them.
type writers struct {
	// process is the one whose turn it is, or nil.
	process  *events.Process
	progress progress
	// resting holds the others by id. They outlast a source, as a log may be rotated.
	resting map[string]*writer
}

// takeOwn takes one of the log's own records.
func (r *router) takeOwn(record rawRecord) {
	e := r.eventOf(record)
	own, err := runlog.Decode(ndjson.Parse(record.text))
	if err != nil {
		e.Kind = events.Damage
		e.Fault = &events.Fault{Cause: err.Error()}
		r.emitAside(e)
		return
	}
	r.turnTo(own.ID)
	switch p := &r.progress; {
	case own.Event == runlog.Start && p.fromStart:
		p.passed = stretch{}
		return
	case own.Event == runlog.Stop && len(r.unread([]rawRecord{record})) == 0:
		return
	case own.Event == runlog.End && p.isRereading():
		r.copiesDiffer(record)
	}
	if own.Event == runlog.Start || r.process == nil {
		r.process = new(events.Process)
		if own.Process != nil {
			r.process = own.Process
		}
		r.process.ID = own.ID
		r.process.Started = own.Time
	}
	e.Time = own.Time
	switch own.Event {
	case runlog.Start:
		e.Kind = events.ProcessStart
		r.endSessions() // They are those of a later part of the log.
		r.progress.fromStart = true
	case runlog.Stop:
		e.Kind = events.ProcessStop
		e.Exit = &events.Exit{StoppedBy: own.Check, Failures: []events.Failed{*own.Failed}}
	case runlog.End:
		e.Kind = events.ProcessEnd
		e.Exit = own.Exit
		r.endSessions()
		r.endSaved()
	default:
		e.Kind = events.ProcessClock
	}
	r.emit(e)
	if e.Kind == events.ProcessEnd {
		r.turnTo("")
		delete(r.resting, own.ID)
	}
}

// eventOf returns an event of no kind yet for a record that no dialect decodes.
func (r *router) eventOf(record rawRecord) *events.Event {
	return &events.Event{Origin: events.Origin{Source: r.source, Line: record.line, Raw: record.text}}
}

// turnTo gives the turn to the writer with an id.
func (r *router) turnTo(id string) {
	var current string
	if r.process != nil {
		current = r.process.ID
	}
	if id == current {
		return
	}
	numbered := r.numbered
	put(&r.resting, current, &writer{r.process, r.progress, r.sessions})
	next := r.resting[id]
	if next == nil {
		next = new(writer)
	}
	delete(r.resting, id)
	r.process = next.process
	r.progress = next.progress
	r.sessions = next.sessions
	r.numbered = numbered
}

// endWriters forgets the sessions of all that have written.
func (r *router) endWriters() {
	r.endSessions()
	for _, id := range slices.Sorted(maps.Keys(r.resting)) {
		r.turnTo(id)
		r.endSessions()
	}
	r.turnTo("")
}

// allowed leaves out the offers of other agents, if the user named the process's.
func (r *router) allowed(offers []offer) []offer {
	if r.process == nil || !r.process.AgentGiven {
		return offers
	}
	return slices.DeleteFunc(offers, func(o offer) bool { return o.dialect.Name != r.process.Agent })
}
