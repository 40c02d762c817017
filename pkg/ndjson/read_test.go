package ndjson

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// describe reads r and returns a line per record: "LINE TEXT", or "LINE noise"
// or "LINE damaged" with the cause if asked for.
func describe(r io.Reader, options Options, causes bool) (lines []string, err error) {
	work := func(b *Batch, out *[]string) {
		*out = (*out)[:0]
		for record := range b.Records() {
			text := string(record.Text)
			if fault := record.Fault; fault != nil {
				text = map[bool]string{true: "damaged", false: "noise"}[fault.Damaged]
				if causes {
					text += ": " + fault.Cause
				}
			}
			*out = append(*out, fmt.Sprint(record.Line, " ", text))
		}
	}
	for b, out := range Map(context.Background(), From("test", r), options, work) {
		lines, err = append(lines, *out...), b.Err
	}
	return lines, err
}

type randomReader struct {
	io.Reader
	random *rand.Rand
}

func (r randomReader) Read(p []byte) (int, error) {
	return r.Reader.Read(p[:min(len(p), 1+r.random.IntN(24))])
}

var framings = []struct {
	name  string
	mode  Mode
	input string
	want  []string
}{
	{"lines", Values, "{\"a\":1}\n\n{\"b\":2}", []string{`1 {"a":1}`, `3 {"b":2}`}},
	{"mark and CRLF", Values, "\ufeff{\"a\":1}\r\n[2]\r\n", []string{`1 {"a":1}`, `2 [2]`}},
	{"UTF-16", Values, "\xff\xfe[\x00\"\x00\xe9\x00\"\x00]\x00", []string{`1 ["é"]`}},
	{"scalars", Values, "1 \"a\" null{}\n-2.5e3", []string{`1 1`, `1 "a"`, `1 null`, `1 {}`, `2 -2.5e3`}},
	{"indented", Values, "{\n \"a\": [\n  1\n ]\n}\n{\"b\":2}\n", []string{"1 {\n \"a\": [\n  1\n ]\n}", `6 {"b":2}`}},
	{"elements at the margin", Values, "{\"a\":1}\n[\n{\"b\":1},\n{\"c\":1}\n]", []string{`1 {"a":1}`, "2 [\n{\"b\":1},\n{\"c\":1}\n]"}},
	{"log lines", Values, "3 files changed\n[1/3] go {\n{ a: b }\n{}", []string{"1 noise", "2 noise", "3 noise", "4 {}"}},
	{"prefix and suffix", Values, "\x1b[1m{\"a\":1}\x1b[0m\n12:00 {\"b\":2}", []string{"1 noise", `1 {"a":1}`, "1 noise", "2 noise", `2 {"b":2}`}},
	{"cut in a string", Values, "{\"a\":\"x\n{\"b\":2}\n", []string{"1 damaged", `2 {"b":2}`}},
	{"line break in a string", Values, "{\"a\":\"x\ny\",\"b\":1}\n", []string{"1 damaged", "2 damaged"}},
	{"first cut before a value", Values, "{\"a\":\n{\"b\":2}\n{\"c\":3}\n", []string{"1 damaged", `2 {"b":2}`, `3 {"c":3}`}},
	{"cut before a value", Values, "{}\n{\"a\":\n{\"b\":2}\n}", []string{"1 {}", "2 damaged", `3 {"b":2}`, "4 noise"}},
	{"cut after an inner object", Values, "{\"a\":{\"b\":2}\n{}", []string{"1 damaged", "2 {}"}},
	{"glued", Values, `{"a":"x{"b":"}"}{"c":3}`, []string{"1 damaged", `1 {"b":"}"}`, `1 {"c":3}`}},
	{"garbled indented", Values, "{\n \"a\": oops,\n \"b\": [\n  {\"c\": 1}\n ]\n}\n{}", []string{"1 damaged", "7 {}"}},
	{"leading zero", Values, `{"a":01}`, []string{"1 damaged"}},
	{"array", Elements, `[{"a":1},2,{"b":2}][{"c":3}]`, []string{`1 {"a":1}`, "1 2", `1 {"b":2}`, `1 {"c":3}`}},
	{"indented array", Elements, "[\n {\n  \"a\": 1\n },\n {}\n]\n", []string{"2 {\n  \"a\": 1\n }", "5 {}"}},
	{"unclosed array", Elements, "[{\"a\":1}\n{\"b\":2}", []string{`1 {"a":1}`, "1 damaged", `2 {"b":2}`}},
	{"cut array", Elements, `[{"a":1},{"b":[{"c":1}]`, []string{`1 {"a":1}`, "1 damaged"}},
	{"garbled element", Elements, `[{"a":1},{"b":?},{"c":3},{"d":4}]`, []string{`1 {"a":1}`, "1 damaged", `1 {"c":3}`, `1 {"d":4}`}},
	{"garbled indented element", Elements, "[\n {\n  \"a\": ?\n },\n {}\n]\n", []string{"2 damaged", "5 {}"}},
	{"text", Lines, "a\n\n {b", []string{"1 a\n", "2 \n", "3  {b"}},
}

func TestFraming(t *testing.T) {
	for _, test := range framings {
		t.Run(test.name, func(t *testing.T) {
			for _, r := range []io.Reader{strings.NewReader(test.input), iotest.OneByteReader(strings.NewReader(test.input))} {
				if got, err := describe(r, Options{Mode: test.mode}, false); err != nil || !slices.Equal(got, test.want) {
					t.Errorf("%T: got %q, %v; want %q", r, got, err, test.want)
				}
			}
		})
	}
}

func checkChunking(t *testing.T, input []byte, mode Mode, seed uint64) {
	t.Helper()
	want, _ := describe(bytes.NewReader(input), Options{Mode: mode, Workers: 1}, true)
	for _, r := range []io.Reader{
		iotest.OneByteReader(bytes.NewReader(input)),
		randomReader{bytes.NewReader(input), rand.New(rand.NewPCG(seed, 0))},
	} {
		if got, _ := describe(r, Options{Mode: mode, Workers: 1}, true); !slices.Equal(got, want) {
			t.Fatalf("mode %d, input %q:\n%T gives %q\nwhole gives %q", mode, input, r, got, want)
		}
	}
}

func TestChunkingNeverChangesRecords(t *testing.T) {
	pieces := []string{"{", "}", "[", "]", ",", ":", "\n", "\n", " ", `"`, `\`, "x", "1", `"a":`, `{"a":`, `{"a":1}`, `{"b":[{"c":"}"}]}`}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range uint64(2000) {
		var input []byte
		for range random.IntN(16) {
			input = append(input, pieces[random.IntN(len(pieces))]...)
		}
		checkChunking(t, input, Mode(i%2), i)
	}
}

func FuzzRead(f *testing.F) {
	for _, test := range framings {
		f.Add([]byte(test.input), uint8(test.mode))
	}
	f.Fuzz(func(t *testing.T, input []byte, mode uint8) {
		checkChunking(t, input, Mode(mode%3), uint64(mode))
		if json.Valid(input) && len(input) < MaxDepth {
			got, _ := describe(bytes.NewReader(input), Options{}, true)
			if len(got) != 1 || !strings.HasSuffix(got[0], " "+strings.Trim(string(input), " \t\r\n")) {
				t.Errorf("valid input %q gives %q", input, got)
			}
		}
	})
}

func TestWholeRecordIsNotHeldBack(t *testing.T) {
	r, w := io.Pipe()
	steps := []string{`{"n":1}`, "\n{\"n\":\n{\"n\":2}\n", "{\n \"n\":\n 3\n}", "\n[{\"n\":4}", `,{"n":5}`}
	next := make(chan string, 1)
	go func() {
		for step := range next {
			_, _ = io.Copy(w, iotest.OneByteReader(strings.NewReader(step)))
		}
	}()
	defer close(next)
	work := func(b *Batch, last *int64) {
		*last = 0
		for record := range b.Records() {
			*last = max(*last, record.Value.Get("n").Int())
		}
	}
	next <- steps[0]
	for _, last := range Map(t.Context(), From("pipe", r), Options{Mode: Elements}, work) {
		if int(*last) == len(steps) {
			return
		}
		if *last > 0 {
			next <- steps[*last]
		}
	}
	t.Fatal("the input ended early")
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("broken")
	got, err := describe(io.MultiReader(strings.NewReader("{}\n{\"a\""), iotest.ErrReader(broken)), Options{}, false)
	if want := []string{"1 {}", "2 damaged"}; !errors.Is(err, broken) || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q, %v", got, err, want, broken)
	}
}

func TestLimits(t *testing.T) {
	long := "{}\n{\"a\":\"" + strings.Repeat("x", 100) + "\"}\n[]\n"
	want := []string{"1 {}", "2 damaged: the record is longer than the limit of 50 bytes", "3 []"}
	for _, r := range []io.Reader{strings.NewReader(long), iotest.OneByteReader(strings.NewReader(long))} {
		if got, _ := describe(r, Options{MaxRecord: 50}, true); !slices.Equal(got, want) {
			t.Errorf("%T: got %q, want %q", r, got, want)
		}
	}
	got, _ := describe(strings.NewReader(strings.Repeat("[", 1<<20)+"\n{}"), Options{}, true)
	if want := []string{"1 damaged: the record nests deeper than the limit of 4096", "2 {}"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

// These take minutes, not a moment, if recovery is quadratic.
func TestRepeatedDamageKeepsTheNextRecord(t *testing.T) {
	for _, unit := range []string{`{"`, "[\n", "{\"a\":\n", `{"a":1}x`, `\"`, "{\"a\":[\n[1],\n", `{"a":"x{"b":1}`, "[{"} {
		for _, mode := range []Mode{Values, Elements} {
			input := strings.Repeat(unit, 1<<18/len(unit)) + "\nend\n{\"last\":1}\n"
			got, _ := describe(strings.NewReader(input), Options{Mode: mode}, false)
			if last := got[len(got)-1]; !strings.HasSuffix(last, `{"last":1}`) {
				t.Errorf("%q, mode %d: the last record is %q", unit, mode, last)
			}
		}
	}
}

type endless byte

func (e endless) Read(p []byte) (int, error) {
	for filled := copy(p, []byte{byte(e)}); filled < len(p); {
		filled += copy(p[filled:], p[:filled])
	}
	return len(p), nil
}

func TestAnEndlessLineIsGivenUp(t *testing.T) {
	got, err := describe(io.MultiReader(strings.NewReader("{}\n"), endless('x')), Options{}, false)
	if want := []string{"1 {}", "2 damaged"}; !slices.Equal(got, want) || err == nil || err.Error() != "line 2 does not end" {
		t.Errorf("got %q, %v; want %q and an error", got, err, want)
	}
}
