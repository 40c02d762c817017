package sources

import (
	"errors"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/ndjson"
)

const aLog = `{"type":"thread.started","thread_id":"t"}` + "\n"

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

// create makes files from their descriptions: "name" is a log, "name=text" has
// that text, and "name>target" is a link.
func create(t *testing.T, descriptions string) {
	t.Helper()
	for description := range strings.FieldsSeq(descriptions) {
		if link, target, ok := strings.Cut(description, ">"); ok {
			if runtime.GOOS == "windows" {
				t.Skip("links need privileges")
			}
			if err := os.Symlink(target, link); err != nil {
				t.Fatal(err)
			}
		} else if path, text, ok := strings.Cut(description, "="); ok {
			write(t, path, text)
		} else {
			write(t, description, aLog)
		}
	}
}

func TestFind(t *testing.T) {
	for _, test := range []struct{ name, files, paths, want string }{
		{"natural order", "r-10.jsonl r-2.jsonl R-03.JSONL d10/a.jsonl d9/a.jsonl", ".",
			"d9/a.jsonl d10/a.jsonl r-2.jsonl R-03.JSONL r-10.jsonl"},
		{"numbered rotations", "a.log a.log.1 a.log.2.gz a.log.10 b.log", ".", "a.log.10 a.log.2.gz a.log.1 a.log b.log"},
		{"dated rotations", "a.jsonl a.jsonl-20270102 a.jsonl-20261231.GZ b.log.2027-01-02 b.log.2026-12-31", ".",
			"a.jsonl-20261231.GZ a.jsonl-20270102 a.jsonl b.log.2026-12-31 b.log.2027-01-02"},
		{"rotations without a suffix", "out out.1 out.2", ".", "out.2 out.1 out"},
		{"other files", "a.txt package.json={} README.md b.log= .gitkeep= node_modules/x.jsonl", ".", "a.txt"},
		{"the suffix of a neighbour", "a.log= b.log c.LOG=Error d/e.log=", ".", "a.log b.log c.LOG"},
		{"the name of a log elsewhere", "1/out.log= 2/out.log 3/build.log=x", ".", "1/out.log 2/out.log"},
		{"a file is read once", "run.jsonl latest.jsonl>run.jsonl", ". ./run.jsonl latest.jsonl", "run.jsonl"},
		{"a link gives a file its suffix", "blob.bin a.jsonl>blob.bin", ".", "a.jsonl"},
		{"linked folders", "in/r2/a.jsonl out/b.jsonl in/far>../out in/latest>r2 in/loop>.", "in",
			"in/far/b.jsonl in/r2/a.jsonl"},
		{"what is missing is kept", "gone.jsonl>nowhere gone.md>nowhere", ". missing", "gone.jsonl missing"},
		{"named files keep their order", "a.md b.md", "b.md a.md", "b.md a.md"},
		{"subagents below their session",
			"a.jsonl a-2.jsonl a/subagents/agent-1.jsonl a/subagents/agent-1.meta.json={} a/tool-results/x.json", ".",
			"a.jsonl a/subagents/agent-1.meta.json a/subagents/agent-1.jsonl a-2.jsonl"},
		{"subagents beside their session", "chats/s.jsonl chats/t.jsonl subagents/s/agent-1.jsonl", ".",
			"chats/s.jsonl subagents/s/agent-1.jsonl chats/t.jsonl"},
		{"a session brings its subagents", "chats/s.jsonl chats/t.jsonl subagents/s/agent-1.jsonl", "chats/s.jsonl",
			"chats/s.jsonl subagents/s/agent-1.jsonl"},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			create(t, test.files)
			got := filepath.ToSlash(strings.Join(Find(strings.Fields(test.paths)...), " "))
			if got != test.want {
				t.Errorf("\n got %s\nwant %s", got, test.want)
			}
		})
	}
}

func TestSaved(t *testing.T) {
	t.Chdir(t.TempDir())
	create(t, "h/.claude/projects/p/a.jsonl h/.claude/projects/p/empty.jsonl= h/.claude/history.jsonl "+
		"h/.claude/projects/p/a/subagents/workflows/w/journal.jsonl h/.claude/projects/p/a/subagents/workflows/w/agent-1.jsonl "+
		"h/.qwen/projects/p/chats/unused.jsonl q/projects/p/chats/b.jsonl q/projects/p/other.jsonl")
	paths, _ := Finder{}.Saved("h", func(name string) string { return map[string]string{"QWEN_HOME": "q"}[name] })
	want := "h/.claude/projects/p/a.jsonl h/.claude/projects/p/a/subagents/workflows/w/agent-1.jsonl q/projects/p/chats/b.jsonl"
	if got := filepath.ToSlash(strings.Join(paths, " ")); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func TestADialectOfOnesOwnTiesFilesByTheirContent(t *testing.T) {
	t.Chdir(t.TempDir())
	create(t, `1.bot={"id":"c","of":"b"} 2.bot={"id":"a"} 3.bot={"id":"x"} 4.bot={"id":"b","of":"a"} `+
		`5.bot={"id":"y","of":"z"} 6.bot={"id":"z","of":"y"}`)
	store := events.Store{
		Identify: func(file string, first func() ndjson.Value) events.SavedFile {
			if path.Ext(file) != ".bot" {
				return events.SavedFile{}
			}
			return events.SavedFile{Role: events.Conversation, Key: first().Get("id").Text(), Parent: first().Get("of").Text()}
		},
		SubagentFolders: func(file string) []string { return []string{path.Dir(file)} },
	}
	finder := Finder{Dialects: []*events.Dialect{{Agent: &events.Agent{Store: store}}}}
	for named, want := range map[string]string{".": "2.bot 4.bot 1.bot 3.bot 5.bot 6.bot", "2.bot": "2.bot 4.bot 1.bot"} {
		if got := strings.Join(finder.Find(named), " "); got != want {
			t.Errorf("%s: got %s, want %s", named, got, want)
		}
	}
}

// Sorting needs an order that does not contradict itself.
func FuzzCompareNames(f *testing.F) {
	f.Add("a.log.1", "a.log-20270101", "a.log")
	f.Add("r-02", "r-2x", "r-10.gz")
	f.Fuzz(func(t *testing.T, a, b, c string) {
		names := []name{parseName(a), parseName(b), parseName(c)}
		slices.SortFunc(names, compareNames)
		if compareNames(names[0], names[2]) > 0 || compareNames(names[0], names[1]) != -compareNames(names[1], names[0]) {
			t.Errorf("no order among %+v", names)
		}
	})
}
