package events

import "github.com/streamq/streamq/pkg/ndjson"

// A Dialect is one format that an agent writes: its live stream, say, or its
// saved sessions.
//
// The reader drives it in two stages. First Recognize and Decode see each record
// by itself. They run on several goroutines at once and may be called twice for
// a record, so they must keep no state. Then each event goes, in order, through
// the [Session] of its own session, which adds what only earlier records tell.
type Dialect struct {
	*Agent
	// Attended is true for a source that never records an outcome, as a person
	// may have been in charge.
	Attended bool
	// Saved is true for a session kept on disk. It may span several files, and
	// repeat rows of other sessions.
	Saved bool
	// Distinct is true for saved sessions that never do so. Rows that look alike are
	// then copies only within one session.
	Distinct bool
	// LateCalls is true if a call is shown only when it has ended.
	LateCalls bool
	// Shows lists what the format tells. Checks on the rest are listed as not made.
	Shows Sight

	// Recognize says whether a record is of this format. It is called for every
	// record of a run, so it should read few fields.
	Recognize func(*Record) Claim
	// Decode adds the events of a record that Recognize claimed. A field of an odd
	// type reads as empty, and a record that it does not know goes to [Sink.Unknown].
	Decode func(*Record, *Sink)
	// NewSession returns the state for one session. It may be nil.
	NewSession func() Session
}

// A Sight is a set of things that a format tells.
type Sight uint16

// What a format can tell.
const (
	ShowsLoad          Sight = 1 << iota // Init lists the plugins, the servers and the schema tool
	ShowsDenials                         // every denial can be told from a failure
	ShowsSession                         // every record names its session, so sessions can be interleaved
	ShowsReplyUsage                      // ReplyUsage events come while the run goes on
	ShowsAllUsage                        // and they add up to the total, which no report then has to give
	ShowsSubagentUsage                   // totals include what subagents used
	ShowsLifetimeUsage                   // a report's Totals never start again, not even when the session is resumed
	ShowsServers                         // Init lists the servers, if nothing else that was loaded
	ShowsMainDenials                     // as ShowsDenials, but for the main agent alone
	ShowsSessionLast                     // only a log's result names the session; its Setup.ID is that of a saved prompt
)

// Has reports whether s includes any of parts.
func (s Sight) Has(parts Sight) bool { return s&parts != 0 }

// A Record is one JSON value of the input. It is lent for the call.
type Record struct {
	ndjson.Value
	// Type is its member "type", if that is a string.
	Type string
	// Source and Line say where it is, for formats that name a session only in a file's path.
	Source string
	Line   int
}

// A Claim is a dialect's answer to whether a record is its own.
type Claim struct {
	Fit   Fit
	Place Place
	// Session is the id that the record names, if any. A record without one
	// belongs to the dialect's latest session in the source.
	Session ndjson.Value
}

// Fit is how well a record fits a dialect. The best fit settles a new session's
// dialect; among equals, the dialect that is listed first.
type Fit uint8

// The fits, worst first. Only Shared and Own can begin a session.
const (
	NoFit      Fit = iota
	Unfamiliar     // it has the format's envelope, but a type that the dialect does not know
	Aside          // it is known to tell nothing of a run, as a keep-alive does not
	Shared         // it is known, but other agents write the same
	Own            // no other agent writes it
)

// Place is where in a turn a record stands. In the middle, a session's dialect
// keeps any record that fits it. At either end all dialects are asked again.
type Place uint8

// The places.
const (
	Middle Place = iota
	Opening
	Closing
)

// A Session is a dialect's memory of one session. Its methods are called in the
// order of the input, on one goroutine. After a Result the reader may end it
// and start a new one, so it need remember no more than a turn.
type Session interface {
	// Next takes an event, and emits it, a changed one, several or none. It must
	// clone an event to keep it. Where records name no session, it may emit
	// SessionEnd to say that what follows is of a new one.
	Next(e *Event, emit func(*Event))
	// End emits whatever was held back.
	End(emit func(*Event))
}

// An OpenEnded session is of a format that has no last record, so that it is End
// which emits the result.
type OpenEnded interface {
	Session
	// MayHaveEnded reports whether a run can end with the records so far. If
	// another session then begins, the reader ends this one.
	MayHaveEnded() bool
}
