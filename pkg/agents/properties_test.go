package agents_test

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"github.com/streamq/streamq/pkg/agents"
	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters"
	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/runs"
)

// These properties hold for every dialect. They find each agent's recordings by
// its name, so a new agent is tested as soon as it is in the list.

type recording struct {
	name, agent string
	text        []byte
}

func recordings(t *testing.T) (all []recording) {
	t.Helper()
	for _, agent := range agents.All() {
		paths, _ := filepath.Glob("../../fixtures/" + agent.Name + "/*.json*")
		if len(paths) == 0 {
			t.Fatalf("%s has no recordings", agent.Name)
		}
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			r := recording{agent.Name + "/" + filepath.Base(path), agent.Name, text}
			if len(read(t, 0, text).runs) > 0 {
				all = append(all, r)
			}
		}
	}
	return all
}

// A reading is all that came of some inputs.
type reading struct {
	want    events.Want
	runs    []*runs.Run
	verdict filters.Verdict
	judge   *filters.Judge
	// summaries has a line on each run, and trace one on each update.
	summaries, trace []string
}

func (r *reading) Want() events.Want { return r.want }

func (r *reading) Observe(u *runs.Update) {
	line := fmt.Sprint(u.Kind, " ", u.Text, u.Spend)
	if e := u.Event; e != nil {
		line += fmt.Sprint(" ", e.Kind, " ", e.Line, " ", e.Session)
	}
	r.trace = append(r.trace, line)
	if u.Kind != runs.RunEnded {
		return
	}
	run := u.Run
	v := r.judge.VerdictOf(run)
	r.runs = append(r.runs, run)
	r.summaries = append(r.summaries, fmt.Sprintf("%s %s %s %s %+v %+v %q",
		run.Dialect.Name, run.Session, v.Outcome, v.Cause, run.Counts, run.Usage.Tokens, run.Answer))
}

func read(t *testing.T, want events.Want, texts ...[]byte) *reading {
	t.Helper()
	var readers []io.Reader
	for _, text := range texts {
		readers = append(readers, bytes.NewReader(text))
	}
	return readFrom(t, want, readers...)
}

func readFrom(t *testing.T, want events.Want, readers ...io.Reader) *reading {
	t.Helper()
	judge, err := filters.NewJudge(filters.Policy{})
	if err != nil {
		t.Fatal(err)
	}
	var sources []ndjson.Source
	for i, reader := range readers {
		sources = append(sources, ndjson.From(fmt.Sprint(i), reader)...)
	}
	r := &reading{want: want, judge: judge}
	if err := runs.Observe(t.Context(), sources, runs.Options{}, judge, r); err != nil {
		t.Fatal(err)
	}
	r.verdict = judge.Verdict()
	return r
}

func expectSame(t *testing.T, what string, got, want []string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("%s:\n%s", what, udiff.Unified("want", "got", strings.Join(want, "\n")+"\n", strings.Join(got, "\n")+"\n"))
	}
}

// pieces reads text in pieces of random sizes.
type pieces struct {
	rest   []byte
	random *rand.Rand
}

func (p *pieces) Read(buffer []byte) (int, error) {
	if len(p.rest) == 0 {
		return 0, io.EOF
	}
	n := copy(buffer, p.rest[:min(1+p.random.IntN(1500), len(p.rest))])
	p.rest = p.rest[n:]
	return n, nil
}

func TestEachRecordingIsReadAsItsAgent(t *testing.T) {
	t.Parallel()
	for _, r := range recordings(t) {
		for _, run := range read(t, 0, r.text).runs {
			if run.Dialect.Name != r.agent {
				t.Errorf("%s is read as %s", r.name, run.Dialect.Name)
			}
		}
	}
}

func TestATotalIsNotExactWithoutACountThatItNeeds(t *testing.T) {
	t.Parallel()
	for _, key := range []string{`input_tokens|inputTokens|input|prompt`, `output_tokens|outputTokens|output`} {
		count := regexp.MustCompile(`"(` + key + `)": ?\d+`)
		for _, r := range recordings(t) {
			whole := read(t, 0, r.text).verdict.Totals
			for _, spoilt := range []string{`"$1":null`, `"$1":"n/a"`, `"$1":NaN`, `"$1":-5`} {
				got := read(t, 0, count.ReplaceAll(r.text, []byte(spoilt))).verdict.Totals
				if got.Exact && got.Tokens != whole.Tokens {
					t.Errorf("%s with %s for %s: %+v is exact, but there were %+v", r.name, spoilt, key, got.Tokens, whole.Tokens)
				}
			}
		}
	}
}

func TestNoNumberThatIsSpoiltChangesAnExactTotal(t *testing.T) {
	t.Parallel()
	member := regexp.MustCompile(`"(\w+)": ?[1-9]\d*[,}]`)
	for _, r := range recordings(t) {
		whole := read(t, 0, r.text).verdict.Totals
		tried := map[string]bool{}
		for _, found := range member.FindAllSubmatch(r.text, -1) {
			key := string(found[1])
			if tried[key] {
				continue
			}
			tried[key] = true
			spoilt := regexp.MustCompile(`("`+key+`": ?)\d+([,}])`).ReplaceAll(r.text, []byte(`$1"n/a"$2`))
			if got := read(t, 0, spoilt).verdict.Totals; got.Exact && got.Tokens != whole.Tokens {
				t.Errorf("%s with %s spoilt: %+v is exact, but there were %+v", r.name, key, got.Tokens, whole.Tokens)
			}
		}
	}
}

func TestAnyChunkingGivesTheSameUpdates(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(1, 1))
	for _, r := range recordings(t) {
		got := readFrom(t, events.WantAll, &pieces{r.text, random})
		expectSame(t, r.name, got.trace, read(t, events.WantAll, r.text).trace)
	}
}

func TestWhatIsWantedChangesNoVerdictAnswerOrTotal(t *testing.T) {
	t.Parallel()
	for _, r := range recordings(t) {
		expectSame(t, r.name, read(t, 0, r.text).summaries, read(t, events.WantAll|events.WantStory, r.text).summaries)
	}
}

func TestAPassingRunThatIsCutNeverPasses(t *testing.T) {
	t.Parallel()
	random := rand.New(rand.NewPCG(2, 2))
	for _, r := range recordings(t) {
		whole := read(t, 0, r.text)
		// After the first of several turns, a run may well have ended.
		if whole.verdict.Outcome != filters.Pass || whole.verdict.Totals.Turns != 1 {
			continue
		}
		// Where no record marks the end, a compaction's summary looks like an answer until the next one.
		if run := whole.runs[0]; run.Counts.Compactions > 0 && run.Setup != nil && run.Setup.Implied {
			continue
		}
		// Only what follows the result may be cut off.
		end := 0
		for line := range bytes.Lines(r.text) {
			end += len(line)
			cut := read(t, 0, r.text[:end])
			if cut.verdict.Outcome == filters.Pass {
				expectSame(t, fmt.Sprint(r.name, " passes when cut at ", end), cut.summaries, whole.summaries)
				break
			}
		}
		end = bytes.LastIndexAny(r.text[:end], "}]")
		for _, at := range []int{end, end - 1, random.IntN(end), random.IntN(end), random.IntN(end)} {
			if read(t, 0, r.text[:at]).verdict.Outcome == filters.Pass {
				t.Errorf("%s passes when cut at %d", r.name, at)
			}
		}
	}
}

// distinct returns some recordings, of sessions that differ.
func distinct(t *testing.T, all []recording, random *rand.Rand, count int) (texts [][]byte, summaries []string) {
	t.Helper()
	seen := map[string]bool{"": true}
	for len(texts) < count {
		// Each agent is as likely as any other, however many recordings it has.
		agent := agents.All()[random.IntN(len(agents.All()))].Name
		own := slices.DeleteFunc(slices.Clone(all), func(r recording) bool { return r.agent != agent })
		r := own[random.IntN(len(own))]
		alone := read(t, 0, r.text)
		if len(alone.runs) == 1 && !seen[alone.runs[0].Session] && !alone.runs[0].Dialect.Saved {
			seen[alone.runs[0].Session] = true
			texts = append(texts, r.text)
			summaries = append(summaries, alone.summaries...)
		}
	}
	slices.Sort(summaries)
	return texts, summaries
}

func TestRunsNeverTouchOneAnother(t *testing.T) {
	t.Parallel()
	all := recordings(t)
	random := rand.New(rand.NewPCG(3, 3))
	for range 60 {
		texts, want := distinct(t, all, random, 6)
		for way, got := range map[string]*reading{
			"in files of their own": read(t, 0, texts...),
			"in one log":            read(t, 0, bytes.Join(texts, []byte("\n"))),
			"in one pipe":           readFrom(t, 0, &pieces{bytes.Join(texts, []byte("\n")), random}),
		} {
			expectSame(t, way, slices.Sorted(slices.Values(got.summaries)), want)
		}
	}
}

func TestInterleavedRunsStayApart(t *testing.T) {
	t.Parallel()
	var all []recording
	for _, r := range recordings(t) {
		// A run of several turns may be given as several, and a session's next id can be anyone's.
		whole := read(t, 0, r.text)
		run := whole.runs[0]
		if run.Dialect.Shows.Has(events.ShowsSession) && run.Turns <= 1 && strings.HasSuffix(r.name, ".jsonl") &&
			!slices.ContainsFunc(slices.Collect(bytes.Lines(r.text)), func(line []byte) bool {
				return !bytes.Contains(line, []byte(run.Session))
			}) {
			all = append(all, r)
		}
	}
	random := rand.New(rand.NewPCG(4, 4))
	for range 40 {
		var queues [][][]byte
		var want []string
		seen := map[string]bool{}
		for _, i := range random.Perm(len(all))[:8] {
			if alone := read(t, 0, all[i].text); !seen[alone.runs[0].Session] {
				seen[alone.runs[0].Session] = true
				queues = append(queues, slices.Collect(bytes.Lines(all[i].text)))
				want = append(want, alone.summaries...)
			}
		}
		var log []byte
		for len(queues) > 0 {
			i := random.IntN(len(queues))
			log = append(log, queues[i][0]...)
			queues[i] = queues[i][1:]
			queues = slices.DeleteFunc(queues, func(lines [][]byte) bool { return len(lines) == 0 })
		}
		got := readFrom(t, 0, &pieces{log, random}).summaries
		expectSame(t, "interleaved", slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))
	}
}

func TestACopyOfARunCountsOnce(t *testing.T) {
	t.Parallel()
	for _, r := range recordings(t) {
		whole := read(t, 0, r.text)
		// Without an id, or with too few steps, a copy cannot be told from a second run.
		if run := whole.runs[0]; run.Session == "" || run.Unclosed() {
			continue
		}
		lines := slices.Collect(bytes.Lines(r.text))
		ways := map[string][][]byte{"twice": {r.text, r.text}, "twice in one log": {slices.Concat(r.text, []byte("\n"), r.text)}}
		if whole.verdict.Totals.Turns == 1 && whole.verdict.Totals.ToolCalls > 5 && whole.runs[0].ShowsSteps() && len(lines) > 1 {
			cut := slices.Concat(lines[:len(lines)*2/3]...)
			if read(t, 0, cut).runs[0].Session != "" {
				ways["cut, then whole"] = [][]byte{cut, r.text}
				ways["whole, then cut"] = [][]byte{r.text, cut}
				ways["rotated"] = [][]byte{cut, r.text[len(cut):]}
			}
			if !whole.runs[0].Dialect.Shows.Has(events.ShowsSession) {
				delete(ways, "rotated")
			}
		}
		for way, texts := range ways {
			expectSame(t, r.name+", "+way, read(t, 0, texts...).summaries, whole.summaries)
		}
	}
}
