package events

import "cmp"

// A Change is what one call does to one file. Agents tell more or less of it.
type Change struct {
	Path   string
	Action ChangeAction
	// Added and Removed count lines, if Counted.
	Added, Removed int
	Counted        bool

	// The rest needs [WantOutputs].

	// Hunks show the change.
	Hunks []Hunk
	// Replacements are an edit as the agent asked for it.
	Replacements []Replacement
	// Before and After are the file's whole text, where the agent gives it.
	Before, After *string
}

// ChangeAction is what happens to a file as a whole.
type ChangeAction string

// The actions. FileWritten is for new text in a file that may or may not have existed.
const (
	FileAdded    ChangeAction = "added"
	FileModified ChangeAction = "modified"
	FileDeleted  ChangeAction = "deleted"
	FileWritten  ChangeAction = "written"
)

// A Hunk is a run of changed lines with their context.
type Hunk struct {
	// OldStart and NewStart are the line numbers before and after the change. Both
	// are 0 if the place is unknown; the first and last line may then be partial.
	OldStart, NewStart int
	// Lines each start with "+", "-" or a space, or are a note that starts with a backslash.
	Lines []string
}

// A Replacement puts New in the place of Old: once, or with All everywhere.
type Replacement struct {
	Old, New string
	All      bool
}

// With returns a planned change, corrected by what the agent reported of it.
func (c Change) With(reported Change) Change {
	c.Path = cmp.Or(c.Path, reported.Path)
	c.Action = cmp.Or(reported.Action, c.Action)
	c.Before = cmp.Or(reported.Before, c.Before)
	c.After = cmp.Or(reported.After, c.After)
	if reported.Counted {
		c.Added, c.Removed = reported.Added, reported.Removed
		c.Counted = true
		c.Hunks = reported.Hunks
	}
	return c
}
