// Package runlog is the format of the log that streamq run keeps: the agent's
// lines, and between them records that say who wrote the lines that follow, when,
// and how that process ended. docs/run.md describes it.
package runlog

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Type is the "type" of the log's own records, and Version their "version".
const (
	Type    = "streamq"
	Version = 1
)

// The values of a record's Event. A reader takes any other as a Clock.
const (
	Start = "start"
	Clock = "clock"
	Stop  = "stop"
	End   = "end"
)

// A Record is one of the log's own. The agent's lines after it are from the
// process with its ID, unless it is an End.
type Record struct {
	Type    string    `json:"type"`
	Version int       `json:"version"`
	Event   string    `json:"event"`
	ID      string    `json:"id"`
	Time    time.Time `json:"time,omitzero"`

	// Each of these belongs to one event: Start, Stop and End.
	*events.Process
	*events.Failed
	*events.Exit
}

// NewID returns an ID for a process.
func NewID() string { return strings.ToLower(rand.Text()[:12]) }

// Line returns the record as it stands in a log.
func (r Record) Line() []byte {
	r.Type = Type
	r.Version = Version
	r.Time = r.Time.UTC().Truncate(time.Millisecond)
	line, _ := json.Marshal(r) // Only a schema could fail, and that has been parsed.
	return append(line, '\n')
}

// Decode returns the record in a value whose type is [Type]. The detail of its event is set.
func Decode(v ndjson.Value) (Record, error) {
	if version := string(v.Get("version").Raw()); version != "1" {
		return Record{}, fmt.Errorf("a record of streamq's own has version %.20s, and this streamq reads version %d",
			version, Version)
	}
	event := v.Get("event").Text()
	r := Record{Event: event}
	switch event {
	case Start:
		r.Process = new(events.Process)
	case Stop:
		r.Failed = new(events.Failed)
	case End:
		r.Exit = new(events.Exit)
	default:
		// These are many, and are read the quick way.
		r.ID = v.Get("id").Text()
		r.Time, _ = time.Parse(time.RFC3339, v.Get("time").Text()) // Without it, the clock stands still.
		return r, nil
	}
	if err := json.Unmarshal(v.Raw(), &r); err != nil {
		return Record{}, fmt.Errorf("a record of streamq's own cannot be read: %w", err)
	}
	r.Event = event // Unmarshal also takes a key such as "Event" for it.
	return r, nil
}
