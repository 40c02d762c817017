package sources_test

import (
	"bytes"
	"compress/gzip"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/streamq/streamq/pkg/ndjson"
	"github.com/streamq/streamq/pkg/sources"
)

// A watched folder gives what is read from it as "GROUP FILE:LINE TEXT", and "GROUP end".
type watched struct {
	*testing.T
	*sources.Watcher
	dir  string
	got  chan string
	stop func()
}

func newWatched(t *testing.T) *watched {
	t.Helper()
	t.Parallel()
	return &watched{T: t, dir: t.TempDir(), got: make(chan string, 10_000)}
}

func (w *watched) start(options sources.WatchOptions) {
	if options.Paths == nil && options.Home == "" {
		options.Paths = []string{w.dir}
	}
	ctx, stop := context.WithCancel(w.Context())
	w.stop = stop
	w.Watcher = sources.Finder{}.Watch(ctx, options)
	batches := ndjson.MapTurns(w.Context(), w.Next, ndjson.Options{}, func(*ndjson.Batch, *struct{}) {})
	go func() {
		defer close(w.got)
		for b := range batches {
			for r := range b.Records() {
				w.got <- fmt.Sprintf("%d %s:%d %s", b.Turn.Group, filepath.Base(b.Source), r.Line, r.Text)
			}
			if b.Err != nil {
				w.got <- "failed " + filepath.Base(b.Source)
			}
			if b.Last && b.Turn.EndsGroup {
				w.got <- fmt.Sprintf("%d end", b.Turn.Group)
			}
		}
	}()
}

func (w *watched) must(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func (w *watched) path(name string) string { return filepath.Join(w.dir, name) }

func (w *watched) open(name string, flag int) *os.File {
	w.Helper()
	w.must(os.MkdirAll(filepath.Dir(w.path(name)), 0o700))
	file, err := os.OpenFile(w.path(name), os.O_WRONLY|os.O_CREATE|flag, 0o600)
	w.must(err)
	return file
}

func (w *watched) send(file *os.File, text string) {
	w.Helper()
	_, err := file.WriteString(text)
	w.must(err)
}

func (w *watched) add(name, text string) {
	w.Helper()
	file := w.open(name, os.O_APPEND)
	w.send(file, text)
	w.must(file.Close())
}

func (w *watched) rewrite(name, text string) {
	w.Helper()
	w.must(os.WriteFile(w.path(name), []byte(text), 0o600))
}

func (w *watched) age(name string) {
	w.Helper()
	w.must(os.Chtimes(w.path(name), time.Time{}, time.Now().Add(-2*time.Hour)))
}

func (w *watched) expect(lines ...string) {
	w.Helper()
	for _, want := range lines {
		select {
		case got := <-w.got:
			if got != want {
				w.Fatalf("got %q, want %q", got, want)
			}
		case <-time.After(time.Minute):
			w.Fatalf("%q never came", want)
		}
	}
}

// finish ends the watching, after which exactly the lines come.
func (w *watched) finish(lines ...string) {
	w.Helper()
	w.stop()
	w.expect(append(lines, "")...)
}

func (w *watched) needsUnix() {
	if runtime.GOOS == "windows" {
		w.Skip("an open file cannot be moved")
	}
}

func TestWatchKeepsHalfLinesApart(t *testing.T) {
	w := newWatched(t)
	w.add("a.jsonl", "[1]\n[2,")
	w.start(sources.WatchOptions{})
	w.expect("1 a.jsonl:1 [1]")
	w.add("deep/er/b.jsonl", "[3]\n[4,")
	w.expect("2 b.jsonl:1 [3]")
	w.add("a.jsonl", "2]\n")
	w.expect("1 a.jsonl:2 [2,2]")
	w.finish("1 end", "2 b.jsonl:2 [4,", "2 end")
}

func TestWatchReadsWhatCameJustBeforeItsEnd(t *testing.T) {
	w := newWatched(t)
	w.add("a.jsonl", "[1]\n")
	w.start(sources.WatchOptions{})
	w.expect("1 a.jsonl:1 [1]")
	w.add("a.jsonl", "[2]\n")
	w.add("empty.jsonl", "")
	w.add("notes.md", "[3]\n")
	w.finish("1 a.jsonl:2 [2]", "1 end", "2 end")
}

func TestWatchTellsANewRunFromARotationWithinOne(t *testing.T) {
	const opening = `{"type":"thread.started","thread_id":"t"}`
	w := newWatched(t)
	w.add("a.jsonl", "[1]\n[2,")
	w.start(sources.WatchOptions{})
	w.expect("1 a.jsonl:1 [1]")
	w.rewrite("a.jsonl", "[3333333333]\n")
	w.expect("1 a.jsonl:2 [2,", "1 a.jsonl:1 [3333333333]")
	w.rewrite("a.jsonl", opening+"\n")
	w.expect("1 end", "2 a.jsonl:1 "+opening)
	w.finish("2 end")
}

func TestWatchReadsOnInAFileThatIsMovedOrDeleted(t *testing.T) {
	w := newWatched(t)
	w.needsUnix()
	writer := w.open("a.jsonl", os.O_APPEND)
	defer writer.Close()
	w.send(writer, "[1]\n")
	w.start(sources.WatchOptions{})
	w.expect("1 a.jsonl:1 [1]")
	w.must(os.Rename(w.path("a.jsonl"), w.path("a.jsonl.1")))
	w.add("a.jsonl", "[2]\n")
	w.expect("1 a.jsonl:1 [2]")
	w.send(writer, "[3]\n")
	w.expect("1 a.jsonl:2 [3]")
	w.must(os.Remove(w.path("a.jsonl.1")))
	w.send(writer, "[4]\n")
	w.expect("1 a.jsonl:3 [4]")
	w.finish("1 end")
}

func TestWatchTakesTheRestOfATruncatedLogFromItsCopy(t *testing.T) {
	w := newWatched(t)
	w.add("a.jsonl", "[1]\n[2,")
	w.start(sources.WatchOptions{})
	w.expect("1 a.jsonl:1 [1]")
	w.add("a.jsonl.1", "[1]\n[2,2]\n")
	w.rewrite("a.jsonl", "[3]\n")
	w.expect("1 a.jsonl:2 [2,2]", "1 a.jsonl:1 [3]")
	w.add("a.jsonl.2.gz", zipped("[1]\n[2,2]\n"))
	w.finish("1 end")
}

func zipped(text string) string {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	_, _ = z.Write([]byte(text))
	_ = z.Close()
	return out.String()
}

func TestWatchReadsALinkedOrCompressedLogOnce(t *testing.T) {
	w := newWatched(t)
	w.needsUnix()
	w.add("b.jsonl", "[1]\n")
	w.add("c.jsonl.gz", zipped("[2]\n"))
	w.must(os.Symlink("b.jsonl", w.path("a.jsonl")))
	w.must(os.Symlink(".", w.path("loop")))
	w.start(sources.WatchOptions{Paths: []string{w.dir, w.path("missing")}})
	w.finish("failed missing", "2 b.jsonl:1 [1]", "3 c.jsonl.gz:1 [2]", "2 end", "3 end")
}

func TestWatchLeavesOutOldLogsUntilTheyChange(t *testing.T) {
	w := newWatched(t)
	for _, name := range []string{"grows.jsonl", "named.jsonl", "rests.jsonl", "rewritten.jsonl"} {
		w.add(name, "[1]\n")
		w.age(name)
	}
	w.start(sources.WatchOptions{Paths: []string{w.dir, w.path("named.jsonl")}, Since: time.Now().Add(-time.Hour)})
	if w.LeftOut() != 3 {
		t.Errorf("left out %d logs, want 3", w.LeftOut())
	}
	w.expect("1 named.jsonl:1 [1]")
	w.add("grows.jsonl", "[2]\n")
	w.expect("2 grows.jsonl:1 [1]", "2 grows.jsonl:2 [2]")
	w.rewrite("rewritten.jsonl", "[3]\n[4]\n")
	w.expect("3 rewritten.jsonl:1 [3]", "3 rewritten.jsonl:2 [4]")
	grows := w.path("grows.jsonl")
	if !w.IsEarlier(grows, 1) || w.IsEarlier(grows, 2) || w.IsEarlier(w.path("rewritten.jsonl"), 1) {
		t.Error("only the first line of the log that grew is an earlier one")
	}
	w.finish("1 end", "2 end", "3 end")
}

func TestWatchGroupsASavedSessionWithItsSubagents(t *testing.T) {
	const project = ".claude/projects/p/"
	w := newWatched(t)
	w.start(sources.WatchOptions{Home: w.dir, Getenv: func(string) string { return "" }})
	w.add(project+"s.jsonl", "[1]\n")
	w.expect("1 s.jsonl:1 [1]")
	w.add(project+"other.jsonl", "[2]\n")
	w.expect("2 other.jsonl:1 [2]")
	w.add(project+"s.jsonl", "[3]\n")
	w.add(project+"s/tool-results/x.jsonl", "[0]\n")
	w.add(project+"s/subagents/agent-a.meta.json", "[4]")
	w.add(project+"s/subagents/agent-a.jsonl", "[5]\n")
	w.expect("1 s.jsonl:2 [3]", "1 agent-a.meta.json:1 [4]", "1 agent-a.jsonl:1 [5]")
	w.add(project+"s/subagents/agent-a.jsonl", "[6]\n")
	w.add(project+"s.jsonl", "[7]\n")
	w.expect("1 agent-a.jsonl:2 [6]", "1 s.jsonl:3 [7]")
	w.finish("1 end", "2 end")
}

func TestWatchEndsAnOldSavedSessionAndReadsItAgainIfItGoesOn(t *testing.T) {
	const row = `{"type":"user","sessionId":"s","message":{"content":"hello"}}`
	w := newWatched(t)
	w.add("s.jsonl", row+"\n")
	w.age("s.jsonl")
	w.start(sources.WatchOptions{})
	w.expect("1 s.jsonl:1 "+row, "1 end")
	w.add("s.jsonl", "[2]\n")
	w.expect("2 s.jsonl:1 "+row, "2 s.jsonl:2 [2]")
	w.finish("2 end")
}

func TestWatchReadsEachLineOfMoreLogsThanStayOpen(t *testing.T) {
	const logs = 300
	w := newWatched(t)
	for i := range logs {
		w.add(fmt.Sprintf("%d.jsonl", i), fmt.Sprintf("[%d]\n[", i))
	}
	w.start(sources.WatchOptions{})
	var want, got []string
	for i := range logs {
		w.expect(fmt.Sprintf("%d %d.jsonl:1 [%d]", i+1, i, i))
	}
	for i := range logs {
		w.add(fmt.Sprintf("%d.jsonl", i), fmt.Sprintf("-%d]\n", i))
		want = append(want, fmt.Sprintf("%d %d.jsonl:2 [-%d]", i+1, i, i))
	}
	w.stop()
	for line := range w.got {
		if !strings.HasSuffix(line, "end") {
			got = append(got, line)
		}
	}
	slices.Sort(want)
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
