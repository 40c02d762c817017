package jq_test

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/streamq/streamq/pkg/filters/jq"
)

// TestUnlikeJq runs the cases of a file, each of them a filter, an input and the outputs.
func TestUnlikeJq(t *testing.T) {
	file, err := os.ReadFile("testdata/unlike_jq.txt")
	if err != nil {
		t.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(file)), "\n\n") {
		if paragraph[0] == '#' {
			continue
		}
		lines := strings.Split(paragraph, "\n")
		if got := evaluate(t, compile(t, lines[0]), lines[1]); got != lines[2] {
			t.Errorf("%s\n  on %s\n got %s\nwant %s", lines[0], lines[1], got, lines[2])
		}
	}
}

func TestCompileErrorsPointAtTheMistake(t *testing.T) {
	for filter, want := range map[string]string{
		".a.":                 "line 1, column 4\n    .a.\n       ^",
		".a |\n\t\"é\" ] | 1": "line 2, column 6\n    \t\"é\" ] | 1\n    \t    ^",
		".nope | nope":        "line 1, column 9\n    .nope | nope\n            ^",
		"$nothing":            "line 1, column 1\n    $nothing\n    ^",
		`import "m" as m; .`:  `module not found: "m"`,
	} {
		_, err := jq.Compile(filter, jq.Options{})
		if _, ok := errors.AsType[*jq.CompileError](err); !ok || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("Compile(%q) = %v, want a CompileError that ends in %s", filter, err, want)
		}
	}
}

func TestEvalStopsWithItsCaller(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var last error
	for _, last = range compile(t, "repeat(1)").Eval(ctx, []byte("null")) {
		break
	}
	if last != nil {
		t.Fatal(last)
	}
	for _, last = range compile(t, "1, until(false; .)").Eval(ctx, []byte("null")) {
		cancel()
	}
	if !errors.Is(last, context.Canceled) {
		t.Errorf("an endless filter ended in %v, want the context's error", last)
	}
}

func TestProgramIsSafeForConcurrentUse(t *testing.T) {
	program := compile(t, `select(.n) | [$object + ., $object] | sort | .[0].z = ("ab" | sub("b"; "c"))`)
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if got, want := evaluate(t, program, `{"n":1}`), `[{"a":1,"z":"ac"},{"a":1,"n":1}]`; got != want {
				t.Errorf("got %s, want %s", got, want)
			}
		})
	}
	group.Wait()
}

func TestCompilingIsBounded(t *testing.T) {
	// Each definition doubles the one before, in a branch that is never taken.
	filter := "def f: .a; " + strings.Repeat("def g: f | f; def f: g, g; ", 40) + "if .b then f else .c end"
	if got := transcript(t, compile(t, "input | "+filter), jq.Job{NullInput: true}, `{"c":1}`); got[:2] != "1\n" {
		t.Errorf("got %s, want 1", got)
	}
}

func TestValueTooDeepToPrint(t *testing.T) {
	got := evaluate(t, compile(t, "reduce range(20000) as $i (0; [.])"), "null")
	if got = strings.Trim(got, "[]"); got != "<skipped: too deep>" {
		t.Errorf("got %s inside the brackets", got)
	}
}

func TestEveryLoopEndsWithItsContext(t *testing.T) {
	for _, filter := range []string{
		"range(infinite) | empty", "range(1; 2; 1e-300) | empty", "def f: f; f", "def f: empty, f; f",
		"last(repeat(1))", strings.Repeat("(1, 2) | ", 60) + "empty",
		"[1, 2] as $a | " + strings.Repeat("$a[] | ", 60) + "empty",
		"reduce range(60) as $_ (0; [., .]) | .. | empty", "reduce range(60) as $_ (0; [., .]) | walk(.) | empty",
		"reduce range(60) as $_ (0; [., .]) | tostream | empty",
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		got := outputs(ctx, compile(t, "try ("+filter+") catch 0"), "null")
		cancel()
		if want := "error: " + context.DeadlineExceeded.Error(); len(got) != 1 || got[0] != want {
			t.Errorf("%s: got %q, want %s", filter, got, want)
		}
	}
}

func TestLocalTimeFollowsTZ(t *testing.T) {
	const filter = `1720000000, 1700000000 | strflocaltime("%H:%M %Z %z"), (localtime | .[3])`
	for tz, want := range map[string]string{
		"":                           `"09:46 UTC +0000" 9 "22:13 UTC +0000" 22`,
		"JST-9":                      `"18:46 JST +0900" 18 "07:13 JST +0900" 7`,
		"<+0545>-5:45":               `"15:31 +0545 +0545" 15 "03:58 +0545 +0545" 3`,
		"CET-1CEST,M3.5.0,M10.5.0/3": `"11:46 CEST +0200" 11 "23:13 CET +0100" 23`,
	} {
		program, err := jq.Compile(filter, jq.Options{Environ: []string{"TZ=" + tz}})
		if err != nil {
			t.Fatal(err)
		}
		if got := evaluate(t, program, "null"); got != want {
			t.Errorf("TZ=%s: got %s, want %s", tz, got, want)
		}
	}
}

func TestLocationHasItsLine(t *testing.T) {
	if got := evaluate(t, compile(t, "$__loc__.line,\n\n\"\\($__loc__.line)\""), "null"); got != `1 "3"` {
		t.Errorf("got %s", got)
	}
}

// FuzzFilter wants any text to be refused, or to run until it ends or is stopped.
func FuzzFilter(f *testing.F) {
	for _, path := range caseFiles(f) {
		for _, c := range readCases(f, path) {
			if c.filter != "" && len(c.filter) < 200 {
				f.Add(caseDefinitions+c.filter, c.input)
			}
		}
	}
	f.Fuzz(func(t *testing.T, filter, input string) {
		program, err := jq.Compile(filter, jq.Options{})
		if err != nil {
			if _, ok := errors.AsType[*jq.CompileError](err); !ok || err.Error() == "" {
				t.Fatalf("got %#v, want a CompileError", err)
			}
			return
		}
		ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
		defer cancel()
		for output, err := range program.Eval(ctx, []byte(input)) {
			isShallow := len(output) < 10_000
			if err == nil && isShallow && (!json.Valid(output) || !utf8.Valid(output)) {
				t.Fatalf("the output %q is not JSON", output)
			}
		}
	})
}
