package agents

import (
	"bytes"

	"github.com/streamq/streamq/pkg/events"
)

// A copy of a log that was made while its process ran is the start of the whole
// log. If that comes later, as many of its records are passed over as the copy
// had, and the process's sessions go on where they were.

// progress is how much has been read of a process.
type progress struct {
	// fromStart is false if its first records are missing.
	fromStart bool
	// read covers all of its records so far, and passed those in the copy in hand.
	read, passed stretch
}

// A stretch stands for some records. Its sum is of their quotes, which reformatting leaves alone.
type stretch struct {
	records int
	sum     uint64
}

func (s *stretch) add(record rawRecord) {
	const prime = 1099511628211
	s.records++
	s.sum = (s.sum + uint64(bytes.Count(record.text, []byte{'"'}))) * prime
}

func (p *progress) isRereading() bool { return p.passed.records < p.read.records }

// unread returns the records but for the first ones, that were read in a copy.
func (r *router) unread(records []rawRecord) []rawRecord {
	p := &r.progress
	if !p.fromStart {
		return records
	}
	for p.isRereading() && len(records) > 0 {
		p.passed.add(records[0])
		if !p.isRereading() && p.passed != p.read {
			r.copiesDiffer(records[0])
		}
		records = records[1:]
	}
	for _, record := range records {
		p.read.add(record)
		p.passed = p.read
	}
	return records
}

// copiesDiffer reports that the records which were passed over were not those that had been read.
func (r *router) copiesDiffer(at rawRecord) {
	e := r.eventOf(at)
	e.Kind = events.Damage
	e.Fault = &events.Fault{Cause: "an unfinished copy of this log came first, and differs from it up to here"}
	r.emitAside(e)
	r.progress.passed = r.progress.read
}
