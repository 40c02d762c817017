package runs_test

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
	"github.com/streamq/streamq/pkg/sources"
)

// A growing file gives what has been added to it, and then pauses.
type growing struct {
	bytes.Buffer
	source ndjson.Source
	group  int32
	ended  bool
}

func (g *growing) Read(p []byte) (int, error) {
	if g.Len() == 0 && !g.ended {
		return 0, ndjson.ErrPaused
	}
	return g.Buffer.Read(p)
}

// A write adds a line to a file at a place in the order of all writes.
type write struct {
	file  *growing
	line  []byte
	order string
}

func writesOf(t *testing.T, path string, group int32, order func(number int, line []byte) string) (writes []write) {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	file := &growing{group: group}
	file.source = ndjson.Source{Name: path, Open: func() (io.ReadCloser, error) { return io.NopCloser(file), nil }}
	var latest string
	for line := range bytes.Lines(text) {
		latest = max(latest, order(len(writes), line))
		writes = append(writes, write{file, line, latest})
	}
	return append(writes, write{file, nil, latest})
}

// inTurns folds the files as they are written, and describes their runs.
func inTurns(t *testing.T, writes []write) []string {
	t.Helper()
	slices.SortStableFunc(writes, func(a, b write) int { return cmp.Compare(a.order, b.order) })
	next := func() (ndjson.Turn, bool) {
		if len(writes) == 0 {
			return ndjson.Turn{}, false
		}
		w := writes[0]
		writes = writes[1:]
		w.file.Write(w.line)
		w.file.ended = w.line == nil
		isLast := !slices.ContainsFunc(writes, func(later write) bool { return later.file.group == w.file.group })
		return ndjson.Turn{Source: &w.file.source, Group: w.file.group, EndsGroup: isLast}, true
	}
	var all []*runs.Run
	for u, err := range runs.Fold(agents.ScanTurns(t.Context(), next, agents.Options{}), runs.Options{}) {
		if err != nil {
			t.Fatal(err)
		}
		if u.Kind == runs.RunEnded {
			all = append(all, u.Run)
		}
	}
	return describeRuns(all)
}

func oneAfterTheOther(t *testing.T, paths ...string) []string {
	t.Helper()
	all, err := runs.ReadAll(t.Context(), sources.Open(paths...), runs.Options{})
	if err != nil || len(all) == 0 {
		t.Fatalf("%d runs in %s: %v", len(all), paths, err)
	}
	return describeRuns(all)
}

func describeRuns(all []*runs.Run) (described []string) {
	for _, r := range all {
		var calls []int
		for _, a := range r.Subagents {
			calls = append(calls, a.Calls())
		}
		slices.Sort(calls)
		described = append(described,
			fmt.Sprint(r.Source, r.Line, r.Turns, r.Main.Calls(), calls, r.Counts.Failed, r.Usage.Tokens, r.Answer))
	}
	slices.Sort(described)
	return described
}

func TestLogsThatGrowAtOnceGiveTheRunsThatEachGivesAlone(t *testing.T) {
	var writes []write
	var want []string
	for _, agent := range []string{"claude", "codex", "gemini", "qwen"} {
		paths, _ := filepath.Glob("../../fixtures/" + agent + "/*.jsonl")
		seen := map[string]bool{}
		for _, path := range paths {
			// Two logs of one session are not independent.
			all, _ := runs.ReadAll(t.Context(), sources.Open(path), runs.Options{})
			if len(all) != 1 || seen[all[0].Session] {
				continue
			}
			seen[all[0].Session] = true
			byNumber := func(number int, _ []byte) string { return fmt.Sprintf("%09d", number) }
			writes = append(writes, writesOf(t, path, int32(len(want)+1), byNumber)...)
			want = append(want, describeRuns(all)...)
		}
	}
	slices.Sort(want)
	if got := inTurns(t, writes); len(want) < 20 || !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestASavedSessionIsTheSameWhenItsSubagentsGrowBesideIt(t *testing.T) {
	folders, _ := filepath.Glob("../../fixtures/transcripts/*/*agent*")
	if len(folders) < 4 {
		t.Fatalf("found only %s", folders)
	}
	for _, folder := range folders {
		var writes, preface []write
		for _, path := range sources.Find(folder) {
			own := writesOf(t, path, 1, func(_ int, line []byte) string {
				row := ndjson.Parse(line)
				return cmp.Or(row.Get("timestamp").Text(), row.Get("startTime").Text())
			})
			if strings.HasSuffix(path, ".meta.json") {
				preface = own
				continue
			}
			for _, w := range preface {
				writes = append(writes, write{w.file, w.line, own[0].order})
			}
			preface = nil
			writes = append(writes, own...)
		}
		if got, want := inTurns(t, writes), oneAfterTheOther(t, folder); !slices.Equal(got, want) {
			t.Errorf("%s:\n got %q\nwant %q", folder, got, want)
		}
	}
}

func TestARunThatEndsPromptlyKeepsItsNumberForItsNextTurn(t *testing.T) {
	var log strings.Builder
	for i, step := range strings.Fields("A:init B:init A:result B:result A:init A:result") {
		session, kind, _ := strings.Cut(step, ":")
		record := `"type":"system","subtype":"init"`
		if kind == "result" {
			record = `"type":"result","subtype":"success","result":"ok","num_turns":1`
		}
		fmt.Fprintf(&log, `{%s,"session_id":%q,"uuid":"u%d"}`+"\n", record, session, i)
	}
	var got []string
	input := ndjson.From("log", strings.NewReader(log.String()))
	for u, err := range runs.Follow(t.Context(), input, runs.Options{EndPromptly: true}) {
		if err != nil {
			t.Fatal(err)
		}
		if u.Kind == runs.RunEnded {
			got = append(got, fmt.Sprintf("run %d counts %d at line %d", u.Run.Number, u.Run.Figures.Runs, u.Event.Line))
		}
	}
	want := []string{"run 1 counts 1 at line 4", "run 2 counts 1 at line 5", "run 1 counts 0 at line 0"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
