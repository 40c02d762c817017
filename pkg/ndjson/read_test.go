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
	"sync/atomic"
	"testing"
	"testing/iotest"
	"testing/synctest"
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

var (
	values    = Options{}
	elements  = Options{Mode: Elements}
	lines     = Options{Mode: Lines}
	stream    = Options{Mode: Stream}
	seq       = Options{Seq: true}
	seqStream = Options{Mode: Stream, Seq: true}

	allOptions = []Options{values, elements, lines, stream, seq, seqStream}
)

func TestFraming(t *testing.T) {
	for _, test := range framings {
		t.Run(test.name, func(t *testing.T) {
			readers := []io.Reader{strings.NewReader(test.input), iotest.OneByteReader(strings.NewReader(test.input))}
			for _, r := range readers {
				got, err := describe(r, test.options, false)
				if err != nil || strings.Join(got, " | ") != test.want {
					t.Errorf("%T: got %q, %v; want %q", r, got, err, test.want)
				}
			}
		})
	}
}

func TestCauses(t *testing.T) {
	for input, want := range map[string]string{
		`{"a":"C:\dir"}`:        "1 damaged: a string holds a malformed escape",
		"{\"a\tb\":1}":          "1 damaged: a string holds the raw control character U+0009",
		`{"a":oops}`:            "1 damaged: expected a value, found 'o'",
		`{"a":1,}`:              "1 damaged: expected a key in double quotes, found '}'",
		`{"a" "b"}`:             "1 damaged: expected a colon, found a string",
		"{\n\"a\": 1\n\x80\n}":  "1 damaged: expected a comma or the closing bracket, found the byte 0x80 on line 3",
		"{\n \"a\": tr\n":       "1 damaged: the record is cut short",
		`{"a":"\u00`:            "1 damaged: the record is cut short",
		`t","b":1}`:             "1 damaged: the start of the record is missing",
		"\x1f\x8b\x08\x00\x01z": "1 damaged: " + causeBinary,
	} {
		got, _ := describe(strings.NewReader(input), values, true)
		if len(got) != 1 || got[0] != want {
			t.Errorf("%q: got %q, want %q", input, got, want)
		}
	}
}

func checkChunking(t *testing.T, input []byte, options Options, seed uint64) {
	t.Helper()
	options.Workers = 1
	want, _ := describe(bytes.NewReader(input), options, true)
	for _, r := range []io.Reader{
		iotest.OneByteReader(bytes.NewReader(input)),
		randomReader{bytes.NewReader(input), rand.New(rand.NewPCG(seed, 0))},
	} {
		if got, _ := describe(r, options, true); !slices.Equal(got, want) {
			t.Fatalf("%+v, input %q:\n%T gives %q\nwhole gives %q", options, input, r, got, want)
		}
	}
}

func TestChunkingNeverChangesRecords(t *testing.T) {
	pieces := []string{
		"{", "}", "[", "]", ",", ":", "\n", "\n", " ", `"`, `\`, "x", "1", "tr", "ue", "\x1e",
		`"a":`, `{"a":`, `{"a":1}`, `{"b":[{"c":"}"}]}`, `"` + strings.Repeat(`\\\u00e9`, 70),
	}
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 1500 {
		var input []byte
		for range random.IntN(16) {
			input = append(input, pieces[random.IntN(len(pieces))]...)
		}
		checkChunking(t, input, allOptions[i%len(allOptions)], uint64(i))
	}
}

// validValues returns the values that input starts with, as far as it is valid.
func validValues(input []byte) (texts []string) {
	decoder := json.NewDecoder(bytes.NewReader(input))
	for {
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			return texts
		}
		// The decoder takes "01" for two numbers, and the 1 of "1x" for one.
		isWord := raw[0] != '"' && !isOpener(raw[0])
		end := int(decoder.InputOffset())
		if isWord && end < len(input) && !isSpace(input[end]) {
			return texts
		}
		texts = append(texts, string(raw))
	}
}

func FuzzRead(f *testing.F) {
	for _, test := range framings {
		f.Add([]byte(test.input), uint8(slices.Index(allOptions, test.options)))
	}
	f.Fuzz(func(t *testing.T, input []byte, choice uint8) {
		checkChunking(t, input, allOptions[int(choice)%len(allOptions)], uint64(choice))
		if len(input) >= MaxDepth {
			return
		}
		got, _ := describe(bytes.NewReader(input), values, true)
		for i, want := range validValues(input) {
			if i >= len(got) || !strings.HasSuffix(got[i], " "+want) {
				t.Fatalf("%q gives %q, but value %d is %q", input, got, i, want)
			}
		}
	})
}

// A dialogue is a live source. It gives one step at a time, in reads of one
// byte, and the next only when asked to.
type dialogue struct {
	steps   chan string
	current string
}

func (d *dialogue) Read(p []byte) (int, error) {
	if d.current == "" {
		step, ok := <-d.steps
		if !ok {
			return 0, io.EOF
		}
		d.current = step
	}
	p[0], d.current = d.current[0], d.current[1:]
	return 1, nil
}

// Each step ends in a record, which must come before the next step is given.
func TestWholeRecordIsNotHeldBack(t *testing.T) {
	long := strings.Repeat(`}\"\\`, 1000)
	for name, test := range map[string]struct {
		options Options
		steps   []string
	}{
		"short first line": {values, []string{"1\n", `""`, "2 "}},
		"text":             {lines, []string{"\n", "a\n"}},
		"objects":          {elements, []string{`{"n":1}`, "\n{\"n\":\"\n{\"n\":2}", "\n{\n \"n\":\n 3\n}"}},
		"array":            {elements, []string{`[{"n":4}`, `,{"n":5}`, `,6,`}},
		"long":             {values, []string{`{"a":"` + long + `"}`, "\n[\n\n\n\"" + long + "\"\n]"}},
		"events":           {stream, []string{"[\n1,", "[],", `{"a":"b",`}},
		"sequence":         {seq, []string{"\x1e{}", "\x1e1\n"}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				source := &dialogue{steps: make(chan string)}
				var records atomic.Int64
				count := func(b *Batch, _ *struct{}) {
					for record := range b.Records() {
						if record.Fault == nil {
							records.Add(1)
						}
					}
				}
				test.options.Workers = 1
				go func() {
					for range Map(t.Context(), From("pipe", source), test.options, count) {
						continue
					}
				}()
				defer close(source.steps)
				for i, step := range test.steps {
					source.steps <- step
					synctest.Wait()
					if got := records.Load(); got != int64(i+1) {
						t.Errorf("%d records after step %d", got, i+1)
					}
				}
			})
		})
	}
}

func TestReadErrorIsNotTheEnd(t *testing.T) {
	broken := errors.New("broken")
	got, err := describe(io.MultiReader(strings.NewReader("{}\n{\"a\""), iotest.ErrReader(broken)), Options{}, false)
	if want := []string{"1 {}", "2 damaged"}; !errors.Is(err, broken) || !slices.Equal(got, want) {
		t.Errorf("got %q, %v; want %q, %v", got, err, want, broken)
	}
}
