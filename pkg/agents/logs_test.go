package agents_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
)

func ownRecord(event string) []byte {
	return []byte(`{"type":"streamq","version":1,"event":"` + event + `","id":"a","exit_status":0}` + "\n")
}

// stride is how many lines apart a recording is cut.
func stride(lines [][]byte) int {
	if testing.Short() {
		return 1 + len(lines)/4
	}
	return 1 + len(lines)/30
}

// forEachCut puts each live recording between a supervisor's records, and cuts it in two
// between many of its lines. The files that arrange makes of that must read as the whole log does.
func forEachCut(t *testing.T, arrange func(head, tail []byte) [][]byte) {
	t.Helper()
	result := func(files ...[]byte) []string {
		r := read(t, 0, files...)
		return append(r.summaries, fmt.Sprint(r.verdict.Outcome, " ", r.verdict.Cause))
	}
	for _, r := range recordings(t) {
		lines := slices.Collect(bytes.Lines(r.text))
		if run := read(t, 0, r.text).runs[0]; run.Dialect.Saved || !ndjson.Parse(lines[0]).Exists() {
			continue
		}
		want := result(slices.Concat(ownRecord("start"), r.text, ownRecord("end")))
		for at := 1; at < len(lines); at += stride(lines) {
			head := slices.Concat(ownRecord("start"), slices.Concat(lines[:at]...))
			tail := slices.Concat(slices.Concat(lines[at:]...), ownRecord("end"))
			expectSame(t, fmt.Sprint(r.name, " cut after line ", at), result(arrange(head, tail)...), want)
		}
	}
}

func TestALogMayBeRotatedAtAnyLine(t *testing.T) {
	t.Parallel()
	forEachCut(t, func(head, tail []byte) [][]byte { return [][]byte{head, slices.Concat(ownRecord("clock"), tail)} })
}

func TestACutCopyBeforeALogAddsNothing(t *testing.T) {
	t.Parallel()
	forEachCut(t, func(head, tail []byte) [][]byte { return [][]byte{head, slices.Concat(head, tail)} })
}

func TestACopyOfTheOlderFileOfALogAddsNothing(t *testing.T) {
	t.Parallel()
	forEachCut(t, func(head, tail []byte) [][]byte { return [][]byte{head, head, slices.Concat(ownRecord("clock"), tail)} })
}

func TestACopyThatLacksARecordIsNotTakenForTheLog(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile("../../fixtures/claude/coding.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	lines := slices.Collect(bytes.Lines(slices.Concat(ownRecord("start"), text, ownRecord("end"))))
	filtered := slices.Concat(slices.Concat(lines[:2]...), slices.Concat(lines[3:8]...))
	if got := read(t, 0, filtered, slices.Concat(lines...)).verdict; got.Cause != filters.Damaged {
		t.Errorf("the verdict is %s, for %q", got.Outcome, got.Cause)
	}
}

func TestAFullerCopyGivesAllThatACutOneLacks(t *testing.T) {
	t.Parallel()
	for _, r := range recordings(t) {
		whole := read(t, 0, r.text)
		lines := slices.Collect(bytes.Lines(r.text))
		// Where a session is named last, or no record ends a run, a cut copy looks like a run of its own.
		run := whole.runs[0]
		if run.Dialect.Shows.Has(events.ShowsSessionLast) || run.Setup == nil || run.Setup.Implied {
			continue
		}
		for at := 1; at < len(lines) && ndjson.Parse(lines[0]).Exists(); at += stride(lines) {
			got, want := read(t, 0, slices.Concat(lines[:at]...), r.text).verdict.Totals, whole.verdict.Totals
			if got.ToolCalls < want.ToolCalls || got.Tokens != want.Tokens && (got.Exact || got.Runs == want.Runs) {
				t.Errorf("%s cut after line %d: %d calls and %+v, want %d and %+v",
					r.name, at, got.ToolCalls, got.Tokens, want.ToolCalls, want.Tokens)
			}
		}
	}
}

func TestAPlainLogThatIsRotatedHasEachCallOnce(t *testing.T) {
	t.Parallel()
	for _, r := range recordings(t) {
		whole := read(t, 0, r.text)
		lines := slices.Collect(bytes.Lines(r.text))
		if !whole.runs[0].Dialect.Shows.Has(events.ShowsSession) || !ndjson.Parse(lines[0]).Exists() {
			continue
		}
		for at := 1; at < len(lines); at += stride(lines) {
			got := read(t, 0, slices.Concat(lines[:at]...), slices.Concat(lines[at:]...)).verdict.Totals.ToolCalls
			if want := whole.verdict.Totals.ToolCalls; got != want {
				t.Errorf("%s rotated after line %d: %d calls, want %d", r.name, at, got, want)
			}
		}
	}
}
