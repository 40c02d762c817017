package jq_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"testing/synctest"

	"github.com/streamq/streamq/pkg/filters/jq"
	"github.com/streamq/streamq/pkg/ndjson"
)

// ways are filters that print .n of each record, one for each way to run.
var ways = map[string]struct {
	filter string
	job    jq.Job
}{
	"parallel":   {".n", jq.Job{}},
	"unbuffered": {".n", jq.Job{Unbuffered: true}},
	"inputs":     {"inputs.n", jq.Job{NullInput: true}},
	"stream":     {`select(.[0] == ["n"] and length == 2)[1]`, jq.Job{Stream: true}},
}

func TestOutputsAndProblemsKeepTheirOrder(t *testing.T) {
	var input, want strings.Builder
	for line := 1; line <= 20_000; line++ {
		switch line % 1500 {
		case 700:
			input.WriteString("{\"n\":\n")
			fmt.Fprintf(&want, "in:%d: the record is cut short\n", line)
		case 900:
			input.WriteString(`{"n":"\x"}` + "\n")
			fmt.Fprintf(&want, "in:%d: a string holds a malformed escape\n", line)
		default:
			fmt.Fprintf(&input, `{"n":%d,"padding":"%60d"}`+"\n", line, line)
			fmt.Fprintln(&want, line)
		}
	}
	fmt.Fprintln(&want, jq.Outcome{Last: jq.Truthy}, nil)
	for name, way := range ways {
		if way.job.Stream {
			continue // It cannot wait to see whether the line after a cut one is a part of it.
		}
		if transcript(t, compile(t, way.filter), way.job, input.String()) != want.String() {
			t.Errorf("%s: the transcript is not the expected one", name)
		}
	}
}

func TestMalformedRecordLeavesNoOutput(t *testing.T) {
	want := regexp.MustCompile(`^in:1: .*\n\{0 false\} <nil>\n$`)
	for _, member := range []string{`"c":"\q"`, "\"c\":\"\t\"", `"\u12":0`} {
		input := `{"a":1,"b":{` + member + "}}"
		for _, filter := range []string{"empty", ".a", ".a, .b"} {
			if got := transcript(t, compile(t, filter), jq.Job{}, input); !want.MatchString(got) {
				t.Errorf("%s on %s: got %q", filter, input, got)
			}
		}
	}
}

func TestMuchOutputForOneRecord(t *testing.T) {
	const copies = 3000
	text := strings.Repeat("x", 1000)
	got := transcript(t, compile(t, `if . == 0 then error("zero") else range(.) | "x" * 1000 end`),
		jq.Job{Format: jq.Format{Raw: true}}, fmt.Sprint("1\n0\n", copies, "\n0\n"))
	want := text + "\nin:2: zero\n" + strings.Repeat(text+"\n", copies) + "in:4: zero\n{2 true} <nil>\n"
	if got != want {
		t.Errorf("got %d bytes that are not the expected %d", len(got), len(want))
	}
}

func TestLongSlurpedOutput(t *testing.T) {
	record := `{"a":"` + strings.Repeat("x", 1000) + `"}`
	got := transcript(t, compile(t, "."), jq.Job{Slurp: true}, strings.Repeat(record+"\n", 3000))
	if want := "[" + strings.Repeat(record+",", 2999) + record + "]\n{2 false} <nil>\n"; got != want {
		t.Errorf("got %d bytes that are not the expected %d", len(got), len(want))
	}
}

func TestOutputDoesNotWaitForMoreInput(t *testing.T) {
	for name, way := range ways {
		source, feed := io.Pipe()
		outputs, sink := io.Pipe()
		way.job.Sources, way.job.Output = ndjson.From("in", source), sink
		program := compile(t, way.filter)
		go func() {
			_, err := program.Run(t.Context(), way.job)
			sink.CloseWithError(err)
		}()
		for want := range 3 {
			fmt.Fprintf(feed, `{"n":%d}`+"\n", want)
			var got int
			if _, err := fmt.Fscanln(outputs, &got); err != nil || got != want {
				t.Fatalf("%s: got %d, %v, want %d", name, got, err, want)
			}
		}
		feed.Close()
		if rest, err := io.ReadAll(outputs); len(rest) > 0 || err != nil {
			t.Errorf("%s: ended with %q, %v", name, rest, err)
		}
	}
}

func TestFailedWriteEndsAnEndlessFilter(t *testing.T) {
	for _, job := range []jq.Job{{}, {NullInput: true}, {Unbuffered: true}} {
		outputs, sink := io.Pipe()
		outputs.Close()
		job.Sources, job.Output = ndjson.From("in", strings.NewReader("1\n")), sink
		_, err := compile(t, `repeat("x" * 1000)`).Run(t.Context(), job)
		if _, ok := errors.AsType[*jq.WriteError](err); !ok || !errors.Is(err, io.ErrClosedPipe) {
			t.Errorf("%+v: got %v, want a WriteError", job, err)
		}
	}
}

func TestCancellingEndsABlockedRun(t *testing.T) {
	for name, way := range ways {
		source, feed := io.Pipe()
		ctx, cancel := context.WithCancel(t.Context())
		way.job.Sources, way.job.Output = ndjson.From("in", source), io.Discard
		go func() {
			fmt.Fprintln(feed, `{"n":1}`)
			cancel()
		}()
		if _, err := compile(t, way.filter).Run(ctx, way.job); !errors.Is(err, context.Canceled) {
			t.Errorf("%s: got %v, want the context's error", name, err)
		}
		feed.Close()
	}
}

func TestUnreadableSourceIsReportedAndPassed(t *testing.T) {
	for name, way := range ways {
		var b strings.Builder
		bad := ndjson.From("bad", iotest.ErrReader(io.ErrNoProgress))
		way.job.Sources = slices.Concat(bad, ndjson.From("good", strings.NewReader(`{"n":1}`)))
		way.job.Output = &b
		way.job.Report = func(p jq.Problem) {
			fmt.Fprintln(&b, p.Source, p.Kind == jq.Unreadable, errors.Is(p, io.ErrNoProgress))
		}
		_, err := compile(t, way.filter).Run(t.Context(), way.job)
		if err != nil || b.String() != "bad true true\n1\n" {
			t.Errorf("%s: got %q, %v", name, b.String(), err)
		}
	}
}

func TestManyTinyRecordsKeepTheirOrder(t *testing.T) {
	const count = 100_000
	var input strings.Builder
	for i := range count {
		fmt.Fprintln(&input, i)
	}
	program := compile(t, fmt.Sprintf("[inputs] == [range(%d)], input_line_number", count))
	got := transcript(t, program, jq.Job{NullInput: true}, input.String())
	if want := fmt.Sprintf("true\n%d\n{2 false} <nil>\n", count); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestLargeDocument(t *testing.T) {
	const count = 40_000
	var members []string
	for i := range count {
		members = append(members, fmt.Sprintf(`"k%d":{"n":%[1]d,"text":"é\n%20[1]d","list":[1.0,null]}`, i))
	}
	document := `{"all":{` + strings.Join(members, ",") + "}}"
	for filter, want := range map[string]string{
		".":                             document,
		".all.k7.n = 0 | .all.k7.n = 7": document,
		"walk(.)":                       document,
		`. as $d | [range(.all | length) | $d.all["k\(.)"].n] | add`: fmt.Sprint(count * (count - 1) / 2),
	} {
		for wrapped, job := range map[string]jq.Job{filter: {}, "input | " + filter: {NullInput: true}} {
			if got := transcript(t, compile(t, wrapped), job, document); got != want+"\n{2 false} <nil>\n" {
				t.Errorf("%s: got %d bytes that are not the expected %d", wrapped, len(got), len(want))
			}
		}
	}
}

func TestStreamGivesEventsUpToTheDamage(t *testing.T) {
	got := transcript(t, compile(t, "."), jq.Job{Stream: true}, `{"a":1,"a":[2,`)
	if want := "[[\"a\"],1]\n[[\"a\",0],2]\nin:1: the record is cut short\n{2 false} <nil>\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

// The bubble ends only when all of its goroutines have, so a filter that is left running hangs the test.
func TestHaltEndsTheWorkOnLaterRecords(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	program := compile(t, "if . == 0 then (range(1e6) | empty), halt else until(false; .) end")
	synctest.Test(t, func(t *testing.T) {
		job := jq.Job{
			Sources: slices.Concat(ndjson.From("a", strings.NewReader("0\n")), ndjson.From("b", strings.NewReader("1\n"))),
			Output:  io.Discard,
		}
		_, err := program.Run(context.WithoutCancel(t.Context()), job)
		if _, ok := errors.AsType[*jq.HaltError](err); !ok {
			t.Errorf("got %v, want a HaltError", err)
		}
	})
}
