package tools

import (
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

// Deleted returns the change that removes a file, whose text may not be given.
func Deleted(path string, content ndjson.Value, want events.Want) events.Change {
	change := events.Change{Path: path, Action: events.FileDeleted, Counted: content.Kind() == ndjson.String}
	change.Removed = ndjson.CountLines(content.Quoted())
	if change.Counted && want.Has(events.WantOutputs) {
		change.Before = new(content.Text())
		change.Hunks = []events.Hunk{{OldStart: 1, Lines: signed(nil, "-", splitLines(*change.Before))}}
	}
	return change
}

// Whole returns a file's whole text for [events.Change], if it is given and wanted.
func Whole(content ndjson.Value, want events.Want) *string {
	if content.Kind() != ndjson.String || !want.Has(events.WantOutputs) {
		return nil
	}
	return new(content.Text())
}

// Moved returns the two changes for a file that was given another path. Hunks
// against its old text would fit neither.
func Moved(from, to string) []events.Change {
	return []events.Change{{Path: from, Action: events.FileDeleted}, {Path: to, Action: events.FileAdded}}
}
