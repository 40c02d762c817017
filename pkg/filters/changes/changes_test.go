package changes_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/streamq/streamq/pkg/events"
	"github.com/streamq/streamq/pkg/filters/changes"
	"github.com/streamq/streamq/pkg/runs"
)

func call(kind events.ToolKind, subject, output string, list ...events.Change) *runs.Call {
	return &runs.Call{
		Call:    events.Call{Kind: kind, Subject: subject, Changes: list},
		Outcome: events.Outcome{Status: events.CallOK, Output: output},
	}
}

func edit(change events.Change) *runs.Call {
	if change.Path == "" {
		change.Path = "/w/f"
	}
	if change.Action == "" {
		change.Action = events.FileModified
	}
	return call(events.EditTool, change.Path, "", change)
}

// replace is an edit as an agent asks for it, of a file that had a text, if before is not nil.
func replace(before *string, old, replacement string) *runs.Call {
	return edit(events.Change{
		Before: before, Replacements: []events.Replacement{{Old: old, New: replacement}},
		Added: 1, Removed: 1, Counted: true, Hunks: []events.Hunk{{Lines: []string{"-" + old, "+" + replacement}}},
	})
}

func write(path, text string) *runs.Call {
	return edit(events.Change{Path: path, Action: events.FileWritten, After: &text, Counted: true})
}

func summarize(calls ...*runs.Call) changes.Summary {
	var set changes.Set
	run := &runs.Run{Number: 1, Setup: &events.Setup{Dir: "/w"}}
	for _, c := range calls {
		set.Observe(&runs.Update{Kind: runs.CallEnded, Run: run, Call: c})
	}
	return set.Summary()
}

func TestSummary(t *testing.T) {
	read := func(output string) *runs.Call { return call(events.ReadTool, "/w/f", output) }
	failed := replace(new("a\n"), "a", "b")
	failed.Outcome.Status = events.CallDenied
	deletion := edit(events.Change{Action: events.FileDeleted})
	inContext := edit(events.Change{
		Replacements: []events.Replacement{{Old: "x\nb\nc\nd\ny", New: "x\nb\nC\nd\ny"}},
		Added:        1, Removed: 1, Counted: true,
		Hunks: []events.Hunk{{Lines: []string{" x", " b", "-c", "+C", " d", " y"}}},
	})
	type calls = []*runs.Call
	for _, test := range []struct {
		name  string
		calls calls
		want  string
	}{
		{"a denied edit", calls{failed}, ""},
		{"one line twice", calls{replace(new("a\n"), "a", "b"), replace(nil, "b", "c")}, "f modified +1 -1 exact"},
		{"an edit undone", calls{replace(new("a\n"), "a", "b"), replace(nil, "b", "a")}, ""},
		{"a new file edited", calls{write("f", "a\nb\n"), replace(nil, "b", "c")}, "f written +2 -0 exact"},
		{"a new file deleted", calls{write("./f", "a\n"), deletion}, ""},
		{"a deletion after a read", calls{read("a\nb\n"), deletion}, "f deleted +0 -2 exact"},
		{"a bare deletion", calls{deletion}, "f deleted uncounted"},
		{"no text", calls{replace(nil, "a", "b"), replace(nil, "b", "c")}, "f modified +2 -2"},
		{"text that was read", calls{read("xa\n"), replace(nil, "a", "b")}, "f modified +1 -1 exact"},
		{"cat", calls{call(events.ShellTool, "cat f", "xa"), replace(nil, "a", "b")}, "f modified +1 -1 exact"},
		{"a read that lacks the place", calls{read("x\n"), replace(nil, "a", "b")}, "f modified +1 -1"},
		{"a read with two places", calls{read("a\na\n"), replace(nil, "a", "b")}, "f modified +1 -1"},
		{"context of its own", calls{inContext}, "f modified +1 -1 exact"},
		{"overwritten after a read", calls{read("1\ta\n2\tb\n3\t"), write("f", "a\n")}, "f modified +0 -1 exact"},
		{"overwritten after a part was read", calls{read("7\ta"), write("f", "b\n")}, "f modified uncounted"},
		{
			"a command changed it in between",
			calls{replace(new("a\n"), "a", "b"), replace(nil, "q", "r"), replace(new("r\n"), "r", "s")},
			"f modified +1 -1 exact",
		},
		{
			"the text is known only after the first edit",
			calls{replace(nil, "x", "y"), replace(new("a\n"), "a", "b"), replace(nil, "q", "r"), replace(new("r\n"), "r", "s")},
			"f modified +2 -2",
		},
		{"outside", calls{write("/w2/f", "")}, "/w2/f written +0 -0 exact outside"},
		{"above", calls{write("../f", "")}, "../f written +0 -0 exact outside"},
		{"git's own", calls{write(".git/hooks/f", "")}, ".git/hooks/f written +0 -0 exact outside"},
	} {
		var got string
		for _, f := range summarize(test.calls...).Files {
			got += fmt.Sprintf("%s %s +%d -%d", f.Path, f.Status, f.Added, f.Removed)
			if !f.Counted {
				got = strings.Replace(got, "+0 -0", "uncounted", 1)
			}
			if f.Exact {
				got += " exact"
			}
			if !f.Inside() {
				got += " outside"
			}
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

// The text of an edit is dropped once others are known to come before and after it.
func TestEditsCanBeReadInAnyOrder(t *testing.T) {
	const count = 8
	for seed := range uint64(50) {
		for _, timed := range []bool{true, false} {
			var set changes.Set
			order := rand.New(rand.NewPCG(seed, 0)).Perm(count)
			for read, i := range order {
				old := fmt.Sprint(i)
				c := replace(new(old+"\n"), old, fmt.Sprint(i+1))
				run := &runs.Run{Number: read}
				c.Started = time.Unix(int64(i), 0)
				if !timed {
					run.Number = i
					c.Started = time.Unix(int64(read), 0)
				}
				if !timed && read == count-1 {
					c.Started = time.Time{}
				}
				set.Observe(&runs.Update{Kind: runs.CallEnded, Run: run, Call: c})
			}
			f := set.Summary().Files[0]
			if got := f.Diffs[0].Hunks[0].Lines; !slices.Equal(got, []string{"-0", "+8"}) || f.Edits != count {
				t.Fatalf("order %v, timed %v: got %q in %d edits", order, timed, got, f.Edits)
			}
		}
	}
}

func TestTouchedListsAPathOnceOverAllRecordsOfARun(t *testing.T) {
	touched := changes.Touched{}
	run := &runs.Run{Number: 1}
	for _, paths := range []string{"b\na", "./a\nc"} {
		c := call(events.EditTool, paths, "")
		c.Target = paths
		touched.Observe(&runs.Update{Kind: runs.CallEnded, Run: run, Call: c})
		touched.Observe(&runs.Update{Kind: runs.RunEnded, Run: run})
	}
	if got := touched[1].List(); !slices.Equal(got, []string{"b", "a", "c"}) {
		t.Errorf("got %q", got)
	}
}

func TestMayWrite(t *testing.T) {
	for script, want := range map[string]bool{
		"ls": false, "cd x && git -C y status 2>&1 | head": false, "bash -lc 'grep a b >/dev/null'": false,
		"find . -name a | xargs wc": false, "sed -n 1p f": false,
		"make": true, "echo a > f": true, "cat $(touch f)": true, "sed -i s/a/b/ f": true, "git stash": true,
		"sed -n -i 1p f": true, "git diff --output=p": true, "find . -fprint f": true,
		"find . -delete": true, `find . -exec rm {} \;`: true, "lsof": true, "echo 'open": true,
	} {
		if got := changes.MayWrite(call(events.ShellTool, script, "")); got != want {
			t.Errorf("%s: got %v", script, got)
		}
	}
}

// randomEdits edits a made-up file, and tells of that in one of the ways that agents do.
func randomEdits(random *rand.Rand, name string) (before, after string, calls []*runs.Call) {
	lines := make([]string, 1+random.IntN(30))
	for i := range lines {
		lines[i] = fmt.Sprintf("\tline <%d>%s", i, [...]string{"", " \r", " é"}[random.IntN(3)])
	}
	before = strings.Join(lines, "\n")
	style := random.IntN(3)
	if style != 0 || random.IntN(2) == 0 {
		before += "\n"
	}
	after = before
	for n, i := range random.Perm(len(lines))[:min(len(lines), 4)] {
		old := fmt.Sprintf("<%d>", i)
		replacement := [...]string{"", "x", "a\n-- b\n\nc"}[random.IntN(3)]
		c := replace(nil, old, replacement)
		c.Changes[0].Path = name
		switch {
		case style == 0:
			c.Changes[0].Before = new(after)
		case style == 1 && n == 0:
			calls = append(calls, call(events.ReadTool, name, after))
		case style == 2:
			// Only the lines around the edit are read.
			all := slices.Collect(strings.Lines(after))
			at := slices.IndexFunc(all, func(line string) bool { return strings.Contains(line, old) })
			var numbered strings.Builder
			for k := max(at-2, 0); k < min(at+3, len(all)); k++ {
				fmt.Fprintf(&numbered, "%4d\t%s", k+1, all[k])
			}
			calls = append(calls, call(events.ReadTool, name, numbered.String()))
		}
		calls = append(calls, c)
		after = strings.Replace(after, old, replacement, 1)
	}
	return before, after, calls
}

func TestGitAppliesThePatch(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is not installed")
	}
	dir := t.TempDir()
	random := rand.New(rand.NewPCG(1, 2))
	want := map[string]string{"new dir/é \"a\"": "no newline", "empty": ""}
	var calls []*runs.Call
	for name, text := range want {
		calls = append(calls, write(name, text))
	}
	for i := range 300 {
		name := fmt.Sprint("f", i)
		before, after, edits := randomEdits(random, name)
		if err := os.WriteFile(filepath.Join(dir, name), []byte(before), 0o600); err != nil {
			t.Fatal(err)
		}
		want[name] = after
		calls = append(calls, edits...)
	}

	var patch strings.Builder
	for _, f := range summarize(calls...).Files {
		if !f.Exact {
			t.Fatalf("%s lacks text", f.Path)
		}
		f.WritePatch(&patch)
	}
	git := exec.CommandContext(t.Context(), "git", "-c", "core.autocrlf=false", "apply", "--whitespace=nowarn")
	git.Dir = dir
	git.Env = append(os.Environ(), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	git.Stdin = strings.NewReader(patch.String())
	if out, err := git.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	for name, text := range want {
		if got, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(got) != text {
			t.Errorf("%s: got %q, %v, want %q", name, got, err, text)
		}
	}
}

func FuzzSummary(f *testing.F) {
	f.Add("1\ta\n2\tb", "a", "c\n", " a\n-b\n+c\n\\ No newline", 1)
	f.Add("a\nb\n", "a", "c", " a\n-b\n+c", math.MaxInt)
	f.Fuzz(func(t *testing.T, text, old, replacement, lines string, start int) {
		hunks := []events.Hunk{{OldStart: start, Lines: strings.Split(lines, "\n")}}
		for _, file := range summarize(
			call(events.ReadTool, "f", text), replace(nil, old, replacement), edit(events.Change{Hunks: hunks}),
		).Files {
			if file.Added < 0 || file.Removed < 0 || len(file.Diffs) == 0 {
				t.Errorf("got %+v", file)
			}
			file.WritePatch(new(strings.Builder))
		}
	})
}
