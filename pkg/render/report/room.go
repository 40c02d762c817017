package report

import (
	"strings"

	"github.com/streamq/streamq/pkg/render/safe"
)

// The limits that keep a page quick to open. Past one, the page says what it leaves out.
const (
	maxRuns = 2000
	// maxSteps counts for calls, and again for all other steps.
	maxSteps = 20_000
	// maxProblems are the steps past maxSteps that are kept because they went wrong.
	maxProblems = 5000
	// textBytes is how much text of one kind the page holds before it cuts each piece short.
	textBytes = 4 << 20
)

// A textKind has a share of the page to itself, so that plain output cannot take the place of a failure.
type textKind int

const (
	plainText textKind = iota // what a call that went well was given, and gave back
	failureText
	proseText
	diffText

	textKinds
)

// pieceBytes holds how long a piece of each kind may be, before and after its share is used up.
var pieceBytes = [textKinds]struct{ ample, short int }{
	plainText:   {8 << 10, 160},
	failureText: {64 << 10, 1 << 10},
	proseText:   {64 << 10, 1 << 10},
	diffText:    {128 << 10, 256},
}

// room counts what a page holds so far.
type room struct {
	runs, calls, texts int
	bytes              [textKinds]int
}

func (r *room) takeRun() bool {
	r.runs++
	return r.runs <= maxRuns
}

func (r *room) takeStep(isCall, isProblem bool) bool {
	count := &r.texts
	if isCall {
		count = &r.calls
	}
	if *count >= maxSteps && (!isProblem || *count >= maxSteps+maxProblems) {
		return false
	}
	*count++
	return true
}

// limit returns how long the next piece of text may be.
func (r *room) limit(kind textKind) int {
	if r.bytes[kind] > textBytes {
		return pieceBytes[kind].short
	}
	return pieceBytes[kind].ample
}

// text makes an agent's text safe and fits it in. A cut says that the rest is at place.
func (r *room) text(g safe.Guard, kind textKind, untrusted, place string) string {
	text := strings.TrimRight(g.Excerpt(untrusted, r.limit(kind), restAt(place)), "\n")
	r.bytes[kind] += len(text)
	// The copy lets go of the input that the text is a part of.
	return strings.Clone(text)
}

func restAt(place string) string { return "the rest is at " + place }
