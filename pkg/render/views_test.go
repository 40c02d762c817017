package render_test

import (
	"bufio"
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/filters/explain"
	"github.com/streamq/streamq/pkg/filters/pick"
	"github.com/streamq/streamq/pkg/filters/stats"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/render"
	"github.com/streamq/streamq/pkg/render/ci"
	"github.com/streamq/streamq/pkg/render/data"
	"github.com/streamq/streamq/pkg/render/report"
	"github.com/streamq/streamq/pkg/render/safe"
	"github.com/streamq/streamq/pkg/render/term"
	"github.com/streamq/streamq/pkg/runs"
)

func smallFixtures() (texts [][]byte) {
	for _, pattern := range []string{
		"*/*.json*", "transcripts/faults/*",
		"transcripts/*/*/*.jsonl", "transcripts/*/*/*/*.jsonl", "transcripts/*/*/*/*/*.json*",
	} {
		paths, _ := filepath.Glob("../../fixtures/" + pattern)
		for _, path := range paths {
			if text, err := os.ReadFile(path); err == nil && len(text) > 0 && len(text) < 32<<10 {
				texts = append(texts, text)
			}
		}
	}
	return texts
}

func FuzzViews(f *testing.F) {
	for _, text := range smallFixtures() {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, input []byte) { checkViews(t, input, len(input)%2*60) })
}

// FuzzMixedEvents keeps the JSON sound, and mixes up its meaning: the order of
// events, their agents, and the values of their fields.
func FuzzMixedEvents(f *testing.F) {
	for seed := range uint64(200) {
		f.Add(seed)
	}
	texts := smallFixtures()
	field := regexp.MustCompile(`":("[^"\\]*"|null|true|false|\d+)`)
	values := []string{
		`null`, `""`, `{}`, `[]`, `true`, `-1`, `1e300`, `9223372036854775807`,
		`"\u001b[2J\u009b"`, `"call_01_0"`, `"toolu_01Mock000000000000000001"`,
		`"s1"`, `"Agent"`, `"failed"`, `"9999-12-31T23:59:59Z"`, `"0001-01-01T00:00:01Z"`, `"a\nb\n"`, `"日本語 **"`,
	}
	f.Fuzz(func(t *testing.T, seed uint64) {
		random := rand.New(rand.NewPCG(seed, 0))
		var lines [][]byte
		for range 1 + random.IntN(3) {
			lines = slices.AppendSeq(lines, bytes.Lines(texts[random.IntN(len(texts))]))
		}
		for range random.IntN(12) {
			i, k := random.IntN(len(lines)), random.IntN(len(lines))
			switch found := field.FindAllSubmatchIndex(lines[i], -1); {
			case random.IntN(4) == 0:
				lines[i], lines[k] = lines[k], lines[i]
			case random.IntN(4) == 0 || len(found) == 0:
				lines[i] = lines[k]
			default:
				at := found[random.IntN(len(found))]
				lines[i] = slices.Concat(lines[i][:at[2]], []byte(values[random.IntN(len(values))]), lines[i][at[3]:])
			}
		}
		checkViews(t, slices.Concat(lines...), random.IntN(2)*random.IntN(100))
	})
}

func TestViewsOnNarrowTerminals(t *testing.T) {
	for _, name := range []string{"claude/subagent-nested-forward", "qwen/coding"} {
		input, err := os.ReadFile("../../fixtures/" + name + ".jsonl")
		if err != nil {
			t.Fatal(err)
		}
		for width := 1; width <= 60; width++ {
			checkViews(t, input, width)
		}
	}
}

func firstTwo() *explain.Pair {
	return &explain.Pair{
		Run:     func(r *runs.Run) bool { return r.Number == 2 },
		Against: func(r *runs.Run) bool { return r.Number == 1 },
	}
}

// checkViews takes input through every dialect, the fold, the judge and the views.
// A width of 0 stands for no terminal.
func checkViews(t *testing.T, input []byte, width int) { //nolint:thelper // It is the whole of a fuzz target.
	var human, machine bytes.Buffer
	text := bufio.NewWriter(&human)
	lines := bufio.NewWriter(&machine)
	guard := safe.Guard{Masker: safe.NewMasker([]string{"MY_API_KEY=open sesame"})}
	style := term.Style{Guard: guard, Width: width}
	log := term.NewLog(text, style, term.LogOptions{Density: term.Verbose})
	judge, err := filters.NewJudge(filters.Policy{ForbidTools: []string{"Bash(rm *)", "Edit(*.env)"}})
	if err != nil {
		t.Fatal(err)
	}
	allText := pick.Text{Thinking: true, Subagents: true}
	driver := render.NewDriver(judge,
		log,
		term.NewGate(text, style),
		term.NewText(text, style, guard.Masker, allText, term.NewNotes(text, style, nil)),
		data.NewText(lines, guard.Masker, allText),
		term.NewTrace(text, style, pick.Trace{}),
		term.NewTree(text, style, true),
		term.NewStats(text, style, stats.New(stats.Options{By: []stats.Key{stats.ByRun}})),
		term.NewRuns(text, style),
		term.NewExplain(text, style),
		term.NewComparison(text, style, firstTwo()),
		term.NewChanges(text, style, new(changes.Set)),
		data.NewPatch(text, new(changes.Set), true, func(string) {}),
		ci.NewSummary(text, guard),
		report.New(text, guard),
		data.NewResult(text, data.ResultOptions{}),
		data.NewStatsJSON(lines, guard, stats.New(stats.Options{By: []stats.Key{stats.ByModel}})),
		data.NewRuns(lines, guard),
		data.NewExplain(lines, guard, nil),
		data.NewExplain(lines, guard, firstTwo()),
		data.NewChanges(lines, guard, new(changes.Set), func(string) {}),
		data.NewGate(lines, guard),
		data.NewEvents(lines, true),
		data.NewTrace(lines, guard, pick.Trace{}),
		data.NewTree(lines, guard, true),
	)
	options := runs.Options{Options: agents.Options{Want: events.WantAll | events.WantStory, Workers: 1}}
	for u, err := range runs.Follow(t.Context(), ndjson.From("input", bytes.NewReader(input)), options) {
		if err != nil {
			t.Fatal(err)
		}
		driver.Observe(u)
		human.WriteString(log.Status(time.Time{}).Footer(time.Unix(9, 0), 40, 10))
		human.WriteString(log.Status(time.Time{}).Footer(time.Unix(9, 0), width, width/3))
	}
	driver.Finish()
	_, _ = text.Flush(), lines.Flush()
	if all := strings.ToValidUTF8(human.String(), "") + machine.String(); safe.Clean(all) != all {
		t.Errorf("a terminal would obey %q", all)
	}
	for line := range bytes.Lines(machine.Bytes()) {
		if !json.Valid(line) {
			t.Errorf("this is not JSON: %s", line)
		}
	}
}
